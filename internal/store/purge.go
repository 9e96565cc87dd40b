package store

import (
	"context"
	"time"
)

// purgeBatch keeps each purging write short enough not to hold up logins.
const purgeBatch = 200

// expiring maps each table that has a keep_until column to its key.
var expiring = map[string]string{
	"evidence": "verification_id", "replies": "ref", "numbers": "ref", "users": "ref", "traffic": "tenant_id, scope", "alerts": "id",
	"sessions": "id", "tallies": "tenant_id, day", "sign_ins": "hash", "sign_in_links": "hash", "sign_in_tries": "hash",
}

// Purge deletes whatever has passed the time until which it was to be kept. The
// function says how long a tenant keeps its verifications.
func (s *Store) Purge(ctx context.Context, now time.Time, keepVerifications func(*Tenant) time.Duration) error {
	for table, key := range expiring {
		query := `DELETE FROM ` + table + ` WHERE (` + key + `) IN (SELECT ` + key + ` FROM ` + table + ` WHERE keep_until <= ? LIMIT ?)`
		if err := drain(ctx, s.Write, func(tx *Tx) (int64, error) { return tx.count(query, millis(now), purgeBatch) }); err != nil {
			return err
		}
	}
	tenants, err := s.Tenants(ctx)
	for i := 0; i < len(tenants) && err == nil; i++ {
		t := tenants[i]
		err = drain(ctx, s.Write, func(tx *Tx) (int64, error) { return tx.purgeVerifications(t, now.Add(-keepVerifications(t)), now) })
	}
	return err
}

// drain repeats a write until it finds less than a batch to delete.
func drain(ctx context.Context, write func(context.Context, func(*Tx) error) error, batch func(*Tx) (int64, error)) error {
	for deleted := int64(purgeBatch); deleted == purgeBatch && ctx.Err() == nil; {
		if err := write(ctx, func(tx *Tx) (err error) {
			deleted, err = batch(tx)
			return err
		}); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (tx *Tx) purgeVerifications(t *Tenant, before, now time.Time) (int64, error) {
	old, err := tx.Verifications(t, Filter{Until: before}, now, purgeBatch)
	for i := 0; i < len(old) && err == nil; i++ {
		err = tx.purgeVerification(old[i], now)
	}
	return int64(len(old)), err
}

// purgeVerification takes the user too if nothing else is known of them. Anyone
// with a profile or a confirmed number stays, or a thief could wait to be first.
func (tx *Tx) purgeVerification(v *Verification, now time.Time) error {
	if err := tx.DropUploads(v); err != nil {
		return err
	}
	if err := tx.exec(`DELETE FROM verifications WHERE id = ?`, v.ID); err != nil {
		return err
	}
	if err := tx.purgeCase(v); err != nil {
		return err
	}
	u := v.User
	if u == nil || u.HasProfile || u.Consent != nil || !u.Number.At.IsZero() {
		return nil
	}
	if others, err := tx.Verifications(v.Tenant, Filter{User: u.Ref}, now, 1); err != nil || len(others) > 0 {
		return err
	}
	return tx.eraseUser(u, now)
}

// purgeCase deletes a case along with its latest login.
func (tx *Tx) purgeCase(v *Verification) error {
	if v.CaseID == 0 {
		return nil
	}
	if deleted, err := tx.count(`DELETE FROM cases WHERE id = ? AND latest = ?`, v.CaseID, v.ID); err != nil || deleted == 0 {
		return err
	}
	return tx.exec(`DELETE FROM notes WHERE case_id = ?`, v.CaseID)
}
