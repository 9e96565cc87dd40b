package database

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"
)

// Move copies a SQLite file, which nothing else may have open, into an empty PostgreSQL database:
// all of it or nothing. Both must have this release's schema. It tells copied of each table.
func Move(ctx context.Context, path string, to *Postgres, copied func(table string, rows int64)) error {
	source, err := sqliteSource(path, 0, "locking_mode(EXCLUSIVE)")
	if err != nil {
		return err
	}
	file, err := sql.Open("sqlite", source)
	if err != nil {
		return err
	}
	defer file.Close()
	from, err := file.BeginTx(ctx, nil)
	if errors.Is(classifySQLite(err), ErrUnavailable) {
		return fmt.Errorf("%s is in use; stop the service first: %w", path, err)
	} else if err != nil {
		return err
	}
	defer from.Rollback() //nolint:errcheck // it only reads
	return pgx.BeginFunc(ctx, to.readers, func(into pgx.Tx) error {
		if _, err := into.Exec(ctx, LockAll.SQL); err != nil {
			return err
		}
		var used bool
		if err := into.QueryRow(ctx, `SELECT EXISTS (SELECT 1 FROM keyring)`).Scan(&used); err != nil {
			return err
		}
		if used {
			return fmt.Errorf("%s already holds an installation", to)
		}
		return copyTables(ctx, from, into, copied)
	})
}

func copyTables(ctx context.Context, from *sql.Tx, into pgx.Tx, copied func(string, int64)) error {
	tables, err := from.QueryContext(ctx, `SELECT name FROM sqlite_schema
		WHERE type = 'table' AND name NOT LIKE 'sqlite%' AND name NOT LIKE 'goose%' ORDER BY name`)
	if err != nil {
		return err
	}
	defer tables.Close()
	for tables.Next() {
		var table string
		if err := tables.Scan(&table); err != nil {
			return err
		}
		rows, err := copyTable(ctx, from, into, table)
		if err != nil {
			return fmt.Errorf("copying %s: %w", table, err)
		}
		copied(table, rows)
	}
	return tables.Err()
}

func copyTable(ctx context.Context, from *sql.Tx, into pgx.Tx, table string) (int64, error) {
	rows, err := from.QueryContext(ctx, `SELECT * FROM `+table)
	if err != nil {
		return 0, err
	}
	defer rows.Close()
	columns, err := rows.Columns()
	if err != nil {
		return 0, err
	}
	values, destinations := make([]any, len(columns)), make([]any, len(columns))
	for i := range values {
		destinations[i] = &values[i]
	}
	count, err := into.CopyFrom(ctx, pgx.Identifier{table}, columns, pgx.CopyFromFunc(func() ([]any, error) {
		if !rows.Next() {
			return nil, rows.Err()
		}
		err := rows.Scan(destinations...)
		return postgresArgs(values), err
	}))
	if err == nil && slices.Contains(columns, "id") {
		err = continueIDs(ctx, from, into, table)
	}
	if err == nil {
		_, err = into.Exec(ctx, `ANALYZE `+table)
	}
	return count, err
}

// continueIDs has a table that numbers its rows go on from the highest number that it ever gave.
func continueIDs(ctx context.Context, from *sql.Tx, into pgx.Tx, table string) error {
	var sequence *string
	if err := into.QueryRow(ctx, `SELECT pg_get_serial_sequence($1, 'id')`, table).Scan(&sequence); err != nil || sequence == nil {
		return err
	}
	var last int64
	err := from.QueryRowContext(ctx, `SELECT COALESCE((SELECT seq FROM sqlite_sequence WHERE name = ?), max(id), 0) FROM `+table, table).Scan(&last)
	if err == nil {
		_, err = into.Exec(ctx, `SELECT setval($1::text, $2, false)`, *sequence, last+1)
	}
	return err
}
