package login

import (
	"context"
	"errors"
	"time"

	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/refusal"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/otp"
)

// sessionLife runs from the login's decision. NIST SP 800-63B-4 §2.3.3 asks for a
// new login within twelve hours at its highest level.
const sessionLife = 12 * time.Hour

// SessionView is a session at one moment, as its bank may see it.
type SessionView struct {
	ID, Verification, UserID string
	Status                   store.SessionStatus
	Trust                    float64
	Created, Ends            time.Time
	// Lock is the id of the record of its latest lock, or "".
	Lock  string
	Curve []store.Reading
	// Findings are about the window just sent, if there was one.
	Findings []fusion.Finding
}

// sessionView hides a lock in observe mode, where only its record shows it.
func (st *step) sessionView(s *store.Session) *SessionView {
	view := &SessionView{
		ID: s.ID, Verification: s.Verification, UserID: s.User.ID, Status: s.StatusAt(st.now),
		Trust: s.Trust, Created: s.Created, Ends: s.Ends, Lock: s.Lock, Curve: s.Curve,
	}
	if view.Status == store.Locked && st.settings.Policy.Observe {
		view.Status = store.Active
	}
	return view
}

// OpenSession starts a session from a login that was approved or confirmed.
func (s *Service) OpenSession(ctx context.Context, c Caller, verification string) (view *SessionView, err error) {
	err = s.write(ctx, &store.Scope{Verification: verification, Profile: true}, func(tx *store.Tx) (*step, error) {
		st, err := s.begin(tx, c, &verification)
		if err != nil {
			return nil, err
		}
		if err := st.mayOpenSession(); err != nil {
			return nil, err
		}
		session := &store.Session{
			ID: store.NewSessionID(st.now), User: st.v.User, Verification: st.v.ID, Status: store.Active,
			Created: st.now, Ends: st.v.Decided.Add(sessionLife), Trust: fusion.SessionStart,
		}
		before, err := tx.SessionsOf(st.v.User, "", "", 1)
		if err != nil {
			return nil, err
		}
		if len(before) > 0 { // so that one session's windows cannot be played into the next
			session.Prints, session.Digests = before[0].Prints, before[0].Digests
		}
		view = st.sessionView(session)
		return st, tx.SaveSession(session, st.settings.KeepEvidence)
	})
	return view, err
}

func (st *step) mayOpenSession() error {
	var why string
	switch v := st.v; {
	case v.User == nil || v.Decision == nil || v.LockOf != "":
		why = "a session needs a user's login whose code was right"
	case v.Verdict == store.Fraud || v.Challenge.Status != otp.Approved && v.Verdict != store.Genuine:
		why = "the login was neither approved nor confirmed, or has been reported as fraud"
	case !st.now.Before(v.Decided.Add(sessionLife)):
		why = "the login is too old"
	case !v.Decided.After(v.User.SessionLocked) && !st.settings.Policy.Observe:
		why = "a session of this user's has locked since this login; start a new verification, or confirm the lock"
	default:
		if profile, err := st.tx.Profile(v.User); err != nil || !profile.Revoked(v.Device) {
			return err
		}
		why = "the login's device has been revoked"
	}
	return refusal.New(refusal.NoSession, "%s", why)
}

// beginSession loads a session that the caller may see. A device's token is for the session that it names.
func (s *Service) beginSession(tx *store.Tx, c Caller, id string) (*step, *store.Session, error) {
	session, err := tx.Session(id)
	switch missing := errors.Is(err, store.ErrNotFound); {
	case err != nil && !missing:
		return nil, nil, err
	case c.isDevice() && (missing || id != c.Verification):
		return nil, nil, errBadToken()
	case !c.isDevice() && (missing || session.User.Tenant.ID != c.Key.Tenant.ID):
		return nil, nil, refusal.New(refusal.NotFound, "there is no such session")
	}
	st := s.stepFor(tx, session.User.Tenant)
	st.caller = c
	return st, session, nil
}

// Session returns a session.
func (s *Service) Session(ctx context.Context, c Caller, id string) (view *SessionView, err error) {
	err = s.opt.Store.Read(ctx, func(tx *store.Tx) error {
		st, session, err := s.beginSession(tx, c, id)
		if err == nil {
			view = st.sessionView(session)
		}
		return err
	})
	return view, err
}

// changeSession runs work on a session, and stores it.
func (s *Service) changeSession(ctx context.Context, c Caller, id string, work func(*step, *store.Session) error) (view *SessionView, err error) {
	err = s.write(ctx, &store.Scope{Session: id, Profile: true}, func(tx *store.Tx) (*step, error) {
		st, session, err := s.beginSession(tx, c, id)
		if err == nil {
			err = work(st, session)
		}
		if err != nil {
			return nil, err
		}
		view = st.sessionView(session)
		return st, tx.SaveSession(session, st.settings.KeepEvidence)
	})
	return view, err
}

// EndSession ends a session for good, as when the customer logs out.
func (s *Service) EndSession(ctx context.Context, c Caller, id string) (*SessionView, error) {
	return s.changeSession(ctx, c, id, func(_ *step, session *store.Session) error {
		session.Status = store.Ended
		return nil
	})
}
