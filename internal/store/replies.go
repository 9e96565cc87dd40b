package store

import (
	"errors"
	"time"

	"github.com/tacit/tacit/internal/vault"
)

// Reply reads the reply stored under a ref. It returns ErrNotFound if there is
// none, its time is up, or the key that sealed it has been destroyed. Unless only
// one user's changes can use the ref, it must be in the scope.
func (tx *Tx) Reply(t *Tenant, ref Ref, now time.Time, reply any) error {
	var userRef, sealed []byte
	if err := tx.get(`SELECT user_ref, sealed FROM replies WHERE ref = ? AND keep_until > ?`,
		[]any{[]byte(ref), millis(now)}, &userRef, &sealed); err != nil {
		return err
	}
	u, err := tx.User(t, userRef)
	if err != nil {
		return err
	}
	if err := unseal(u.key, "reply "+string(ref), sealed, reply); !errors.Is(err, vault.ErrWrongKey) {
		return err
	}
	return ErrNotFound
}

// SaveReply stores a reply under its user's key.
func (tx *Tx) SaveReply(u *User, ref Ref, keepUntil time.Time, reply any) error {
	return tx.exec(`INSERT INTO replies (ref, user_ref, keep_until, sealed) VALUES (?, ?, ?, ?)
		ON CONFLICT (ref) DO UPDATE SET user_ref = excluded.user_ref, keep_until = excluded.keep_until, sealed = excluded.sealed`,
		[]byte(ref), []byte(u.Ref), millis(keepUntil), u.key.Seal("reply "+string(ref), encode(reply)))
}
