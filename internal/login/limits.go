package login

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/tacit/tacit/internal/refusal"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/otp"
)

// codeOnly reports whether the verification has a number but no user of the bank's.
func codeOnly(v *store.Verification) bool { return v.Service != "" }

// loadNumber reads the verification's number, once. The step saves it.
func (st *step) loadNumber() (err error) {
	if st.number == nil {
		st.number, err = st.tx.Number(st.v.NumberRef)
	}
	return err
}

// guesses returns the count that the verification's guesses are judged against.
// A code-only verification has only its number's, which every wrong code adds to;
// a block that one of them began stops the number's users too. Users who share a
// number do not block each other.
func (st *step) guesses() *otp.Guesses {
	if codeOnly(st.v) || st.number.BlocksUsers && st.number.Guesses.Allow(st.now) != nil {
		return &st.number.Guesses
	}
	return &st.v.User.Guesses
}

// countWrong follows a wrong code, which the challenge has counted against guesses.
func (st *step) countWrong(guesses *otp.Guesses) error {
	number, rules := st.number, st.settings.Rules
	switch {
	case codeOnly(st.v):
		number.BlocksUsers = true
	case number.Guesses.Allow(st.now) == nil:
		number.Guesses.Count(rules, st.now)
		number.BlocksUsers = false
	}
	st.refused = refusal.New(refusal.WrongCode, "the code is wrong")
	st.refused.AttemptsLeft = guesses.Left(rules, st.now)
	if blocked, ok := errors.AsType[*refusal.Error](guesses.Allow(st.now)); ok {
		st.refused.Until = blocked.Until
	}
	if !guesses.Locked() {
		return nil
	}
	return st.raise(store.Alert{Kind: alertLocked, Subject: st.v.ID, Detail: "The user of this verification, or its number if it has no user, is locked for too many wrong codes."})
}

// watch is a pumping guard and the traffic that it looks at.
type watch struct {
	guard   otp.Guard
	traffic *store.Traffic
}

func (st *step) watches() ([]watch, error) {
	prefix, errPrefix := st.tx.Traffic(st.tenant, st.v.Phone.Prefix())
	all, errAll := st.tx.Traffic(st.tenant, store.WholeTenant)
	return []watch{{st.settings.Rules.PerPrefix, prefix}, {st.settings.Rules.PerTenant, all}}, cmp.Or(errPrefix, errAll)
}

// maySend refuses a send that a block or a limit forbids. It returns the guards
// that must count the send: none if the number has verified before or is safe-listed.
func (st *step) maySend() (watches []watch, err error) {
	if err := st.loadNumber(); err != nil {
		return nil, err
	}
	rules := st.settings.Rules
	if err := cmp.Or(
		st.guesses().Allow(st.now),
		st.number.Sends.Allow(rules.PerNumber, "number", st.now),
		st.v.User.Sends.Allow(rules.PerUser, "user", st.now),
	); err != nil || st.number.Verified || st.settings.SafeList.Has(st.v.Phone) {
		return nil, err
	}
	if watches, err = st.watches(); err != nil {
		return nil, err
	}
	for _, w := range watches {
		if until := w.traffic.PausedUntil(w.guard, st.now); !until.IsZero() {
			st.alert = &store.Alert{
				Kind: alertPumping, Subject: w.traffic.Scope,
				Detail: "Too few codes sent to new numbers are being entered, so sending to new numbers is paused.",
			}
			return nil, refusal.Wait(refusal.Paused, until, "sending to new numbers like this one is paused, because too few of their codes were entered")
		}
	}
	return watches, nil
}

// countSend refuses a send, or counts it against every limit.
func (st *step) countSend() error {
	watches, err := st.maySend()
	if err != nil {
		return err
	}
	if err := st.countTowardTenantsDay(); err != nil {
		return err
	}
	rules := st.settings.Rules
	st.number.Sends.Add(rules.PerNumber, st.v.ID, st.now)
	st.v.User.Sends.Add(rules.PerUser, st.v.ID, st.now)
	if watches != nil {
		st.v.Watched = append(st.v.Watched, st.now)
	}
	return st.saveTraffic(watches, func(t *store.Traffic) { t.Add(st.now) })
}

func (st *step) countTowardTenantsDay() error {
	limit := st.settings.Rules.TenantDaily
	if limit == 0 {
		return nil
	}
	midnight := st.now.Truncate(24 * time.Hour)
	day, err := st.tx.Traffic(st.tenant, midnight.Format(time.DateOnly))
	if err != nil {
		return err
	}
	if day.Sent >= limit {
		st.alert = &store.Alert{Kind: alertDailyLimit, Subject: day.Scope, Detail: "The tenant has sent all the SMS that it may today."}
		return refusal.Wait(refusal.TooManySends, midnight.Add(24*time.Hour), "the tenant has sent its %d codes for the day", limit)
	}
	day.Sent++
	return st.tx.SaveTraffic(day, st.now)
}

// refundSend takes back a send that never went out, so that a gateway's outage
// does not leave customers locked out once it is over.
func (st *step) refundSend(at time.Time) error {
	if err := st.loadNumber(); err != nil {
		return err
	}
	st.number.Sends.Refund(otp.Send{Verification: st.v.ID, At: at})
	st.v.User.Sends.Refund(otp.Send{Verification: st.v.ID, At: at})
	return st.unwatch(at.Equal, (*otp.Traffic).Refund)
}

// countRight leaves a completed verification counting toward the daily limits alone.
func (st *step) countRight() error {
	st.number.Verified, st.number.Guesses, st.number.BlocksUsers = true, otp.Guesses{}, false
	st.number.Sends.Answered(st.v.ID)
	st.v.User.Sends.Answered(st.v.ID)
	return st.unwatch(func(time.Time) bool { return true }, (*otp.Traffic).Answer)
}

// unwatch settles some of the verification's watched sends with the pumping guards, once each.
func (st *step) unwatch(which func(time.Time) bool, settle func(t *otp.Traffic, sent, now time.Time)) error {
	if !slices.ContainsFunc(st.v.Watched, which) {
		return nil
	}
	watches, err := st.watches()
	if err != nil {
		return err
	}
	watched := st.v.Watched
	st.v.Watched = slices.DeleteFunc(slices.Clone(watched), which)
	return st.saveTraffic(watches, func(t *store.Traffic) {
		for _, sent := range watched {
			if which(sent) {
				settle(&t.Traffic, sent, st.now)
			}
		}
	})
}

func (st *step) saveTraffic(watches []watch, change func(*store.Traffic)) error {
	for _, w := range watches {
		change(w.traffic)
		if err := st.tx.SaveTraffic(w.traffic, st.now); err != nil {
			return err
		}
	}
	return nil
}
