package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/tacit/tacit/internal/database"
	"github.com/tacit/tacit/internal/disk"
	"github.com/tacit/tacit/otp"
)

// Backup copies the SQLite database, which may be in use, to a new file. The file
// appears only once it is verified and on disk. Neither database is migrated.
func Backup(ctx context.Context, o Options, path string) error {
	if exists(path) {
		return fmt.Errorf("%s exists, and a backup overwrites nothing", path)
	}
	from, err := o.Inspect(ctx)
	if err != nil {
		return err
	}
	defer from.Close()
	if _, err := o.CheckMasterKey(ctx, from); err != nil {
		return err
	}
	return copyTo(ctx, from, path, func(draft string) error {
		copied, err := database.InspectSQLite(ctx, draft, true)
		if err != nil {
			return err
		}
		if err = o.verify(ctx, copied); err == nil {
			_, err = copied.ExecContext(ctx, `INSERT OR IGNORE INTO keyring (name, sealed) VALUES (?, x'')`, backupName)
		}
		return errors.Join(err, copied.Close())
	})
}

// Restore makes a backup the database of a folder that has none, as AfterRestore leaves it.
func Restore(ctx context.Context, o Options, backup string, now time.Time) error {
	path := filepath.Join(o.Dir, DatabaseFile)
	for _, taken := range []string{path, path + "-wal", filepath.Join(o.Dir, MovedFile)} {
		if exists(taken) {
			return fmt.Errorf("%s exists, and a restore overwrites nothing; stop the service and move %s* away, or name another folder", taken, path)
		}
	}
	from, err := database.InspectSQLite(ctx, backup, false)
	if err != nil {
		return err
	}
	defer from.Close()
	master, err := masterKey(o, false)
	if err != nil {
		return err
	}
	if err := o.verify(ctx, from); err != nil {
		return err
	}
	if err := os.MkdirAll(o.Dir, 0o700); err != nil {
		return err
	}
	return copyTo(ctx, from, path, func(draft string) error {
		s, err := Open(ctx, Options{Dir: filepath.Dir(draft), MasterKey: &master})
		if err != nil {
			return err
		}
		if !s.restored {
			_, err = s.AfterRestore(ctx, now)
		}
		return errors.Join(err, s.db.Scrub(ctx), s.Close())
	})
}

// copyTo drafts a copy beside its path, and publishes it if finish succeeds.
func copyTo(ctx context.Context, from *database.Inspection, path string, finish func(draft string) error) error {
	dir, err := os.MkdirTemp(filepath.Dir(path), ".tacit-*")
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	defer os.RemoveAll(dir)
	draft := filepath.Join(dir, DatabaseFile)
	if err := from.Snapshot(ctx, draft); err != nil {
		return fmt.Errorf("copying %s: %w", from, err)
	}
	if err := finish(draft); err != nil {
		return err
	}
	return disk.Publish(draft, path)
}

// AfterRestore ends what may have been used or ended since a backup: codes, sessions, and
// analysts' sign-ins and links. It returns how many codes it canceled, and can be repeated.
func (s *Store) AfterRestore(ctx context.Context, now time.Time) (canceled int, err error) {
	tenants, err := s.Tenants(ctx)
	for i := 0; i < len(tenants) && err == nil; i++ {
		var n int
		n, err = s.cancelPending(ctx, tenants[i])
		canceled += n
	}
	if err == nil {
		err = s.endAllSessions(ctx)
	}
	if err != nil {
		return canceled, err
	}
	return canceled, s.Write(ctx, func(tx *Tx) error {
		return cmp.Or(tx.exec(`DELETE FROM sign_ins`), tx.exec(`DELETE FROM sign_in_links`), tx.dropKeyRow(backupName),
			tx.Audit(AuditEntry{At: now, Action: "restore database"}))
	})
}

// cancelPending goes by the time of the tenant's last login, so that it trusts no
// clock. The outbox drops the sends of a canceled code.
func (s *Store) cancelPending(ctx context.Context, t *Tenant) (canceled int, err error) {
	for before := ""; ; {
		var batch []*Verification
		err := s.Write(ctx, func(tx *Tx) error {
			latest, err := tx.Verifications(t, Filter{}, time.Time{}, 1)
			if err != nil || len(latest) == 0 {
				return err
			}
			batch, err = tx.Verifications(t, Filter{Status: otp.Pending, Before: before}, latest[0].Created, purgeBatch)
			for i := 0; i < len(batch) && err == nil; i++ {
				batch[i].Challenge.End(otp.Canceled)
				err = cmp.Or(tx.DropUploads(batch[i]), tx.SaveVerification(batch[i]))
			}
			return err
		})
		if err != nil || len(batch) == 0 {
			return canceled, err
		}
		canceled, before = canceled+len(batch), batch[len(batch)-1].ID
	}
}

func (s *Store) endAllSessions(ctx context.Context) error {
	for after := ""; ; {
		var ids []string
		err := s.Write(ctx, func(tx *Tx) (err error) {
			ids, err = list(tx, `SELECT id FROM sessions WHERE id > ? ORDER BY id LIMIT ?`, []any{after, 10 * purgeBatch}, oneColumn[string])
			if err != nil || len(ids) == 0 {
				return err
			}
			return tx.exec(`UPDATE sessions SET status = 'ended' WHERE id > ? AND id <= ? AND status <> 'ended'`, after, ids[len(ids)-1])
		})
		if err != nil || len(ids) == 0 {
			return err
		}
		after = ids[len(ids)-1]
	}
}
