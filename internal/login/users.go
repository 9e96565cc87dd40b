package login

import (
	"context"
	"time"

	"github.com/tacit/tacit/internal/refusal"
	"github.com/tacit/tacit/internal/scoring"
	"github.com/tacit/tacit/internal/store"
)

// UserView is what is enrolled for a user.
type UserView struct {
	ID string
	// Phone is the confirmed number, or "".
	Phone   string
	Consent *store.Consent
	Profile scoring.Summary
	// BlockedUntil is zero unless a block is running.
	BlockedUntil time.Time
}

func knownUser(tx *store.Tx, c Caller, id string) (*store.User, error) {
	user, err := tx.User(c.Key.Tenant, c.Key.Tenant.UserRef(id))
	if err == nil && !user.Known {
		err = refusal.New(refusal.NotFound, "there is no such user")
	}
	return user, err
}

// User returns what is enrolled for a user.
func (s *Service) User(ctx context.Context, c Caller, id string) (view *UserView, err error) {
	err = s.opt.Store.Read(ctx, func(tx *store.Tx) error {
		user, err := knownUser(tx, c, id)
		if err == nil {
			view, err = s.userView(tx, user)
		}
		return err
	})
	return view, err
}

func (s *Service) userView(tx *store.Tx, user *store.User) (*UserView, error) {
	profile, err := tx.Profile(user)
	if err != nil {
		return nil, err
	}
	view := &UserView{ID: user.ID, Phone: user.Number.E164, Consent: user.Consent, Profile: s.opt.Engine.Describe(profile)}
	if user.Guesses.Allow(s.Now()) != nil {
		view.BlockedUntil = user.Guesses.BlockedUntil
	}
	return view, nil
}

// changeUser runs work on a known user, and saves them.
func (s *Service) changeUser(ctx context.Context, c Caller, id string, work func(*store.Tx, *store.User) error) error {
	return s.opt.Store.Write(ctx, func(tx *store.Tx) error {
		user, err := knownUser(tx, c, id)
		if err != nil {
			return err
		}
		if err := work(tx, user); err != nil {
			return err
		}
		return tx.SaveUser(user)
	})
}

// Forget deletes a user's profile and evidence, and withdraws their consent.
func (s *Service) Forget(ctx context.Context, c Caller, id string) error {
	return s.changeUser(ctx, c, id, func(tx *store.Tx, user *store.User) error {
		user.Consent, user.Withdrawn = nil, s.Now()
		if err := tx.DropUserUploads(user); err != nil {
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
	return s.opt.Store.Write(ctx, func(tx *store.Tx) error {
		user, err := tx.User(c.Key.Tenant, c.Key.Tenant.UserRef(id))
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
