package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"time"
)

// ErrNotFound means that there is no such row.
var ErrNotFound = errors.New("not found")

// Tx is a transaction. It is good only inside the function that was given it.
type Tx struct {
	store    *Store
	conn     *sql.Conn
	prepared map[string]*sql.Stmt
	// touched is set by a write, and by an error, which may have ended the transaction.
	touched bool
	// tallied is what the transaction will add to the daily counts.
	tallied tallies
}

func (s *Store) connect(ctx context.Context, setup string) (*Tx, error) {
	conn, err := s.db.Conn(ctx)
	if err != nil {
		return nil, err
	}
	if _, err := conn.ExecContext(ctx, setup); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return &Tx{store: s, conn: conn, prepared: map[string]*sql.Stmt{}, tallied: tallies{}}, nil
}

func (tx *Tx) close() error {
	for _, statement := range tx.prepared {
		_ = statement.Close()
	}
	return tx.conn.Close()
}

func (tx *Tx) prepare(query string) (*sql.Stmt, error) {
	if statement, ok := tx.prepared[query]; ok {
		return statement, nil
	}
	statement, err := tx.conn.PrepareContext(context.Background(), query)
	if err == nil {
		tx.prepared[query] = statement
	}
	return statement, err
}

func (tx *Tx) failed(query string, err error) error {
	if err == nil {
		return nil
	}
	tx.touched = true
	return fmt.Errorf("database: %.40s: %w", query, err)
}

func (tx *Tx) exec(query string, args ...any) error {
	_, err := tx.count(query, args...)
	return err
}

// count runs a statement and returns how many rows it changed.
func (tx *Tx) count(query string, args ...any) (int64, error) {
	tx.touched = true
	statement, err := tx.prepare(query)
	if err != nil {
		return 0, tx.failed(query, err)
	}
	result, err := statement.Exec(args...)
	if err != nil {
		return 0, tx.failed(query, err)
	}
	return result.RowsAffected()
}

// insert runs an INSERT and reads the row's id.
func (tx *Tx) insert(id *int64, query string, args ...any) error {
	tx.touched = true
	return tx.get(query+` RETURNING id`, args, id)
}

// get scans one row into the destinations, or returns ErrNotFound.
func (tx *Tx) get(query string, args []any, into ...any) error {
	statement, err := tx.prepare(query)
	if err == nil {
		err = statement.QueryRow(args...).Scan(into...)
	}
	if errors.Is(err, sql.ErrNoRows) {
		return ErrNotFound
	}
	return tx.failed(query, err)
}

// list returns every row, each scanned into the destinations that columns gives for it.
func list[T any](tx *Tx, query string, args []any, columns func(*T) []any) ([]T, error) {
	statement, err := tx.prepare(query)
	if err != nil {
		return nil, tx.failed(query, err)
	}
	rows, err := statement.Query(args...)
	if err != nil {
		return nil, tx.failed(query, err)
	}
	defer rows.Close()
	var all []T
	for rows.Next() {
		var one T
		if err := rows.Scan(columns(&one)...); err != nil {
			return nil, tx.failed(query, err)
		}
		all = append(all, one)
	}
	return all, tx.failed(query, rows.Err())
}

// first returns the first row of a list, or ErrNotFound.
func first[T any](rows []T, err error) (row T, _ error) {
	if err != nil || len(rows) == 0 {
		return row, cmp.Or(err, ErrNotFound)
	}
	return rows[0], nil
}

// conditions builds a WHERE clause.
type conditions struct {
	all  []string
	args []any
}

func (c *conditions) add(applies bool, condition string, args ...any) {
	if applies {
		c.all, c.args = append(c.all, condition), append(c.args, args...)
	}
}

func (c *conditions) where() string { return `WHERE ` + strings.Join(c.all, " AND ") }

func oneColumn[T any](value *T) []any { return []any{value} }

// millis is a time as a column. NULL stands for the zero time.
func millis(t time.Time) any {
	if t.IsZero() {
		return nil
	}
	return t.UnixMilli()
}

// timeInto scans what millis wrote.
type timeInto struct{ t *time.Time }

func (into timeInto) Scan(column any) error {
	if ms, ok := column.(int64); ok {
		*into.t = time.UnixMilli(ms).UTC()
	}
	return nil
}

// text is a string as a column. NULL stands for "".
func text[S ~string](s S) any {
	if s == "" {
		return nil
	}
	return string(s)
}

// textInto scans what text wrote.
type textInto[S ~string] struct{ s *S }

func (into textInto[S]) Scan(column any) error {
	s, _ := column.(string)
	*into.s = S(s)
	return nil
}
