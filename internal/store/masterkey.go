package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/tacit/tacit/internal/disk"
	"github.com/tacit/tacit/internal/vault"
)

// nextKeyFile holds a new master key until the database has taken it.
const nextKeyFile = MasterKeyFile + ".new"

var errRotating = errors.New("a rotation of the master key is under way; finish it with 'tacit master-key retire'")

// RotateMasterKey lets a new master key open the database, beside the current one. It can be repeated.
func (s *Store) RotateMasterKey(ctx context.Context, next vault.Key, now time.Time) error {
	return s.Write(ctx, func(tx *Tx) error {
		rows, err := tx.keyRows()
		switch rotating, taken := rows[formerName] != nil, rows.opens(keyringName, next); {
		case err != nil, rotating && taken:
			return err
		case rotating:
			return errRotating
		case taken:
			return errors.New("the new master key is the current one")
		}
		return cmp.Or(tx.putKeyRow(formerName, rows[keyringName]), tx.putKeyRow(keyringName, s.keys.seal(next)),
			tx.Audit(AuditEntry{At: now, Action: "rotate master key"}))
	})
}

// RotateMasterKeyFile is RotateMasterKey to a random key, which replaces the file in a folder.
// The file opens the database after a crash at any step, and a second run carries on from there.
func (s *Store) RotateMasterKeyFile(ctx context.Context, dir string, now time.Time) error {
	path := filepath.Join(dir, nextKeyFile)
	next, err := vault.ReadKey(path)
	if errors.Is(err, fs.ErrNotExist) {
		err = s.Read(ctx, func(tx *Tx) error {
			rows, err := tx.keyRows()
			if rows[formerName] != nil {
				return errRotating
			}
			return err
		})
		if err != nil {
			return err
		}
		next, err = vault.CreateKey(path)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if err := s.RotateMasterKey(ctx, next, now); err != nil {
		return err
	}
	current := filepath.Join(dir, MasterKeyFile)
	if err := os.Link(current, FormerKeyFile(dir, now)); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return disk.Replace(path, current)
}

// FormerKeyFile is where a rotation keeps the key that it replaced, which earlier backups need.
func FormerKeyFile(dir string, rotated time.Time) string {
	return filepath.Join(dir, MasterKeyFile+".until-"+rotated.UTC().Format("20060102T150405.000Z"))
}

// RetireMasterKey shuts the former master key out. The options must give the new one, which proves that it has been kept.
func (s *Store) RetireMasterKey(ctx context.Context, o Options, now time.Time) error {
	master, err := masterKey(o, false)
	if err != nil {
		return err
	}
	if err := s.Write(ctx, func(tx *Tx) error {
		switch rows, err := tx.keyRows(); {
		case err != nil:
			return err
		case rows[formerName] == nil:
			return errors.New("there is no former master key to retire")
		case !rows.opens(keyringName, master):
			return errors.New("this command was given the former master key; give it the new one, as every node must have")
		}
		return cmp.Or(tx.dropKeyRow(formerName), tx.Audit(AuditEntry{At: now, Action: "retire master key"}))
	}); err != nil {
		return err
	}
	return s.db.Scrub(ctx)
}
