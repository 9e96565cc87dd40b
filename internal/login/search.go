package login

import (
	"context"
	"math"
	"time"

	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/otp"
	"github.com/tacit/tacit/otp/phone"
)

// Query picks a page of a tenant's verifications. A field that is zero picks all.
type Query struct {
	UserID, Phone string
	Status        otp.Status
	Outcome       fusion.Outcome
	From, Until   time.Time
	// Cursor is what the previous page gave.
	Cursor string
	Limit  int
}

// List returns a page, newest first, and the cursor for the next one if there is one.
func (s *Service) List(ctx context.Context, c Caller, q Query) (page []*View, cursor string, err error) {
	filter := store.Filter{Status: q.Status, Outcome: q.Outcome, From: q.From, Until: q.Until, Before: q.Cursor}
	if q.UserID != "" {
		filter.User = c.Key.Tenant.UserRef(q.UserID)
	}
	if q.Phone != "" {
		number, err := phone.Parse(q.Phone)
		if err != nil {
			return nil, "", err
		}
		filter.Number = c.Key.Tenant.NumberRef(number.E164)
	}
	cursor, err = s.visit(ctx, c, filter, q.Limit, func(_ *step, view *View) error {
		page = append(page, view)
		return nil
	})
	return page, cursor, err
}

// visit sees one page of verifications, and returns the cursor for the next.
func (s *Service) visit(ctx context.Context, c Caller, filter store.Filter, most int, see func(*step, *View) error) (cursor string, err error) {
	err = s.read(ctx, c, nil, func(st *step) error {
		found, err := st.tx.Verifications(st.tenant, filter, st.now, most+1)
		if len(found) > most && err == nil {
			found, cursor = found[:most], found[most-1].ID
		}
		for i := 0; i < len(found) && err == nil; i++ {
			var view *View
			st.v, st.number = found[i], nil
			if view, err = st.view(); err == nil {
				err = see(st, view)
			}
		}
		return err
	})
	return cursor, err
}

// Holding is a user as they are stored, but for their logins.
type Holding struct {
	*UserView
	// Samples is the profile in its stored encoding, or nil.
	Samples  []byte
	Sessions []*SessionView
	// owners are the refs under which the user's logins are kept: their own, and
	// those of their numbers for code-only ones.
	owners []store.Ref
}

// Holding returns what is held about a user. Logins gives the rest.
func (s *Service) Holding(ctx context.Context, c Caller, id string) (*Holding, error) {
	h := &Holding{}
	return h, s.opt.Store.Read(ctx, func(tx *store.Tx) error {
		user, err := knownUser(tx, c, id)
		if err != nil {
			return err
		}
		numbers, err := tx.NumbersOf(user)
		if err != nil {
			return err
		}
		sessions, err := tx.SessionsOf(user, "", "", math.MaxInt32)
		if err != nil {
			return err
		}
		for _, session := range sessions {
			h.Sessions = append(h.Sessions, s.stepFor(tx, user.Tenant).sessionView(session))
		}
		h.owners = []store.Ref{user.Ref}
		for _, number := range numbers {
			h.owners = append(h.owners, number.Ref)
		}
		profile, err := tx.Profile(user)
		if err != nil {
			return err
		}
		if h.UserView = s.userView(user, profile); user.HasProfile {
			h.Samples, err = profile.MarshalBinary()
		}
		return err
	})
}

// Logins gives each of a holding's verifications, with its evidence if that is
// still kept. It reads a few at a time, and holds no connection while emit runs.
func (s *Service) Logins(ctx context.Context, c Caller, h *Holding, emit func(*View, *evidence.Evidence) error) error {
	const atOnce = 32
	for _, owner := range h.owners {
		for filter, more := (store.Filter{User: owner}), true; more; more = filter.Before != "" {
			var (
				views    []*View
				recorded []*evidence.Evidence
				err      error
			)
			filter.Before, err = s.visit(ctx, c, filter, atOnce, func(st *step, view *View) error {
				uploads, err := st.tx.Uploads(st.v)
				if err == nil {
					views, recorded = append(views, view), append(recorded, uploads.Evidence())
				}
				return err
			})
			for i := 0; i < len(views) && err == nil; i++ {
				err = emit(views[i], recorded[i])
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}
