package registry

import (
	"context"
	"time"

	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/tally"
	"github.com/tacit/tacit/internal/tune"
)

// There is enough data to fit once FewestPeople each have FewestLogins confirmed logins with evidence.
const (
	FewestPeople = tune.FewestPeople
	FewestLogins = 6
)

// ShadowDays is how far back a shadow's results go.
const ShadowDays = 30

// Status is how a tenant's models stand.
type Status struct {
	store.Models
	*Running
	Census store.Census
}

// Trial counts the logins of users with a profile that both models decided.
type Trial struct {
	Logins, Agreed int
	Live, Shadow   Stops
}

// Stops counts the logins that a model did not approve.
type Stops struct{ StepUp, Deny int }

func (s *Stops) add(outcome string, n int) {
	switch fusion.Outcome(outcome) {
	case fusion.StepUp:
		s.StepUp += n
	case fusion.Deny:
		s.Deny += n
	}
}

// Status returns how a tenant's models stand. It reads no login.
func (e *Engines) Status(tx *store.Tx, t *store.Tenant) (s Status, err error) {
	if s.Models, err = tx.Models(t); err != nil {
		return s, err
	}
	if s.Running, err = e.Of(tx, t); err != nil {
		return s, err
	}
	s.Census, err = tx.Census(t)
	return s, err
}

// Trial returns the results of the model in shadow, given daily counts that go back ShadowDays or more.
func (s Status) Trial(daily map[store.Day]tally.Counts, now time.Time) (t Trial) {
	shadow := s.In(store.Shadow)
	if shadow == nil {
		return t
	}
	// A login counts toward the day on which it began, which may be the one before.
	for day := max(store.DayOf(shadow.Added)-1, store.DayOf(now)-ShadowDays+1); day <= store.DayOf(now); day++ {
		daily[day].Each(tally.Key(tally.Shadow, shadow.Version), func(outcomes []string, n int) {
			if t.Logins += n; outcomes[0] == outcomes[1] {
				t.Agreed += n
			}
			t.Live.add(outcomes[0], n)
			t.Shadow.add(outcomes[1], n)
		})
	}
	return t
}

// censusEvery spaces the counts, each of which reads every login that has evidence.
const censusEvery = time.Hour

// TakeCensus counts again, for each tenant whose count is old, the users that a model could be fitted to.
func TakeCensus(ctx context.Context, db *store.Store, now time.Time) error {
	tenants, err := db.Tenants(ctx)
	for i := 0; i < len(tenants) && err == nil; i++ {
		t, fresh := tenants[i], store.Census{}
		err = db.Browse(ctx, func(tx *store.Tx) error {
			last, err := tx.Census(t)
			if err == nil && now.Sub(last.At) >= censusEvery {
				fresh.At = now
				fresh.People, err = tx.CountPractised(t, FewestLogins)
			}
			return err
		})
		if err == nil && !fresh.At.IsZero() {
			err = db.Write(ctx, func(tx *store.Tx) error { return tx.SaveCensus(t, fresh) })
		}
	}
	return err
}
