package store

import (
	"bytes"
	"regexp"
	"strings"
	"sync"

	"github.com/tacit/tacit/internal/database"
)

// A login reads and writes a few rows whole, by their keys. A transaction caches those, so that
// they can be fetched for many logins at once, and writes only the columns that changed, once.
// A writer that has the database to itself keeps them from one transaction to the next.

// table describes a table whose rows are cached.
type table struct {
	index         int
	name          string
	keys, columns []string
	// The statements that read one row, read rows by a list of keys, and add a row.
	one, many, add string
	// updates holds the UPDATE for each set of columns, as a bit mask.
	updates sync.Map
	named   *regexp.Regexp
}

var cachedTables []*table

const mostCachedTables = 6

// cachedTable takes lists of names with commas between them.
func cachedTable(name, keys, columns string) *table {
	t := &table{index: len(cachedTables), name: name, keys: strings.Split(keys, ", "), columns: strings.Split(columns, ", ")}
	t.one = `SELECT ` + columns + ` FROM ` + name + t.where()
	t.many = `SELECT ` + columns + `, ` + keys + ` FROM ` + name + ` WHERE ` + keys + ` = ANY (?)`
	t.add = `INSERT INTO ` + name + ` (` + columns + `, ` + keys + `) VALUES (?` + strings.Repeat(", ?", len(t.keys)+len(t.columns)-1) + `)`
	t.named = regexp.MustCompile(`\b` + name + `\b`)
	cachedTables = append(cachedTables, t)
	return t
}

func (t *table) where() string { return ` WHERE ` + strings.Join(t.keys, " = ? AND ") + ` = ?` }

func (t *table) update(changed uint32) string {
	if statement, ok := t.updates.Load(changed); ok {
		return statement.(string)
	}
	var set []string
	for i, column := range t.columns {
		if changed>>i&1 == 1 {
			set = append(set, column+" = ?")
		}
	}
	statement := `UPDATE ` + t.name + ` SET ` + strings.Join(set, ", ") + t.where()
	t.updates.Store(changed, statement)
	return statement
}

// key is a row's key: a ref, some text, a number, or a number and some text.
type key struct {
	number int64
	text   string
	binary bool
}

func refKey(ref Ref) key { return key{text: string(ref), binary: true} }

// keyOf returns the key that is in one column.
func keyOf(value any) key {
	switch value := value.(type) {
	case []byte:
		return refKey(value)
	case int64:
		return key{number: value}
	default:
		return key{text: value.(string)}
	}
}

// appendTo adds the key's columns to some arguments. No key's number is 0.
func (k key) appendTo(args []any) []any {
	if k.number != 0 {
		args = append(args, k.number)
	}
	switch {
	case k.binary:
		return append(args, []byte(k.text))
	case k.text != "" || k.number == 0:
		return append(args, k.text)
	}
	return args
}

// cachedRow is a row as the database has it, and as the transaction does. Either is nil if there is none.
type cachedRow struct {
	key             key
	stored, current database.Row
	dirty           bool
}

type rowCache [mostCachedTables]struct {
	rows map[key]*cachedRow
	// dirty is in the order of first change.
	dirty []*cachedRow
}

// keptRows bounds what a table's cache takes on to the next transaction. It spans some
// seconds of a busy node's logins, so that a check finds what its start wrote.
const keptRows = 2048

// trimmed returns what is worth keeping. A profile is large, and not read again soon.
func (c *rowCache) trimmed() rowCache {
	for i := range c {
		if len(c[i].rows) > keptRows || i == profileRows.index {
			clear(c[i].rows)
		}
	}
	return *c
}

// remember notes how the database has a row.
func (c *rowCache) remember(t *table, k key, row database.Row) *cachedRow {
	if c[t.index].rows == nil {
		c[t.index].rows = map[key]*cachedRow{}
	}
	cached := &cachedRow{key: k, stored: row, current: row}
	c[t.index].rows[k] = cached
	return cached
}

func (tx *Tx) cached(t *table, k key) (*cachedRow, error) {
	if cached, ok := tx.rows[t.index].rows[k]; ok {
		return cached, nil
	}
	if k.binary {
		if err := tx.holds(k.text); err != nil {
			return nil, err
		}
	}
	var found database.Row
	_ = tx.queue(database.Statement{SQL: t.one, Args: k.appendTo(nil), Row: func(row database.Row) { found = row }})
	if err := tx.wait(); err != nil {
		return nil, err
	}
	return tx.rows.remember(t, k, found), nil
}

// row returns a row, which must not be changed, or nil if there is none.
func (tx *Tx) row(t *table, k key) (database.Row, error) {
	cached, err := tx.cached(t, k)
	if err != nil {
		return nil, err
	}
	return cached.current, nil
}

// load scans a row into the destinations, and leaves them alone if there is none.
func (tx *Tx) load(t *table, k key, into ...any) error {
	row, err := tx.row(t, k)
	if row != nil {
		scan(row, into...)
	}
	return err
}

// put adds or replaces a row.
func (tx *Tx) put(t *table, k key, row database.Row) error {
	cached, err := tx.cached(t, k)
	if err != nil {
		return err
	}
	if cached.current, tx.touched = row, true; !cached.dirty {
		cached.dirty, tx.rows[t.index].dirty = true, append(tx.rows[t.index].dirty, cached)
	}
	return nil
}

// prefetch queues the reading of many rows, in SQL that only a concurrent database takes.
func prefetch[K int64 | string | []byte](tx *Tx, t *table, keys []K) {
	if len(keys) == 0 {
		return
	}
	for _, k := range keys {
		tx.rows.remember(t, keyOf(k), nil)
	}
	_ = tx.queue(database.Statement{SQL: t.many, Args: []any{keys}, Row: func(row database.Row) {
		tx.rows.remember(t, keyOf(row[len(t.columns)]), row[:len(t.columns)])
	}})
}

var tablesNamed sync.Map // a statement to the cached tables that it names

// settleFor makes way for a statement that goes round the cache.
func (tx *Tx) settleFor(statement string, writes bool) error {
	named, ok := tablesNamed.Load(statement)
	if !ok {
		var tables []*table
		for _, t := range cachedTables {
			if t.named.MatchString(statement) {
				tables = append(tables, t)
			}
		}
		named, _ = tablesNamed.LoadOrStore(statement, tables)
	}
	for _, t := range named.([]*table) {
		if tx.writeBack(t); writes {
			tx.rows[t.index].rows = nil
		}
	}
	return tx.broken
}

// writeBack queues a table's changes.
func (tx *Tx) writeBack(t *table) {
	for _, row := range tx.rows[t.index].dirty {
		args, changed := make([]any, 0, len(t.columns)+len(t.keys)), uint32(0)
		for i, value := range row.current {
			if row.stored == nil || !sameValue(value, row.stored[i]) {
				args, changed = append(args, value), changed|1<<i
			}
		}
		if row.stored == nil {
			_ = tx.queue(database.Statement{SQL: t.add, Args: row.key.appendTo(args)})
		} else if changed != 0 {
			_ = tx.queue(database.Statement{SQL: t.update(changed), Args: row.key.appendTo(args)})
		}
		row.stored, row.dirty = row.current, false
	}
	tx.rows[t.index].dirty = nil
}

func sameValue(a, b any) bool {
	first, isBytes := a.([]byte)
	second, alsoBytes := b.([]byte)
	if isBytes || alsoBytes {
		return isBytes == alsoBytes && bytes.Equal(first, second)
	}
	return a == b
}
