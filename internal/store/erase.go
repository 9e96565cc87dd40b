package store

import (
	"cmp"
	"context"
	"time"

	"github.com/tacit/tacit/otp"
)

// Erase destroys a user's key and deletes what it sealed, along with what is
// known of their numbers. Their decisions remain, tied to nobody, and so does a
// block that is still running.
func (tx *Tx) Erase(u *User, now time.Time) error {
	numbers, err := tx.NumbersOf(u)
	if err != nil {
		return err
	}
	for _, number := range numbers {
		if err := tx.EraseNumber(u.Tenant, number, now); err != nil {
			return err
		}
	}
	return tx.eraseUser(u, now)
}

// EraseNumber forgets a number, and erases the code-only verifications sent to it.
func (tx *Tx) EraseNumber(t *Tenant, number *Number, now time.Time) error {
	holder, err := tx.User(t, number.Ref)
	if err == nil && holder.Known {
		err = tx.eraseUser(holder, now)
	}
	if err != nil {
		return err
	}
	if number.Guesses.Allow(now) != nil {
		return tx.SaveNumber(&Number{Ref: number.Ref, Guesses: number.Guesses, BlocksUsers: number.BlocksUsers}, now)
	}
	return tx.exec(`DELETE FROM numbers WHERE ref = ?`, []byte(number.Ref))
}

func (tx *Tx) eraseUser(u *User, now time.Time) error {
	if err := cmp.Or(tx.DropUserUploads(u), tx.LeaveCohorts(u, "")); err != nil {
		return err
	}
	ref := []byte(u.Ref)
	if err := tx.exec(`UPDATE verifications SET status = ? WHERE user_ref = ? AND status = ? AND expires_at > ?`,
		string(otp.Canceled), ref, string(otp.Pending), millis(now)); err != nil {
		return err
	}
	if err := tx.exec(`UPDATE cases SET closed_at = ? WHERE user_ref = ? AND closed_at IS NULL`, millis(now), ref); err != nil {
		return err
	}
	for _, query := range []string{
		`DELETE FROM notes WHERE case_id IN (SELECT id FROM cases WHERE user_ref = ?)`,
		`UPDATE cases SET user_ref = NULL, amount = 0, currency = '', version = version + 1 WHERE user_ref = ?`,
		`UPDATE verifications SET user_ref = NULL, number_ref = NULL, device_ref = NULL, case_reason = NULL, sealed = NULL WHERE user_ref = ?`,
		`DELETE FROM sessions WHERE user_ref = ?`,
		`DELETE FROM events WHERE user_ref = ?`,
		`DELETE FROM profiles WHERE user_ref = ?`,
		`DELETE FROM users WHERE ref = ?`,
	} {
		if err := tx.exec(query, ref); err != nil {
			return err
		}
	}
	if u.Guesses.Allow(now) == nil {
		return nil
	}
	return tx.exec(`INSERT INTO users (ref, limits, keep_until) VALUES (?, ?, ?)`,
		ref, encode(UserLimits{Guesses: u.Guesses}), millis(u.Guesses.BlockedUntil))
}

// Scrub overwrites earlier copies of erased rows, where the database lets it.
func (s *Store) Scrub(ctx context.Context) error { return s.db.Scrub(ctx) }
