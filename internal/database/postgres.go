package database

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
)

// Postgres is a database that several nodes can share.
type Postgres struct {
	name             string
	readers, writers *pgxpool.Pool
	// down is set by a lost connection. Until a probe gets through, everyone else is refused at once.
	down    atomic.Bool
	probing sync.Mutex
}

// Writers is how many transactions a node writes in at once, where they can overlap.
// One for every few cores keeps batches large.
func Writers() int { return 1 + runtime.GOMAXPROCS(0)/4 }

// sessionSetup keeps any setting of synchronous_commit that waits for the disk.
const sessionSetup = `SET jit = off;
	SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off';`

// writerSetup frees the locks of a node that has gone silent. Writers go by keys, so their
// plans are made once, and never scan a table that happened to be small at the time.
const writerSetup = sessionSetup + `SET idle_in_transaction_session_timeout = '5s'; SET lock_timeout = '2500ms';
	SET plan_cache_mode = force_generic_plan; SET enable_seqscan = off;`

// OpenPostgres connects to the database at a URL. If that has no schema yet, it
// calls create, and makes the schema unless that fails.
func OpenPostgres(ctx context.Context, url string, create func() error) (*Postgres, error) {
	config, name, err := parsePostgres(url)
	if err != nil {
		return nil, err
	}
	db := &Postgres{name: name}
	if err := migratePostgres(ctx, config.ConnConfig, create); err != nil {
		return nil, fmt.Errorf("opening %s: %w", db, err)
	}
	if db.readers, err = newPool(ctx, config, Readers(), sessionSetup); err != nil {
		return nil, err
	}
	if db.writers, err = newPool(ctx, config, Writers(), writerSetup); err != nil {
		db.readers.Close()
		return nil, err
	}
	return db, nil
}

// parsePostgres also names the database, for messages.
func parsePostgres(url string) (*pgxpool.Config, string, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil { // pgx quotes the URL, and hides its password only if it can find it
		return nil, "", errors.New("the database URL cannot be used: it should look like postgres://USER@HOST:5432/DATABASE?sslmode=verify-full, and any files that it names must be readable")
	}
	conn := config.ConnConfig
	if conn.ConnectTimeout == 0 {
		conn.ConnectTimeout = Patience / 2 // for each host, so that a second one is reached in time
	}
	if conn.RuntimeParams["application_name"] == "" {
		conn.RuntimeParams["application_name"] = "tacit"
	}
	return config, fmt.Sprintf("the PostgreSQL database %q at %s:%d", conn.Database, conn.Host, conn.Port), nil
}

func newPool(ctx context.Context, config *pgxpool.Config, size int, setup string) (*pgxpool.Pool, error) {
	config = config.Copy()
	config.MaxConns = int32(size)
	config.AfterConnect = func(ctx context.Context, conn *pgx.Conn) error {
		ctx, cancel := context.WithTimeout(ctx, Patience)
		defer cancel()
		_, err := conn.Exec(ctx, setup)
		return err
	}
	return pgxpool.NewWithConfig(ctx, config)
}

// Advisory locks on a pair of numbers are apart from those on one. The first of the pair is "taci" in ASCII.
const lockMigrations = `SELECT pg_advisory_lock(1952539497, 0)`

const postgresHasTables = `SELECT to_regclass('keyring') IS NOT NULL`

// migratePostgres works on one connection, whose lock makes nodes that start together take turns.
func migratePostgres(ctx context.Context, config *pgx.ConnConfig, create func() error) error {
	db := stdlib.OpenDB(*config)
	defer db.Close()
	db.SetMaxOpenConns(1)
	if _, err := db.ExecContext(ctx, lockMigrations); err != nil {
		return err
	}
	var exists bool
	err := db.QueryRowContext(ctx, postgresHasTables).Scan(&exists)
	if err == nil && !exists {
		err = create()
	}
	if err != nil {
		return err
	}
	return migrate(ctx, db, goose.DialectPostgres, "postgres")
}

func (db *Postgres) String() string { return db.name }

// Concurrent is true.
func (*Postgres) Concurrent() bool { return true }

// Scrub does nothing: dead rows go when the server next vacuums.
func (*Postgres) Scrub(context.Context) error { return nil }

// Close waits for the connections in use.
func (db *Postgres) Close() error {
	db.readers.Close()
	db.writers.Close()
	return nil
}

var beginPostgres = map[Mode]string{
	Read: "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", Browse: "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY",
	Write: "BEGIN ISOLATION LEVEL READ COMMITTED",
}

// Begin takes a connection. Nothing is sent until the first Flush.
func (db *Postgres) Begin(ctx context.Context, mode Mode) (Tx, error) {
	pool := db.readers
	if mode == Write {
		pool = db.writers
	}
	conn, err := db.acquire(ctx, pool)
	if err != nil {
		return nil, err
	}
	tx := &postgresTx{db: db, conn: conn}
	if mode == Browse {
		tx.long = ctx
	}
	if begin := beginPostgres[mode]; begin != "" {
		tx.batch.Queue(begin)
	}
	return tx, nil
}

func (db *Postgres) acquire(caller context.Context, pool *pgxpool.Pool) (*pgxpool.Conn, error) {
	ctx, cancel := context.WithTimeout(caller, Patience)
	defer cancel()
	probe := db.down.Load()
	if probe {
		if !db.probing.TryLock() {
			return nil, unavailable(errors.New("the connection was lost"))
		}
		defer db.probing.Unlock()
	}
	conn, err := pool.Acquire(ctx)
	switch {
	case err == nil:
		if probe {
			db.down.Store(false) // the pools were emptied, so this connection is new
		}
		return conn, nil
	case caller.Err() != nil:
		return nil, caller.Err()
	case pool.Stat().AcquiredConns() < pool.Stat().MaxConns(): // or it is merely busy
		db.lost()
	}
	return nil, unavailable(err)
}

// lost drops every connection, since the others lead to the same server.
func (db *Postgres) lost() {
	db.readers.Reset()
	db.writers.Reset()
	db.down.Store(true)
}
