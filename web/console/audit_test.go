package console_test

import (
	"database/sql"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/testbed"
)

// logViews logs views of one login at acme by the first analyst, and returns the login's id.
func (g *gate) logViews(count int) string {
	entry := store.AuditEntry{At: g.Now(), Tenant: g.tenant("acme").ID, Analyst: 1, Action: "view login", Subject: store.NewVerificationID(g.Now())}
	g.ok(g.Store.Write(g.T.Context(), func(tx *store.Tx) (err error) {
		for i := 0; i < count && err == nil; i++ {
			err = tx.Audit(entry)
		}
		return err
	}))
	return entry.Subject
}

func TestTheAuditPageFiltersOneTenantsEntries(t *testing.T) {
	g := newGate(t, false)
	g.NewKey("other", false)
	secret := g.add("dana", store.Admin)
	login := g.logViews(130)
	g.Wait(24 * time.Hour)
	g.logViews(2)
	u := g.guest().signIn("dana", aPassword, g.code(secret))
	for query, want := range map[string]int{
		"text=VIEW+login": 100, "from=2027-01-05": 2, "to=2027-01-03": 0, "from=2027-01-05&to=2027-01-05&analyst=1": 2, "analyst=2": 0, "text=%25": 0,
	} {
		if got := strings.Count(u.get("/audit?"+query).sees(200).body, ">view login<"); got != want {
			t.Errorf("%s shows %d views, want %d", query, got, want)
		}
	}
	u.get("/audit?text="+login).sees(200, `href="/otp/console/logins/`+login+`"`, "<bdi>dana</bdi>")
	if u.get(strings.TrimPrefix(u.find(`rel="next" href="(.*?)"`), "/otp/console")); strings.Count(u.body, ">view login<") != 30 {
		t.Errorf("the second page is %s", u.body)
	}
	u.get("/audit?from=2027-01-06&to=2027-01-05").sees(422, "must not be later", `value="2027-01-06"`)
	u.get("/audit?from=yesterday").sees(422, "must be a date")
	if body := g.Analyst("kim", "other", store.Admin).Get("/audit").Is(200).Body; strings.Contains(string(body), "dana") {
		t.Error("another tenant sees acme's log")
	}
}

func TestTheAuditLogRefusesChangesAndShowsThoseForcedOnIt(t *testing.T) {
	g := newGate(t, false)
	if g.URL != "" {
		t.Skip("it edits the SQLite file")
	}
	g.logViews(1500) // more than one batch of the check
	head := testbed.Must(g.Store.VerifyAudit(t.Context(), store.AuditHead{}))
	head = testbed.Must(store.ParseAuditHead(head.String()))
	db := testbed.Must(sql.Open("sqlite", filepath.Join(g.Dir, store.DatabaseFile)))
	defer db.Close()
	for _, change := range []string{`UPDATE audit SET action = ''`, `DELETE FROM audit`, `REPLACE INTO audit SELECT * FROM audit WHERE seq = 3`} {
		if _, err := db.Exec(change); !strings.Contains(fmt.Sprint(err), "append-only") {
			t.Errorf("%s gave %v", change, err)
		}
	}
	testbed.Must(db.Exec(`DROP TRIGGER audit_no_update; DROP TRIGGER audit_no_delete`))
	verifies := func(want string) {
		t.Helper()
		if _, err := g.Store.VerifyAudit(t.Context(), head); !strings.HasPrefix(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	g.logViews(1)
	verifies("<nil>")
	testbed.Must(db.Exec(`DELETE FROM audit WHERE seq > 1490`))
	verifies("entry 1491 is missing")
	g.logViews(20)
	verifies("entry 1500 is not the earlier head")
	testbed.Must(db.Exec(`DELETE FROM audit WHERE seq = 1001`))
	verifies("entry 1001 is missing")
	testbed.Must(db.Exec(`UPDATE audit SET analyst_id = 2 WHERE seq = 7`))
	verifies("entry 7 is not as it was written")
}
