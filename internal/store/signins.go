package store

import (
	"crypto/sha256"
	"errors"
	"time"
)

// tokenHash is what is stored of a random token, so that a copy of the database signs nobody in.
func tokenHash(token string) []byte {
	hash := sha256.Sum256([]byte(token))
	return hash[:]
}

// SignIn is a console session.
type SignIn struct {
	Analyst Analyst
	Tenant  *Tenant
	// Lapses is when it ends unless it is used, and Ends when it ends regardless.
	Lapses, Ends time.Time
}

// OpenSignIn stores a console session.
func (tx *Tx) OpenSignIn(token string, s SignIn) error {
	return tx.exec(`INSERT INTO sign_ins (hash, analyst_id, tenant_id, ends_at, keep_until) VALUES (?, ?, ?, ?, ?)`,
		tokenHash(token), s.Analyst.ID, s.Tenant.ID, millis(s.Ends), millis(s.Lapses))
}

// SignIn returns a live console session.
func (tx *Tx) SignIn(token string, now time.Time) (s SignIn, err error) {
	var tenant int64
	if err := tx.get(`SELECT a.id, a.name, s.tenant_id, s.keep_until, s.ends_at FROM sign_ins s JOIN analysts a ON a.id = s.analyst_id
		WHERE s.hash = ? AND s.keep_until > ?`,
		[]any{tokenHash(token), millis(now)}, &s.Analyst.ID, &s.Analyst.Name, &tenant, &s.Lapses, &s.Ends); err != nil {
		return s, err
	}
	s.Tenant, err = tx.tenant(tenant)
	return s, err
}

// ExtendSignIn sets when a session lapses.
func (tx *Tx) ExtendSignIn(token string, lapses time.Time) error {
	return tx.exec(`UPDATE sign_ins SET keep_until = ? WHERE hash = ?`, millis(lapses), tokenHash(token))
}

// MoveSignIn sets the tenant in which a session works.
func (tx *Tx) MoveSignIn(token string, t *Tenant) error {
	return tx.exec(`UPDATE sign_ins SET tenant_id = ? WHERE hash = ?`, t.ID, tokenHash(token))
}

// CloseSignIn ends a session, if there is one.
func (tx *Tx) CloseSignIn(token string) error {
	return tx.exec(`DELETE FROM sign_ins WHERE hash = ?`, tokenHash(token))
}

// ShutOut ends all of an analyst's sessions and links.
func (tx *Tx) ShutOut(a Analyst) error {
	if err := tx.exec(`DELETE FROM sign_ins WHERE analyst_id = ?`, a.ID); err != nil {
		return err
	}
	return tx.exec(`DELETE FROM sign_in_links WHERE analyst_id = ?`, a.ID)
}

// AddLink stores the token of a link that is good for one purpose.
func (tx *Tx) AddLink(token, purpose string, a Analyst, t *Tenant, ends time.Time) error {
	return tx.exec(`INSERT INTO sign_in_links (hash, purpose, analyst_id, tenant_id, keep_until) VALUES (?, ?, ?, ?, ?)`,
		tokenHash(token), purpose, a.ID, t.ID, millis(ends))
}

// Link returns whose a live link is, and the id of the tenant that it was made for.
func (tx *Tx) Link(token, purpose string, now time.Time) (a Account, tenant int64, err error) {
	if err := tx.get(`SELECT analyst_id, tenant_id FROM sign_in_links WHERE hash = ? AND purpose = ? AND keep_until > ?`,
		[]any{tokenHash(token), purpose, millis(now)}, &a.ID, &tenant); err != nil {
		return a, 0, err
	}
	a, err = tx.Account(a.ID)
	return a, tenant, err
}

// Tries counts the sign-ins of one name or source that have not succeeded, until a time.
type Tries struct {
	Count int
	Until time.Time
}

func (tx *Tx) triesHash(of string) []byte {
	hash := tx.store.keys.Root.Derive("sign-in tries", of)
	return hash[:refBytes]
}

// Tries returns a count, which is zero once its time has passed.
func (tx *Tx) Tries(of string, now time.Time) (t Tries, err error) {
	err = tx.get(`SELECT tries, keep_until FROM sign_in_tries WHERE hash = ? AND keep_until > ?`,
		[]any{tx.triesHash(of), millis(now)}, &t.Count, &t.Until)
	if errors.Is(err, ErrNotFound) {
		return t, nil
	}
	return t, err
}

// SetTries stores a count.
func (tx *Tx) SetTries(of string, t Tries) error {
	if t.Count <= 0 {
		return tx.exec(`DELETE FROM sign_in_tries WHERE hash = ?`, tx.triesHash(of))
	}
	return tx.exec(`INSERT INTO sign_in_tries (hash, tries, keep_until) VALUES (?, ?, ?)
		ON CONFLICT (hash) DO UPDATE SET tries = excluded.tries, keep_until = excluded.keep_until`, tx.triesHash(of), t.Count, millis(t.Until))
}
