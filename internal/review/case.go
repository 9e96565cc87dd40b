package review

import (
	"context"
	"errors"
	"slices"

	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/refusal"
	"github.com/tacit/tacit/internal/scoring"
	"github.com/tacit/tacit/internal/signal"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/otp"
)

// These bound a dossier's lists, and so the time that it takes to read.
const (
	mostInCase   = 25
	mostNotes    = 50
	mostRecent   = 8
	mostEarlier  = 20
	mostOthers   = 8
	mostSessions = 3
)

// Dossier is all that an analyst is shown about one login. Little is left once its user is erased.
type Dossier struct {
	Login *store.Verification
	// Policy is the one that decided the login, or nil if that is no longer in force. A lock has none.
	Policy *fusion.Policy
	// Judgeable is whether a verdict can still change the profile.
	Judgeable bool

	// Case is nil if the login is in none. InCase and Notes are its latest, newest first.
	Case       *store.Case
	InCase     []*store.Verification
	Notes      []store.Note
	MoreNotes  bool
	Colleagues []store.Colleague
	// Next is a login of the next open case that no other analyst has, or "".
	Next string

	// Evidence is nil unless the login was scored on some, and that is still kept.
	Evidence *evidence.Evidence
	Pictures []signal.Picture

	Profile scoring.Summary
	// Learnt is whether the profile holds this login's samples.
	Learnt bool
	// Revoked is whether this login's device is revoked, and Readmits whether a genuine verdict here would end that.
	Revoked, Readmits bool
	// Guesses is the count of wrong codes that holds the user back: theirs, or their number's.
	Guesses otp.Guesses
	// Recent holds the user's latest logins, newest first. Trust is oldest first.
	Recent []*store.Verification
	Trust  []Trust
	// Others holds a login of each other user of the device, unless there are MoreOthers.
	Others     []*store.Verification
	MoreOthers bool

	// Sessions holds a lock's own session or a login's latest, newest first, until they are purged.
	Sessions     []*store.Session
	MoreSessions bool
	// Observed is whether the tenant is in observe mode, where a lock stops nobody.
	Observed bool
}

// Trust is the user's trust as a login met it or, with no login, as it is now.
type Trust struct {
	Login *store.Verification
	Level float64
}

// Login returns one of a tenant's logins.
func (s *Service) Login(ctx context.Context, tenant *store.Tenant, id string) (v *store.Verification, err error) {
	err = s.Store.Browse(ctx, func(tx *store.Tx) error {
		v, err = loginOf(tx, tenant, id)
		return err
	})
	return v, err
}

func loginOf(tx *store.Tx, tenant *store.Tenant, id string) (*store.Verification, error) {
	v, err := tx.Verification(id)
	if errors.Is(err, store.ErrNotFound) || err == nil && v.Tenant.ID != tenant.ID {
		return nil, refusal.New(refusal.NotFound, "there is no such login")
	}
	return v, err
}

// Dossier reads about one of a tenant's logins, for an analyst.
func (s *Service) Dossier(ctx context.Context, tenant *store.Tenant, id string, analyst int64) (*Dossier, error) {
	d, profile := &Dossier{}, &scoring.Profile{}
	if err := s.Store.Browse(ctx, func(tx *store.Tx) (err error) {
		if d.Login, err = loginOf(tx, tenant, id); err != nil {
			return err
		}
		if err := s.readCase(tx, d); err != nil {
			return err
		}
		if d.Next, err = nextCase(tx, d.Login, analyst); err != nil || d.Login.User == nil {
			return err
		}
		if profile, err = tx.Profile(d.Login.User); err != nil {
			return err
		}
		if err := s.readHistory(tx, d); err != nil {
			return err
		}
		if err := readSessions(tx, d); err != nil {
			return err
		}
		return s.readEvidence(tx, d)
	}); err != nil {
		return nil, err
	}
	d.Profile, d.Learnt = s.Engine.Describe(profile), profile.Learnt(id)
	d.Revoked, d.Observed = profile.Revoked(d.Login.Device), s.Config.For(tenant.Name).Policy.Observe
	if now := profile.Trust(s.Now()).Score; now != nil {
		d.Trust = append(d.Trust, Trust{Level: fusion.TrustLevel(*now)})
	}
	if d.Evidence != nil {
		v, scored := d.Login, scoring.Login{ID: id, Time: d.Login.Decided, Evidence: d.Evidence}
		d.Pictures = s.Engine.Illustrate(profile, scored)
		if d.Revoked && v.Verdict != store.Genuine { // tried on this copy of the profile, which is not saved
			s.Engine.Confirm(profile, scored, *v.Decision, v.Learn)
			d.Readmits = !profile.Revoked(v.Device)
		}
	}
	return d, nil
}

func (s *Service) readCase(tx *store.Tx, d *Dossier) (err error) {
	v := d.Login
	if d.Case, err = tx.Case(v.Tenant, v.CaseID); errors.Is(err, store.ErrNotFound) {
		return nil // it is in none, or a purge has taken the case first
	} else if err != nil {
		return err
	}
	if d.Colleagues, err = tx.Colleagues(v.Tenant); err != nil {
		return err
	}
	if d.InCase, err = tx.Verifications(v.Tenant, store.Filter{Case: v.CaseID}, s.Now(), mostInCase); err != nil || v.User == nil {
		return err
	}
	if !slices.ContainsFunc(d.InCase, func(other *store.Verification) bool { return other.ID == v.ID }) {
		d.InCase = append(d.InCase, v)
	}
	notes, err := tx.Notes(v.User, d.Case, mostNotes+1)
	d.Notes, d.MoreNotes = cut(notes, mostNotes)
	return err
}

func cut[T any](all []T, most int) (kept []T, more bool) {
	return all[:min(len(all), most)], len(all) > most
}

// nextCase prefers the analyst's own cases to those that nobody has, and takes the latest, as the queue does.
func nextCase(tx *store.Tx, v *store.Verification, analyst int64) (string, error) {
	for _, assignee := range []int64{analyst, 0} {
		cases, err := tx.Cases(v.Tenant, store.CaseFilter{Assignee: &assignee}, 0, 2)
		if err != nil {
			return "", err
		}
		for _, c := range cases {
			if c.ID != v.CaseID {
				return c.Latest, nil
			}
		}
	}
	return "", nil
}

func (s *Service) readHistory(tx *store.Tx, d *Dossier) error {
	v, now := d.Login, s.Now()
	number, err := tx.Number(v.NumberRef)
	if err != nil {
		return err
	}
	if d.Guesses = v.User.Guesses; v.Service != "" || number.BlocksUsers && number.Guesses.Allow(now) != nil && !d.Guesses.Locked() {
		d.Guesses = number.Guesses
	}
	others, err := tx.OthersOnDevice(v, mostOthers+1)
	if err != nil {
		return err
	}
	d.Others, d.MoreOthers = cut(others, mostOthers)
	if d.Recent, err = tx.Verifications(v.Tenant, store.Filter{User: v.User.Ref}, now, mostRecent); err != nil {
		return err
	}
	earlier, err := tx.Verifications(v.Tenant, store.Filter{User: v.User.Ref, Before: v.ID}, now, mostEarlier)
	later := slices.DeleteFunc(slices.Clone(d.Recent), func(other *store.Verification) bool { return other.ID <= v.ID })
	d.Trust = trustAt(slices.Concat(later, []*store.Verification{v}, earlier))
	return err
}

// trustAt reads the trust out of decisions, which are given newest first.
func trustAt(logins []*store.Verification) (trust []Trust) {
	for _, v := range slices.Backward(logins) {
		if v.Decision == nil {
			continue
		}
		for _, f := range v.Decision.Signals {
			if f.Name == fusion.TrustName && f.Score != nil {
				trust = append(trust, Trust{v, fusion.TrustLevel(*f.Score)})
			}
		}
	}
	return trust
}

// readEvidence goes by the time as well, since evidence outlasts its term until the next purge.
func (s *Service) readEvidence(tx *store.Tx, d *Dossier) error {
	v, settings := d.Login, s.Config.For(d.Login.Tenant.Name)
	if v.Decision == nil {
		return nil
	}
	if policy := settings.Policy.For(v.Message); policy.Version == v.Decision.PolicyVersion && !IsLock(v) {
		d.Policy = &policy
	}
	if d.Judgeable = s.Now().Before(v.Decided.Add(settings.KeepEvidence)); !d.Judgeable {
		return nil
	}
	uploads, err := tx.Uploads(v)
	if err == nil {
		d.Evidence = uploads.Consented(v)
	}
	return err
}
