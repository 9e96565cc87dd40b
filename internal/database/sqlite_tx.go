package database

import (
	"context"
	"database/sql/driver"
	"errors"
	"io"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

// sqliteConn is a connection, which is a Tx while it is out of its pool. It calls the
// driver itself, since database/sql's locks and copies cost as much as a short statement.
type sqliteConn struct {
	conn     driver.Conn
	pool     chan *sqliteConn
	prepared map[string]sqliteStatement
	args     []driver.NamedValue
	begun    bool
	// version is SQLite's data_version when Undisturbed last asked.
	version any
}

type sqliteStatement interface {
	driver.Stmt
	driver.StmtExecContext
	driver.StmtQueryContext
}

func connectSQLite(path string, pool chan *sqliteConn, pragmas ...string) error {
	source, err := sqliteSource(path, Patience, pragmas...)
	if err != nil {
		return err
	}
	conn, err := (&sqlite.Driver{}).Open(source)
	if err == nil {
		pool <- &sqliteConn{conn: conn, pool: pool, prepared: map[string]sqliteStatement{}}
	}
	return err
}

func (c *sqliteConn) close() error {
	for _, statement := range c.prepared {
		_ = statement.Close()
	}
	return c.conn.Close()
}

// Queue runs the statement at once, as there is no round trip to save.
func (c *sqliteConn) Queue(s Statement) error { return classifySQLite(c.run(s)) }

func (c *sqliteConn) run(s Statement) error {
	statement, ok := c.prepared[s.SQL]
	if !ok {
		prepared, err := c.conn.Prepare(s.SQL)
		if err != nil {
			return err
		}
		statement = prepared.(sqliteStatement)
		c.prepared[s.SQL] = statement
	}
	c.args = c.args[:0]
	defer func() { clear(c.args) }()
	for i, arg := range s.Args {
		value, err := driver.DefaultParameterConverter.ConvertValue(arg)
		if err != nil {
			return err
		}
		c.args = append(c.args, driver.NamedValue{Ordinal: i + 1, Value: value})
	}
	if s.Row != nil {
		return query(statement, c.args, s.Row)
	}
	result, err := statement.ExecContext(context.Background(), c.args)
	if err == nil && s.Changed != nil {
		*s.Changed, err = result.RowsAffected()
	}
	return err
}

func query(statement sqliteStatement, args []driver.NamedValue, take func(Row)) error {
	rows, err := statement.QueryContext(context.Background(), args)
	if err != nil {
		return err
	}
	defer rows.Close()
	for {
		row := make(Row, len(rows.Columns()))
		if err := rows.Next(row); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		take(row)
	}
}

func (c *sqliteConn) Undisturbed() bool {
	before := c.version
	err := c.run(Statement{SQL: "PRAGMA data_version", Row: func(row Row) { c.version = row[0] }})
	return err == nil && c.version == before
}

func (*sqliteConn) Flush() error { return nil }

func (c *sqliteConn) Commit() error {
	err := c.Queue(Statement{SQL: "COMMIT"})
	c.begun = err != nil
	c.Rollback()
	return err
}

func (c *sqliteConn) Rollback() {
	if c.begun {
		_ = c.run(Statement{SQL: "ROLLBACK"}) // SQLite may have done so already
	}
	c.pool <- c
}

func classifySQLite(err error) error {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		switch failure.Code() & 0xff { // the primary result code
		case codes.SQLITE_BUSY, codes.SQLITE_LOCKED, codes.SQLITE_NOMEM, codes.SQLITE_READONLY,
			codes.SQLITE_IOERR, codes.SQLITE_FULL, codes.SQLITE_CANTOPEN, codes.SQLITE_PROTOCOL:
			return unavailable(err)
		}
	}
	return err
}
