// Package store keeps Tacit's state in SQL, and encrypts what is personal.
//
// All access is through Write and Read. A Write is atomic, isolated from every
// other Write on any node, and on disk before it returns.
package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/tacit/tacit/internal/database"
	"github.com/tacit/tacit/internal/vault"
)

// The files in the data folder.
const (
	DatabaseFile  = "tacit.db"
	MasterKeyFile = "master.key"
	// MovedFile is what the database is renamed to once PostgreSQL has taken over.
	MovedFile = DatabaseFile + ".moved"
)

// ErrUnavailable is wrapped by an error that a later try may not meet. A Write that returns it may have happened.
var ErrUnavailable = database.ErrUnavailable

// Options say where the store is.
type Options struct {
	// Dir is the data folder. It may be empty if there are both a URL and a MasterKey.
	Dir string
	// URL, if set, names a PostgreSQL database, which is used in place of the file in Dir.
	URL string
	// MasterKey, if set, is used in place of the key file in Dir.
	MasterKey *vault.Key
	// Create allows a new database to be made, and Created is then called if it is set.
	Create  bool
	Created func()
}

// Store is an open database. It is safe for concurrent use.
type Store struct {
	db      database.DB
	keys    Keyring
	tenants sync.Map // id to *Tenant; a tenant never changes
	apiKeys sync.Map // a key's hash to *rememberedKey
	// browsing holds a token for each Browse under way.
	browsing chan struct{}
	writers  *writers
	// restored is set if Open found a backup, and made it safe to use.
	restored bool
}

// Open opens the database and brings its schema up to date.
func Open(ctx context.Context, o Options) (*Store, error) {
	db, err := o.open(ctx)
	if err != nil {
		return nil, err
	}
	s := &Store{db: db, browsing: make(chan struct{}, database.Readers()/2)}
	s.writers = startWriters(s)
	var rows keyRows
	err = s.Write(ctx, func(tx *Tx) (err error) {
		if rows, err = tx.keyRows(); err == nil {
			s.keys, err = tx.openKeyring(o, rows)
		}
		return err
	})
	if _, s.restored = rows[backupName]; s.restored && err == nil {
		_, err = s.AfterRestore(ctx, time.Now())
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (o Options) open(ctx context.Context) (database.DB, error) {
	if o.URL != "" {
		if _, err := masterKey(o, false); err != nil { // before anything is made
			return nil, err
		}
		return database.OpenPostgres(ctx, o.URL, func() error { return o.create("of Tacit's there") })
	}
	return database.OpenSQLite(ctx, filepath.Join(o.Dir, DatabaseFile), func() error {
		if err := o.notMoved(); err != nil {
			return err
		}
		return o.create("in " + o.Dir)
	})
}

func (o Options) notMoved() error {
	if exists(filepath.Join(o.Dir, MovedFile)) && !exists(filepath.Join(o.Dir, DatabaseFile)) {
		return fmt.Errorf("the database in %s has moved to PostgreSQL, so it needs its URL", o.Dir)
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func (o Options) create(where string) error {
	if !o.Create {
		return fmt.Errorf("%w %s", database.ErrAbsent, where)
	}
	if o.Created != nil {
		o.Created()
	}
	return nil
}

// Close waits for the writes in hand. Nothing may use the store afterwards.
func (s *Store) Close() error {
	s.writers.stop()
	return s.db.Close()
}

// String names the database in a message.
func (s *Store) String() string { return s.db.String() }

// Keys returns the installation's keys.
func (s *Store) Keys() Keyring { return s.keys }

// Write runs change in a transaction, which commits unless change returns an
// error. change may be run more than once, so it must have no effect outside the
// transaction but to set its results. Every other node's writes wait meanwhile.
func (s *Store) Write(ctx context.Context, change func(*Tx) error) error {
	return s.writers.submit(ctx, &job{change: change})
}

// WriteWithin is Write for a change to one user. Other nodes can change others meanwhile.
func (s *Store) WriteWithin(ctx context.Context, scope Scope, change func(*Tx) error) error {
	return s.writers.submit(ctx, &job{change: change, scope: &scope})
}

// WriteAside is Write for a change to nothing that is a user's but their events. Other nodes can change users meanwhile.
func (s *Store) WriteAside(ctx context.Context, change func(*Tx) error) error {
	return s.WriteWithin(ctx, Scope{}, func(tx *Tx) error {
		if err := tx.lockRest(); err != nil {
			return err
		}
		return change(tx)
	})
}

// Read runs look against one snapshot of what has been committed.
func (s *Store) Read(ctx context.Context, look func(*Tx) error) error {
	return s.read(ctx, database.Read, look)
}

// Browse is Read for work that may be long. It leaves half of the connections to logins.
func (s *Store) Browse(ctx context.Context, look func(*Tx) error) error {
	select {
	case s.browsing <- struct{}{}:
		defer func() { <-s.browsing }()
		return s.read(ctx, database.Browse, look)
	case <-ctx.Done():
		return ctx.Err()
	}
}

// borrow is Read for work in which each statement stands alone.
func (s *Store) borrow(ctx context.Context, look func(*Tx) error) error {
	return s.read(ctx, database.Glance, look)
}

func (s *Store) read(ctx context.Context, mode database.Mode, look func(*Tx) error) error {
	conn, err := s.db.Begin(ctx, mode)
	if err != nil {
		return err
	}
	defer conn.Rollback()
	return look(&Tx{store: s, conn: conn})
}
