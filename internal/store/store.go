// Package store keeps Tacit's state in SQL, and encrypts what is personal.
//
// All access is through Write and Read. A Write is atomic, isolated from every
// other Write, and on disk before it returns.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	"github.com/pressly/goose/v3"
	_ "modernc.org/sqlite" // the driver

	"github.com/tacit/tacit/internal/vault"
	"github.com/tacit/tacit/migrations"
)

// The files in the data folder.
const (
	DatabaseFile  = "tacit.db"
	MasterKeyFile = "master.key"
)

// Options say where the store is.
type Options struct {
	// Dir is the data folder.
	Dir string
	// MasterKey, if set, is used in place of the key file in Dir.
	MasterKey *vault.Key
	// Create allows a new database to be made, and Created is then called if it is set.
	Create  bool
	Created func()
}

// Store is an open database. It is safe for concurrent use.
type Store struct {
	db      *sql.DB
	keys    Keyring
	tenants sync.Map // id to *Tenant; a tenant never changes
	readers chan *Tx
	// browsing holds a token for each Browse under way.
	browsing chan struct{}
	writer   *writer
}

// Open opens the database and brings its schema up to date.
func Open(ctx context.Context, o Options) (*Store, error) {
	db, err := openSQLite(o)
	if err != nil {
		return nil, err
	}
	connections := max(4, runtime.GOMAXPROCS(0))
	s := &Store{db: db, readers: make(chan *Tx, connections), browsing: make(chan struct{}, connections/2)}
	if err := s.start(ctx, o); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s *Store) start(ctx context.Context, o Options) error {
	if err := migrate(ctx, s.db); err != nil {
		return fmt.Errorf("opening the database in %s: %w", o.Dir, err)
	}
	for range cap(s.readers) {
		tx, err := s.connect(ctx, "PRAGMA query_only = ON")
		if err != nil {
			return err
		}
		s.readers <- tx
	}
	// The page cache, in KiB, holds the indexes that every login touches.
	tx, err := s.connect(ctx, "PRAGMA cache_size = -65536")
	if err != nil {
		return err
	}
	s.writer = startWriter(tx)
	return s.Write(ctx, func(tx *Tx) (err error) {
		s.keys, err = tx.openKeyring(o)
		return err
	})
}

func openSQLite(o Options) (*sql.DB, error) {
	path, err := filepath.Abs(filepath.Join(o.Dir, DatabaseFile))
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		if !o.Create {
			return nil, fmt.Errorf("there is no database in %s", o.Dir)
		}
		// SQLite would make the file readable by everyone; its other files copy this one's mode.
		if err := os.MkdirAll(o.Dir, 0o700); err != nil {
			return nil, err
		}
		file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o600)
		if err != nil {
			return nil, err
		}
		if _ = file.Close(); o.Created != nil {
			o.Created()
		}
	}
	settings := url.Values{"_txlock": {"immediate"}, "_pragma": {
		"busy_timeout(10000)", "journal_mode(WAL)", "synchronous(FULL)",
		"secure_delete(FAST)", // an erased user's key is overwritten, not merely unlinked
		"wal_autocheckpoint(4000)", "journal_size_limit(33554432)",
	}}
	return sql.Open("sqlite", "file:"+(&url.URL{Path: filepath.ToSlash(path)}).EscapedPath()+"?"+settings.Encode())
}

func migrate(ctx context.Context, db *sql.DB) error {
	files, err := fs.Sub(migrations.Files, "sqlite")
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectSQLite3, db, files)
	if err != nil {
		return err
	}
	// goose has no lock for SQLite: when two commands start together on a new
	// folder, the loser's step fails whole, and its next try finds it done.
	for range 3 {
		if _, err = provider.Up(ctx); err == nil {
			break
		}
	}
	if err != nil {
		return err
	}
	current, known, err := provider.GetVersions(ctx)
	if err == nil && current > known {
		return fmt.Errorf("a newer release wrote it (schema %d; this release knows up to %d)", current, known)
	}
	return err
}

// Close waits for the writes in hand. Nothing may use the store afterwards.
func (s *Store) Close() error {
	var errs []error
	if s.writer != nil {
		errs = append(errs, s.writer.stop())
	}
	for len(s.readers) > 0 {
		errs = append(errs, (<-s.readers).close())
	}
	return errors.Join(append(errs, s.db.Close())...)
}

// Keys returns the installation's keys.
func (s *Store) Keys() Keyring { return s.keys }

// Write runs change in a transaction, which commits unless change returns an
// error. change may be run more than once, so it must have no effect outside the
// transaction but to set its results.
func (s *Store) Write(ctx context.Context, change func(*Tx) error) error {
	return s.writer.submit(ctx, change)
}

// Read runs look against one snapshot of what has been committed.
func (s *Store) Read(ctx context.Context, look func(*Tx) error) error {
	return s.borrow(ctx, func(tx *Tx) (err error) {
		if err := tx.exec("BEGIN"); err != nil {
			return err
		}
		defer func() {
			if failed := tx.exec("ROLLBACK"); err == nil {
				err = failed
			}
		}()
		return look(tx)
	})
}

// Browse is Read for work that may be long. It leaves half of the connections to logins.
func (s *Store) Browse(ctx context.Context, look func(*Tx) error) error {
	select {
	case s.browsing <- struct{}{}:
		defer func() { <-s.browsing }()
		return s.Read(ctx, look)
	case <-ctx.Done():
		return ctx.Err()
	}
}

// borrow lends a reading connection, on which each statement stands alone.
func (s *Store) borrow(ctx context.Context, use func(*Tx) error) error {
	select {
	case tx := <-s.readers:
		defer func() { s.readers <- tx }()
		return use(tx)
	case <-ctx.Done():
		return ctx.Err()
	}
}
