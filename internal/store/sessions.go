package store

import (
	"time"

	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/scoring"
)

// SessionStatus is where a session stands.
type SessionStatus string

// The statuses of a session. Only Ended is final.
const (
	Active SessionStatus = "active"
	Locked SessionStatus = "locked"
	Ended  SessionStatus = "ended"
)

// Session is the time after a login, in which the user's devices keep reporting.
type Session struct {
	ID           string        `cbor:"-"`
	User         *User         `cbor:"-"`
	Verification string        `cbor:"-"`
	Status       SessionStatus `cbor:"-"`

	Created, Ends time.Time
	Trust         float64
	// Curve is the latest windows, oldest first.
	Curve []Reading
	// Lock is the id of the record of its latest lock, or "".
	Lock string `cbor:",omitzero"`
	// Lean is the weak scores that have yet to move the trust.
	Lean float64 `cbor:",omitzero"`
	scoring.Memory
	// Digests are those of the latest windows, and Clocks the time at which each
	// device's last window ended.
	Digests []uint32
	Clocks  map[string]float64
}

// Reading is one window's effect on a session.
type Reading struct {
	At     time.Time
	Trust  float64
	Kind   evidence.Kind `cbor:",omitzero"`
	Effect Effect
	Score  *float64 `cbor:",omitzero"`
}

// Effect says how a window was taken.
type Effect string

// The effects. Resumed marks the end of a lock, and is no window.
const (
	Judged   Effect = "judged"
	Silent   Effect = "silent"
	Late     Effect = "late"
	Replayed Effect = "replayed"
	Revoked  Effect = "revoked_device"
	Resumed  Effect = "resumed"
)

// StatusAt returns the status at a time.
func (s *Session) StatusAt(now time.Time) SessionStatus {
	if !now.Before(s.Ends) {
		return Ended
	}
	return s.Status
}

// NewSessionID returns an id that sorts by time.
func NewSessionID(now time.Time) string { return newID("SE", now) }

// SaveSession stores a session, to be kept for a time after its end.
func (tx *Tx) SaveSession(s *Session, keep time.Duration) error {
	if err := tx.holds(string(s.User.Ref)); err != nil {
		return err
	}
	return tx.exec(`INSERT INTO sessions (id, tenant_id, user_ref, verification_id, status, keep_until, sealed) VALUES (?, ?, ?, ?, ?, ?, ?)
		ON CONFLICT (id) DO UPDATE SET status = excluded.status, sealed = excluded.sealed`,
		s.ID, s.User.Tenant.ID, []byte(s.User.Ref), s.Verification, string(s.Status), millis(s.Ends.Add(keep)), s.User.key.Seal(s.ID, encode(s)))
}

type sessionRow struct {
	Session
	tenant          int64
	userRef, sealed []byte
}

// sessions reads the user too, unless they are given.
func (tx *Tx) sessions(user *User, rest string, args ...any) ([]*Session, error) {
	rows, err := list(tx, `SELECT id, tenant_id, user_ref, verification_id, status, sealed FROM sessions `+rest, args, func(r *sessionRow) []any {
		return []any{&r.ID, &r.tenant, &r.userRef, &r.Verification, &r.Status, &r.sealed}
	})
	found := make([]*Session, len(rows))
	for i := 0; i < len(rows) && err == nil; i++ {
		found[i], err = rows[i].open(tx, user)
	}
	return found, err
}

func (r *sessionRow) open(tx *Tx, user *User) (*Session, error) {
	if r.User = user; user == nil {
		tenant, err := tx.tenant(r.tenant)
		if err != nil {
			return nil, err
		}
		if r.User, err = tx.User(tenant, r.userRef); err != nil {
			return nil, err
		}
	}
	stored := struct {
		*Session
		// Taught is how 0.1.0 counted the windows that taught, when only gait learnt from them.
		Taught int
	}{Session: &r.Session}
	err := unseal(r.User.key, r.ID, r.sealed, &stored)
	for range stored.Taught {
		r.Lessons = append(r.Lessons, "gait")
	}
	return &r.Session, err
}

// Session returns a session, whichever tenant it belongs to, with its user.
func (tx *Tx) Session(id string) (*Session, error) {
	return first(tx.sessions(nil, `WHERE id = ?`, id))
}

// SessionsOf returns a user's latest sessions, newest first. A status or a verification narrows them.
func (tx *Tx) SessionsOf(u *User, status SessionStatus, verification string, most int) ([]*Session, error) {
	c := &conditions{}
	c.add(true, `user_ref = ?`, []byte(u.Ref))
	c.add(status != "", `status = ?`, string(status))
	c.add(verification != "", `verification_id = ?`, verification)
	return tx.sessions(u, c.where()+` ORDER BY id DESC LIMIT ?`, append(c.args, most)...)
}

// EndSessions ends every session that a login opened.
func (tx *Tx) EndSessions(verification string) error {
	return tx.exec(`UPDATE sessions SET status = ? WHERE verification_id = ?`, string(Ended), verification)
}

// EndSessionsOn ends every session that a login from one of a user's devices opened.
func (tx *Tx) EndSessionsOn(u *User, device string) error {
	return tx.exec(`UPDATE sessions SET status = ? WHERE user_ref = ? AND verification_id IN
		(SELECT id FROM verifications WHERE device_ref = ? AND user_ref = ?)`, string(Ended), []byte(u.Ref), device, []byte(u.Ref))
}
