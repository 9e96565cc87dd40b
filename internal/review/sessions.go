package review

import (
	"errors"

	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/store"
)

// IsLock reports whether a verification is the record of a session's lock. It goes
// by the gate, which outlasts the user's erasure as LockOf does not.
func IsLock(v *store.Verification) bool {
	return v.Decision != nil && v.Decision.Gated(fusion.GateSessionLocked)
}

// readSessions reads the session that a lock stopped, or those that a login opened.
func readSessions(tx *store.Tx, d *Dossier) error {
	v := d.Login
	if v.LockOf == "" {
		sessions, err := tx.SessionsOf(v.User, "", v.ID, mostSessions+1)
		d.Sessions, d.MoreSessions = cut(sessions, mostSessions)
		return err
	}
	switch session, err := tx.Session(v.LockOf); {
	case err == nil:
		d.Sessions = []*store.Session{session}
	case !errors.Is(err, store.ErrNotFound):
		return err
	}
	return nil
}
