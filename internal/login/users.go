package login

import (
	"cmp"
	"context"
	"time"

	"github.com/tacit/tacit/internal/refusal"
	"github.com/tacit/tacit/internal/scoring"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/otp"
	"github.com/tacit/tacit/otp/phone"
)

// UserView is what is enrolled for a user.
type UserView struct {
	ID string
	// Phone is the confirmed number, or "".
	Phone                 string
	Consent, AudioConsent *store.Consent
	Profile               scoring.Summary
	// BlockedUntil is zero unless a timed block is running. Locked is the hard stop.
	BlockedUntil time.Time
	Locked       bool
}

func errNoUser() error { return refusal.New(refusal.NotFound, "there is no such user") }

func knownUser(tx *store.Tx, c Caller, id string) (*store.User, error) {
	user, err := tx.User(c.Key.Tenant, c.Key.Tenant.UserRef(id))
	if err == nil && !user.Known {
		err = errNoUser()
	}
	return user, err
}

// User returns what is enrolled for a user.
func (s *Service) User(ctx context.Context, c Caller, id string) (view *UserView, err error) {
	err = s.opt.Store.Read(ctx, func(tx *store.Tx) error {
		user, err := knownUser(tx, c, id)
		if err != nil {
			return err
		}
		profile, err := tx.Profile(user)
		if err == nil {
			view = s.userView(user, profile)
		}
		return err
	})
	return view, err
}

func (s *Service) userView(user *store.User, profile *scoring.Profile) *UserView {
	view := &UserView{ID: user.ID, Phone: user.Number.E164, Consent: user.Consent, AudioConsent: user.AudioConsent, Profile: s.opt.Engine.Describe(profile)}
	if view.Locked = user.Guesses.Locked(); !view.Locked && user.Guesses.Allow(s.Now()) != nil {
		view.BlockedUntil = user.Guesses.BlockedUntil
	}
	return view
}

// changeUser runs work on a known user, and saves them.
func (s *Service) changeUser(ctx context.Context, c Caller, id string, work func(*store.Tx, *store.User) error) error {
	return s.opt.Store.WriteWithin(ctx, store.Scope{User: c.Key.Tenant.UserRef(id)}, func(tx *store.Tx) error {
		user, err := knownUser(tx, c, id)
		if err != nil {
			return err
		}
		if err := work(tx, user); err != nil {
			return err
		}
		return cmp.Or(tx.SaveUser(user), s.audit(tx, c))
	})
}

// Forget deletes a user's profile, evidence and samples in cohorts, and withdraws their consent.
func (s *Service) Forget(ctx context.Context, c Caller, id string) error {
	return s.changeUser(ctx, c, id, func(tx *store.Tx, user *store.User) error {
		user.Consent, user.AudioConsent, user.Withdrawn, user.DeviceKeys = nil, nil, s.Now(), nil
		if err := cmp.Or(tx.DropUserUploads(user), tx.LeaveCohorts(user, "")); err != nil {
			return err
		}
		return tx.SaveProfile(user, &scoring.Profile{})
	})
}

// ConfirmNumber records the bank's word that a number is the user's. The user
// need not have logged in yet.
func (s *Service) ConfirmNumber(ctx context.Context, c Caller, id, text string) error {
	number, err := s.parseNumber(text)
	if err != nil {
		return err
	}
	ref := c.Key.Tenant.UserRef(id)
	return s.opt.Store.WriteWithin(ctx, store.Scope{User: ref}, func(tx *store.Tx) error {
		user, err := tx.User(c.Key.Tenant, ref)
		if err != nil {
			return err
		}
		user.ID, user.Number = id, store.ConfirmedNumber{E164: number.E164, At: s.Now()}
		user.FormerNumber = store.ConfirmedNumber{}
		return tx.SaveUser(user)
	})
}

// Erase destroys everything that is held about a user.
func (s *Service) Erase(ctx context.Context, c Caller, id string) error {
	err := s.opt.Store.Write(ctx, func(tx *store.Tx) error {
		user, err := knownUser(tx, c, id)
		if err != nil {
			return err
		}
		return tx.Erase(user, s.Now())
	})
	if err != nil {
		return err
	}
	return s.opt.Store.Scrub(ctx)
}

// RevokeDevice ends a device's sessions, and makes it a gate until a login from it is confirmed.
func (s *Service) RevokeDevice(ctx context.Context, c Caller, id, device string) error {
	return s.changeUser(ctx, c, id, func(tx *store.Tx, user *store.User) error {
		profile, err := tx.Profile(user)
		if err != nil {
			return err
		}
		if !profile.Revoke(device) {
			return refusal.New(refusal.NotFound, "the user has no such device")
		}
		return cmp.Or(tx.EndSessionsOn(user, device), tx.SaveProfile(user, profile))
	})
}

// Unlock lifts any block on a user and their numbers, and clears the count of wrong codes.
func (s *Service) Unlock(ctx context.Context, c Caller, id string) error {
	ref := c.Key.Tenant.UserRef(id)
	// The search reads all of the user's logins, so no write waits for it.
	var numbers []*store.Number
	if err := s.opt.Store.Read(ctx, func(tx *store.Tx) error {
		user, err := tx.User(c.Key.Tenant, ref)
		if err == nil {
			numbers, err = tx.NumbersOf(user)
		}
		return err
	}); err != nil {
		return err
	}
	return s.opt.Store.Write(ctx, func(tx *store.Tx) error {
		user, err := tx.User(c.Key.Tenant, ref)
		if err != nil {
			return err
		}
		if !user.Known && user.Guesses == (otp.Guesses{}) { // a block outlasts erasure
			return errNoUser()
		}
		for _, found := range numbers {
			number, err := tx.Number(found.Ref)
			if err == nil {
				err = s.unlockNumber(tx, number)
			}
			if err != nil {
				return err
			}
		}
		if user.Guesses = (otp.Guesses{}); !user.Known {
			return tx.Erase(user, s.Now())
		}
		return cmp.Or(tx.SaveUser(user), s.audit(tx, c))
	})
}

func (s *Service) unlockNumber(tx *store.Tx, number *store.Number) error {
	number.Guesses, number.BlocksUsers = otp.Guesses{}, false
	return tx.SaveNumber(number, s.Now())
}

// UnlockNumber lifts a block that code-only verifications have met or begun.
func (s *Service) UnlockNumber(ctx context.Context, c Caller, text string) error {
	return s.changeNumber(ctx, c, text, s.unlockNumber)
}

// EraseNumber destroys what code-only verifications have left about a number.
func (s *Service) EraseNumber(ctx context.Context, c Caller, text string) error {
	if err := s.changeNumber(ctx, c, text, func(tx *store.Tx, number *store.Number) error {
		return tx.EraseNumber(c.Key.Tenant, number, s.Now())
	}); err != nil {
		return err
	}
	return s.opt.Store.Scrub(ctx)
}

func (s *Service) changeNumber(ctx context.Context, c Caller, text string, work func(*store.Tx, *store.Number) error) error {
	parsed, err := phone.Parse(text)
	if err != nil {
		return err
	}
	return s.opt.Store.Write(ctx, func(tx *store.Tx) error {
		number, err := tx.Number(c.Key.Tenant.NumberRef(parsed.E164))
		if err != nil {
			return err
		}
		if err := work(tx, number); err != nil {
			return err
		}
		return s.audit(tx, c)
	})
}
