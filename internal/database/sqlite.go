package database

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
	"time"

	"github.com/pressly/goose/v3"
	"modernc.org/sqlite"
)

// SQLite is a database in one file. One transaction writes at a time.
type SQLite struct {
	path string
	// upkeep is for work outside transactions.
	upkeep          *sql.DB
	readers, writer chan *sqliteConn
	// wrote wakes the checkpointer, which it last did when looked says.
	wrote        chan struct{}
	looked       time.Time
	checkpointer sync.WaitGroup
	// copying is held during a checkpoint, since SQLite skips one that meets another.
	copying sync.Mutex
}

// OpenSQLite opens the file at a path. If there is none, it calls create, and makes one unless that fails.
func OpenSQLite(ctx context.Context, path string, create func() error) (*SQLite, error) {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		if err := create(); err != nil {
			return nil, err
		}
		if err := createPrivate(path); err != nil {
			return nil, err
		}
	}
	// A commit need not wait for the file's timestamps. Where there is no such call, SQLite syncs as before.
	_, _ = sqlite.Fdatasync(true)
	db := &SQLite{path: path, readers: make(chan *sqliteConn, Readers()), writer: make(chan *sqliteConn, 1), wrote: make(chan struct{})}
	if err := db.open(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("opening %s: %w", db, err), db.Close())
	}
	db.checkpointer.Go(db.checkpoints)
	return db, nil
}

// Readers is how many transactions may read at once.
func Readers() int { return max(4, runtime.GOMAXPROCS(0)) }

// createPrivate makes the file, which SQLite would make readable by everyone. Its other files copy this one's mode.
func createPrivate(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return err
	}
	return file.Close()
}

func sqliteURI(path string) (string, error) {
	path, err := filepath.Abs(path)
	return "file:" + (&url.URL{Path: filepath.ToSlash(path)}).EscapedPath(), err
}

// sqliteSource names a connection that waits so long for another process's lock.
func sqliteSource(path string, wait time.Duration, pragmas ...string) (string, error) {
	uri, err := sqliteURI(path)
	settings := url.Values{"_txlock": {"immediate"}, "_pragma": append([]string{
		fmt.Sprintf("busy_timeout(%d)", wait.Milliseconds()), "journal_mode(WAL)", "synchronous(FULL)",
		"secure_delete(FAST)", // an erased user's key is overwritten, not merely unlinked
		fmt.Sprintf("wal_autocheckpoint(%d)", longestLog), "journal_size_limit(67108864)",
	}, pragmas...)}
	return uri + "?" + settings.Encode(), err
}

func (db *SQLite) open(ctx context.Context) error {
	source, err := sqliteSource(db.path, 10*time.Second) // another command may be migrating
	if err != nil {
		return err
	}
	if db.upkeep, err = sql.Open("sqlite", source); err != nil {
		return err
	}
	// goose has no lock for SQLite: when two commands start together on a new
	// folder, the loser's step fails whole, and its next try finds it done.
	for range 5 {
		if err = migrate(ctx, db.upkeep, goose.DialectSQLite3, "sqlite"); err == nil {
			break
		}
	}
	for i := 0; i < cap(db.readers) && err == nil; i++ {
		err = connectSQLite(db.path, db.readers, "query_only(ON)")
	}
	if err != nil {
		return err
	}
	// The page cache, in KiB, holds the indexes that every login touches. The driver's allocator takes twice as much.
	return connectSQLite(db.path, db.writer, "cache_size(-24576)")
}

func (db *SQLite) String() string { return "the database in " + filepath.Dir(db.path) }

// Concurrent is false.
func (*SQLite) Concurrent() bool { return false }

// Begin waits for a free connection.
func (db *SQLite) Begin(ctx context.Context, mode Mode) (Tx, error) {
	pool, begin := db.readers, "BEGIN"
	if mode == Write {
		pool, begin = db.writer, "BEGIN IMMEDIATE"
	}
	var c *sqliteConn
	select {
	case c = <-pool:
	default:
		select {
		case c = <-pool:
		case <-time.After(Patience):
			return nil, unavailable(errors.New("every connection is busy"))
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	if mode == Write {
		db.noteWrite()
	}
	if c.begun = mode != Glance; c.begun {
		if err := c.Queue(Statement{SQL: begin}); err != nil {
			c.Rollback()
			return nil, err
		}
	}
	return c, nil
}

// Scrub empties the write-ahead log.
func (db *SQLite) Scrub(ctx context.Context) error {
	db.copying.Lock()
	defer db.copying.Unlock()
	_, err := db.upkeep.ExecContext(ctx, `PRAGMA wal_checkpoint(TRUNCATE)`)
	return classifySQLite(err)
}

// Close closes the connections, none of which may be in use.
func (db *SQLite) Close() (err error) {
	close(db.wrote)
	db.checkpointer.Wait()
	for _, pool := range []chan *sqliteConn{db.readers, db.writer} {
		for len(pool) > 0 {
			err = errors.Join(err, (<-pool).close())
		}
	}
	if db.upkeep != nil {
		err = errors.Join(err, db.upkeep.Close())
	}
	return err
}
