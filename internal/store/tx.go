package store

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/tacit/tacit/internal/database"
)

// ErrNotFound means that there is no such row.
var ErrNotFound = errors.New("not found")

// Tx is a transaction. It is good only inside the function that was given it.
type Tx struct {
	store *Store
	conn  database.Tx
	rows  rowCache
	locks locks
	// touched is set by a write.
	touched bool
	// broken is the error after which the transaction cannot go on.
	broken error
	// tallied is what the transaction will add to the daily counts.
	tallied tallies
}

// queue hands a statement to the database, which may run it later.
func (tx *Tx) queue(s database.Statement) error {
	if tx.broken == nil {
		if err := tx.conn.Queue(s); err != nil {
			tx.broken = fmt.Errorf("database: %.40s: %w", s.SQL, err)
		}
	}
	return tx.broken
}

// wait returns once every statement that was queued has run.
func (tx *Tx) wait() error {
	if tx.broken == nil {
		if err := tx.conn.Flush(); err != nil {
			tx.broken = fmt.Errorf("database: %w", err)
		}
	}
	return tx.broken
}

// send queues a statement, once the database has every cached change that it could see.
func (tx *Tx) send(s database.Statement) error {
	writes := !strings.HasPrefix(s.SQL, "SELECT")
	tx.touched = tx.touched || writes
	return cmp.Or(tx.settleFor(s.SQL, writes), tx.queue(s))
}

// exec runs a statement, by the end of the transaction.
func (tx *Tx) exec(query string, args ...any) error {
	return tx.send(database.Statement{SQL: query, Args: args})
}

// count runs a statement and returns how many rows it changed.
func (tx *Tx) count(query string, args ...any) (int64, error) {
	var changed int64
	err := cmp.Or(tx.send(database.Statement{SQL: query, Args: args, Changed: &changed}), tx.wait())
	return changed, err
}

// insert runs an INSERT and reads the row's id.
func (tx *Tx) insert(id *int64, query string, args ...any) error {
	return tx.get(query+` RETURNING id`, args, id)
}

// each passes every row of a query to take, which must not use the transaction.
func (tx *Tx) each(query string, args []any, take func(database.Row)) error {
	return cmp.Or(tx.send(database.Statement{SQL: query, Args: args, Row: take}), tx.wait())
}

// get scans one row into the destinations, or returns ErrNotFound.
func (tx *Tx) get(query string, args []any, into ...any) error {
	missing := ErrNotFound
	err := tx.each(query, args, func(row database.Row) {
		scan(row, into...)
		missing = nil
	})
	return cmp.Or(err, missing)
}

// list returns every row, each scanned into the destinations that columns gives for it.
func list[T any](tx *Tx, query string, args []any, columns func(*T) []any) ([]T, error) {
	var all []T
	if err := tx.each(query, args, func(row database.Row) {
		var one T
		scan(row, columns(&one)...)
		all = append(all, one)
	}); err != nil {
		return nil, err
	}
	return all, nil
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
