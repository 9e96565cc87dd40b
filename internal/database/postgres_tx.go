package database

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

// postgresTx sends what has been queued as one pipeline.
type postgresTx struct {
	db    *Postgres
	conn  *pgxpool.Conn
	batch pgx.Batch
	// long is the context of a transaction that has no other limit on its time.
	long context.Context
}

func (tx *postgresTx) Queue(s Statement) error {
	queued := tx.batch.Queue(numbered(s.SQL), postgresArgs(s.Args)...)
	switch {
	case s.Row != nil:
		queued.Query(func(rows pgx.Rows) error { return readRows(rows, s.Row) })
	case s.Changed != nil:
		queued.Exec(func(tag pgconn.CommandTag) error {
			*s.Changed = tag.RowsAffected()
			return nil
		})
	}
	return nil
}

func readRows(rows pgx.Rows, take func(Row)) error {
	for rows.Next() {
		values, err := rows.Values()
		if err != nil {
			return err
		}
		row := make(Row, len(values))
		for i, value := range values {
			if small, ok := value.(int32); ok {
				value = int64(small)
			}
			row[i] = value
		}
		take(row)
	}
	return rows.Err()
}

var numberedStatements sync.Map

// numbered spells a statement's placeholders as $1, $2 and so on.
func numbered(statement string) string {
	if done, ok := numberedStatements.Load(statement); ok {
		return done.(string)
	}
	parts := strings.Split(statement, "?")
	for i := 1; i < len(parts); i++ {
		parts[i] = "$" + strconv.Itoa(i) + parts[i]
	}
	done := strings.Join(parts, "")
	numberedStatements.Store(statement, done)
	return done
}

// validText replaces each NUL and broken character, which a search or an unknown id may have, and PostgreSQL refuses.
func validText(text string) string {
	return strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", "\uFFFD"), "\uFFFD")
}

// postgresArgs fits arguments to the columns.
func postgresArgs(args []any) []any {
	args = slices.Clone(args)
	for i, arg := range args {
		switch arg := arg.(type) {
		case string:
			args[i] = validText(arg)
		case []string:
			texts := make([]string, len(arg))
			for j, text := range arg {
				texts[j] = validText(text)
			}
			args[i] = texts
		case bool:
			args[i] = map[bool]int64{true: 1}[arg]
		}
	}
	return args
}

func (*postgresTx) Undisturbed() bool { return false }

func (tx *postgresTx) Flush() error {
	if tx.batch.Len() == 0 {
		return nil
	}
	ctx := tx.long
	if ctx == nil {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(context.Background(), Patience)
		defer cancel()
	}
	err := tx.conn.SendBatch(ctx, &tx.batch).Close()
	tx.batch = pgx.Batch{}
	if err != nil && tx.long != nil && tx.long.Err() != nil {
		return tx.long.Err()
	}
	return tx.classify(err)
}

// Codes and classes of SQLSTATE, from appendix A of PostgreSQL's manual.
const (
	readOnly         = "25006" // the server has become a standby
	lockNotAvailable = "55P03"
)

// passingClasses are transaction rollback, insufficient resources, operator intervention and system error.
var passingClasses = []string{"40", "53", "57", "58"}

func (tx *postgresTx) classify(err error) error {
	if err == nil {
		return nil
	}
	failure, _ := errors.AsType[*pgconn.PgError](err)
	switch {
	case tx.conn.Conn().IsClosed(), failure != nil && failure.Code == readOnly:
		tx.db.lost()
	case failure == nil || failure.Code != lockNotAvailable && !slices.Contains(passingClasses, failure.Code[:2]):
		return err
	}
	return unavailable(err)
}

func (tx *postgresTx) Commit() error {
	defer tx.Rollback()
	tx.batch.Queue("COMMIT")
	return tx.Flush()
}

func (tx *postgresTx) Rollback() {
	defer tx.conn.Release() // which closes a connection that is still in a transaction
	tx.batch, tx.long = pgx.Batch{}, nil
	if conn := tx.conn.Conn(); !conn.IsClosed() && conn.PgConn().TxStatus() != 'I' {
		tx.batch.Queue("ROLLBACK")
		_ = tx.Flush()
	}
	if tx.conn.Conn().IsClosed() {
		// pgx takes 15 seconds to part from a silent server, and the pool would keep its place empty meanwhile.
		tx.conn.Hijack()
	}
}
