package database

import (
	"context"
	"database/sql"
	"fmt"
	"io/fs"
	"os"
	"path"

	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"

	"github.com/tacit/tacit/migrations"
)

// Inspection is a database as it was found: neither made nor migrated.
type Inspection struct {
	*sql.DB
	name string
	// Schema is the database's version, or 0 if it has none of Tacit's tables. Known is this release's.
	Schema, Known int64
}

func (i *Inspection) String() string { return i.name }

// InspectSQLite opens a file. One that a service may use is opened as for writing,
// so that SQLite clears its log away afterwards. Any other may be on a read-only disk.
func InspectSQLite(ctx context.Context, path string, live bool) (*Inspection, error) {
	if _, err := os.Stat(path); os.IsNotExist(err) {
		return nil, fmt.Errorf("%w at %s", ErrAbsent, path)
	} else if err != nil {
		return nil, err
	}
	uri, err := sqliteURI(path)
	if err != nil {
		return nil, err
	}
	mode := "ro"
	if live {
		mode = "rw"
	}
	db, err := sql.Open("sqlite", uri+"?_pragma=busy_timeout(10000)&mode="+mode)
	if err != nil {
		return nil, err
	}
	return inspect(ctx, db, path, "sqlite", `SELECT count(*) > 0 FROM sqlite_schema WHERE name = 'keyring'`)
}

// InspectPostgres connects to the database at a URL.
func InspectPostgres(ctx context.Context, url string) (*Inspection, error) {
	config, name, err := parsePostgres(url)
	if err != nil {
		return nil, err
	}
	return inspect(ctx, stdlib.OpenDB(*config.ConnConfig), name, "postgres", postgresHasTables)
}

// inspect reads the version itself, since goose would make its table.
func inspect(ctx context.Context, db *sql.DB, name, folder, hasTables string) (*Inspection, error) {
	db.SetMaxOpenConns(1)
	i := &Inspection{DB: db, name: name}
	files, err := fs.Glob(migrations.Files, folder+"/*.sql")
	if err == nil {
		i.Known, err = goose.NumericComponent(path.Base(files[len(files)-1]))
	}
	var made bool
	if err == nil {
		err = db.QueryRowContext(ctx, hasTables).Scan(&made)
	}
	if err == nil && made {
		err = db.QueryRowContext(ctx, `SELECT max(version_id) FROM `+goose.DefaultTablename).Scan(&i.Schema)
	}
	if err == nil && i.Schema > i.Known {
		err = NewerError{i.Schema, i.Known}
	}
	if err != nil {
		_ = db.Close()
		return nil, fmt.Errorf("opening %s: %w", name, err)
	}
	return i, nil
}

// CheckIntegrity reads the whole of a SQLite file.
func (i *Inspection) CheckIntegrity(ctx context.Context) error {
	var verdict string
	if err := i.QueryRowContext(ctx, `PRAGMA integrity_check(1)`).Scan(&verdict); err != nil {
		return fmt.Errorf("checking %s: %w", i, err)
	}
	if verdict != "ok" {
		return fmt.Errorf("%s is damaged: %s", i, verdict)
	}
	return nil
}

// Snapshot writes one moment of a SQLite database to a new, private file. It holds up no writer, and copies no deleted row.
func (i *Inspection) Snapshot(ctx context.Context, path string) error {
	if err := createPrivate(path); err != nil {
		return err
	}
	uri, err := sqliteURI(path)
	if err == nil {
		_, err = i.ExecContext(ctx, `VACUUM INTO ?`, uri)
	}
	return err
}
