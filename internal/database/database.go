// Package database runs transactions on SQLite or PostgreSQL, and hides how they
// differ. It knows none of Tacit's tables.
//
// Statements are in the SQL that both accept, with ? for each argument.
package database

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/pressly/goose/v3"

	"github.com/tacit/tacit/migrations"
)

// ErrUnavailable is wrapped by every error that a later try may not meet: the
// database is down, full, or too busy. A commit that fails so may still have happened.
var ErrUnavailable = errors.New("the database is unavailable")

// Patience is the longest that anything but a long read waits for the database at one step.
const Patience = 3 * time.Second

// DB is an open database, whose schema is up to date. It is safe for concurrent use.
type DB interface {
	// String names the database in a message, without any password.
	String() string
	Begin(ctx context.Context, mode Mode) (Tx, error)
	// Concurrent reports whether transactions that write can overlap, and so must take locks.
	Concurrent() bool
	// Scrub overwrites earlier copies of deleted rows, as far as a client can.
	Scrub(ctx context.Context) error
	Close() error
}

// Mode is what a transaction is for.
type Mode int

// The modes.
const (
	// Glance reads, and each statement may see later commits than the one before.
	Glance Mode = iota
	// Read sees one snapshot.
	Read
	// Browse is Read with no limit on its time but the context's.
	Browse
	// Write commits to disk. Where writers are concurrent, each statement sees all commits before it.
	Write
)

// Row is one row's values: nil, int64, float64, string, []byte, or bool for a condition.
type Row = []driver.Value

// Statement is some SQL, and where its results go.
type Statement struct {
	SQL  string
	Args []any
	// Row, if set, is given each row to keep. It must not use the transaction.
	Row func(Row)
	// Changed, if set, is told how many rows were changed.
	Changed *int64
}

// Tx is a transaction, which must be ended by Commit or Rollback. After any error it can only roll back.
type Tx interface {
	// Queue runs a statement by the next Flush or Commit, so that many can share a round trip.
	Queue(Statement) error
	Flush() error
	// Undisturbed reports, in a Write, whether it is sure that no other process or writer has committed since it was last asked.
	Undisturbed() bool
	Commit() error
	Rollback()
}

// migrate brings the schema up to date, and leaves a newer one untouched.
func migrate(ctx context.Context, db *sql.DB, dialect goose.Dialect, folder string) error {
	files, err := fs.Sub(migrations.Files, folder)
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(dialect, db, files)
	if err != nil {
		return err
	}
	current, known, err := provider.GetVersions(ctx)
	switch {
	case err != nil || current == known:
		return err
	case current > known:
		return NewerError{current, known}
	}
	_, err = provider.Up(ctx)
	return err
}

// NewerError refuses a database that a later release has migrated.
type NewerError struct{ Schema, Known int64 }

func (e NewerError) Error() string {
	return fmt.Sprintf("a newer release wrote it (schema %d; this release knows up to %d)", e.Schema, e.Known)
}

// ErrAbsent is wrapped by the error for a database that is not there, and was not to be made.
var ErrAbsent = errors.New("there is no database")

func unavailable(err error) error { return fmt.Errorf("%w: %w", ErrUnavailable, err) }
