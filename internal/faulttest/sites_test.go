package faulttest

import (
	"context"
	"crypto/rand"
	"database/sql"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/testbed"
	"github.com/tacit/tacit/internal/testbed/pgtest"
	"github.com/tacit/tacit/internal/vault"
)

// site is a database, and the ways to break it and to look inside it.
type site struct {
	options store.Options
	nodes   int
	flags   []string
	outages map[string]func() (mend func())
	// read passes on all that is stored, in pieces, each with the name of its place.
	read func(take func(place string, data []byte))
}

func (s *site) open() *store.Store { return testbed.Must(store.Open(context.Background(), s.options)) }

func onSQLite(t *testing.T) *site {
	dir := t.TempDir()
	file := filepath.Join(dir, store.DatabaseFile)
	return &site{
		options: store.Options{Dir: dir, Create: true}, nodes: 1, flags: []string{"--data", dir},
		outages: map[string]func() func(){"write lock held": func() func() {
			db := testbed.Must(sql.Open("sqlite", "file:"+file+"?_txlock=immediate&_pragma=busy_timeout(90000)"))
			tx := testbed.Must(db.Begin())
			return func() { _, _ = tx.Rollback(), db.Close() }
		}},
		read: func(take func(string, []byte)) {
			for _, path := range testbed.Must(filepath.Glob(file + "*")) {
				take("the files", testbed.Must(os.ReadFile(path)))
			}
		},
	}
}

func onPostgres(t *testing.T) *site {
	dir, direct := t.TempDir(), pgtest.URL(t)
	testbed.Must(vault.CreateKey(filepath.Join(dir, store.MasterKeyFile)))
	address := testbed.Must(url.Parse(direct))
	p := newProxy(t, address.Host)
	address.Host = p.Addr().String()

	ctx := context.Background()
	conn := testbed.Must(pgx.Connect(ctx, direct))
	t.Cleanup(func() { _ = conn.Close(ctx) })
	texts := func(query string, args ...any) []string {
		return testbed.Must(pgx.CollectRows(testbed.Must(conn.Query(ctx, query, args...)), pgx.RowTo[string]))
	}
	// A temporary slot keeps checkpoints from recycling the run's log.
	firstSegment := texts(`SELECT pg_walfile_name(lsn) FROM pg_create_physical_replication_slot($1, true, true)`, strings.ToLower(rand.Text()))[0]
	return &site{
		options: store.Options{Dir: dir, URL: direct, Create: true}, nodes: 3, flags: []string{"--data", dir, "--database-url", address.String()},
		outages: map[string]func() func(){
			"connections reset": func() func() { return p.cut(resetting) },
			"packets dropped":   func() func() { return p.cut(silent) },
		},
		read: func(take func(string, []byte)) {
			pass := func(place, query string, args ...any) {
				rows := testbed.Must(conn.Query(ctx, query, args...))
				for rows.Next() {
					for _, value := range rows.RawValues() {
						take(place, value)
					}
				}
				if err := rows.Err(); err != nil {
					t.Fatal(err)
				}
			}
			for _, table := range texts(`SELECT quote_ident(tablename) FROM pg_tables WHERE schemaname = 'public'`) {
				pass("the rows", `SELECT * FROM `+table)
			}
			testbed.Must(conn.Exec(ctx, `CHECKPOINT`))
			pass("the relation files", `SELECT pg_read_binary_file(dir || file, 0, 1000000000, true)
				FROM (SELECT 'base/' || oid || '/' AS dir FROM pg_database WHERE datname = current_database()) d, pg_ls_dir(dir) file`)
			pass("the write-ahead log", `SELECT pg_read_binary_file('pg_wal/' || name) FROM pg_ls_waldir()
				WHERE name BETWEEN $1 AND pg_walfile_name(pg_current_wal_lsn())`, firstSegment)
		},
	}
}
