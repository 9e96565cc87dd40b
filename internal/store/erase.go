package store

import (
	"context"
	"time"

	"github.com/tacit/tacit/otp"
)

// Erase destroys a user's key and deletes what it sealed. Their decisions remain,
// tied to nobody, and so does a block that is still running.
func (tx *Tx) Erase(u *User, now time.Time) error {
	if err := tx.DropUserUploads(u); err != nil {
		return err
	}
	ref := []byte(u.Ref)
	if err := tx.exec(`UPDATE verifications SET status = ? WHERE user_ref = ? AND status = ? AND expires_at > ?`,
		string(otp.Canceled), ref, string(otp.Pending), millis(now)); err != nil {
		return err
	}
	for _, query := range []string{
		`DELETE FROM numbers WHERE ref IN (SELECT number_ref FROM verifications WHERE user_ref = ?)`,
		`UPDATE verifications SET user_ref = NULL, number_ref = NULL, device_ref = NULL, case_reason = NULL, sealed = NULL WHERE user_ref = ?`,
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

// Scrub empties the write-ahead log, which holds earlier copies of erased rows.
func (s *Store) Scrub(ctx context.Context) error {
	_, err := s.db.ExecContext(ctx, `PRAGMA wal_checkpoint(TRUNCATE)`)
	return err
}

// purgeBatch keeps each purging write short enough not to hold up logins.
const purgeBatch = 200

// Purge deletes whatever has passed the time until which it was to be kept.
func (s *Store) Purge(ctx context.Context, now time.Time) error {
	for table, key := range map[string]string{"evidence": "verification_id", "replies": "ref", "numbers": "ref", "users": "ref"} {
		query := `DELETE FROM ` + table + ` WHERE ` + key + ` IN (SELECT ` + key + ` FROM ` + table + ` WHERE keep_until <= ? LIMIT ?)`
		if err := s.drain(ctx, query, millis(now)); err != nil {
			return err
		}
	}
	return nil
}

// drain repeats a statement, whose last parameter is a limit, until it runs out of rows.
func (s *Store) drain(ctx context.Context, query string, args ...any) error {
	for changed := int64(purgeBatch); changed == purgeBatch && ctx.Err() == nil; {
		if err := s.Write(ctx, func(tx *Tx) (err error) {
			changed, err = tx.count(query, append(args, purgeBatch)...)
			return err
		}); err != nil {
			return err
		}
	}
	return ctx.Err()
}
