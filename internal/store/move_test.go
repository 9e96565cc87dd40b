package store

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tacit/tacit/internal/testbed/pgtest"
)

func TestAnInstallationMovesWhole(t *testing.T) {
	o, now := Options{Dir: t.TempDir(), URL: pgtest.URL(t)}, time.Now()
	move := func() error { return Move(t.Context(), o, func(string, int64) {}) }
	newCase := func(tx *Tx, tenant *Tenant) (*Case, error) {
		u, _ := tx.User(tenant, tenant.UserRef("u1"))
		c := &Case{Tenant: tenant, UserRef: u.Ref, Opened: now, Updated: now, Score: -1.5}
		if err := tx.SaveUser(u); err != nil {
			return nil, err
		}
		return c, tx.SaveCase(c)
	}
	file := open(t, o.Dir)
	var acme *Tenant
	var tables, columns []string
	must(t, file.Write(t.Context(), func(tx *Tx) (err error) {
		acme, _ = tx.ensureTenant("acme")
		_, _ = newCase(tx, acme)
		_, _ = newCase(tx, acme)
		_ = tx.exec(`DELETE FROM cases WHERE id = 2`)
		_ = tx.Audit(AuditEntry{At: now})
		const ours = ` FROM sqlite_schema s WHERE s.type = 'table' AND s.name NOT LIKE 'sqlite%' AND s.name NOT LIKE 'goose%'`
		tables, _ = list(tx, `SELECT name`+ours, nil, oneColumn[string])
		columns, err = list(tx, `SELECT t.name || ' ' || c.name FROM (SELECT name`+ours+`) t, pragma_table_info(t.name) c ORDER BY 1`, nil, oneColumn[string])
		return err
	}))
	before := dump(t, file, tables...)
	if err := move(); !strings.Contains(fmt.Sprint(err), "stop the service") {
		t.Fatalf("moving a database in use gave %v", err)
	}
	must(t, file.Close())
	must(t, move())

	if _, err := Open(t.Context(), Options{Dir: o.Dir, Create: true}); !strings.Contains(fmt.Sprint(err), "moved to PostgreSQL") {
		t.Errorf("opening the folder gave %v", err)
	}
	s, _ := node(t, o)
	if after := dump(t, s, tables...); after != before {
		t.Errorf("it was\n%s\nand is\n%s", before, after)
	}
	must(t, s.Write(t.Context(), func(tx *Tx) error {
		same, _ := list(tx, `SELECT (table_name || ' ' || column_name) COLLATE "C" FROM information_schema.columns
			WHERE table_schema = 'public' AND table_name NOT LIKE 'goose%' ORDER BY 1`, nil, oneColumn[string])
		if fmt.Sprint(same) != fmt.Sprint(columns) {
			t.Errorf("SQLite has %q, and PostgreSQL %q", columns, same)
		}
		c, err := newCase(tx, acme)
		if err == nil && c.ID != 3 {
			t.Errorf("the next case is %d", c.ID)
		}
		return err
	}))

	o.Dir = t.TempDir()
	must(t, open(t, o.Dir).Close())
	if err := move(); !strings.Contains(fmt.Sprint(err), "already holds") {
		t.Errorf("moving over an installation gave %v", err)
	}
}
