package console_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/tacit/tacit/api/wire"
	"github.com/tacit/tacit/internal/access"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/testbed"
	"github.com/tacit/tacit/web/console"
)

// BenchmarkConsole times every route over loopback. Signing in includes the page that follows.
func BenchmarkConsole(b *testing.B) {
	testbed.TimeCalls(b, func(t testing.TB, size testbed.Size) testbed.Calls { return newTimed(t, size).Calls })
}

func TestTheBenchmarkHasEveryRoute(t *testing.T) {
	b := newTimed(t, testbed.Sizes()["small"])
	b.Cover(t, map[string]http.Handler{console.Path: console.New(b.Service, b.Options)})
}

// timed is a table of calls, among as many other logins as its customer has made.
type timed struct {
	*gate
	testbed.Calls
	size     testbed.Size
	c        *testbed.Customer
	analysts int
}

func newTimed(t testing.TB, size testbed.Size) *timed {
	b := &timed{gate: newGate(t, true), Calls: testbed.Calls{}, size: size}
	b.Bank.Client = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	b.c = b.Practised(size.Past)
	crowd(b.Bed, b.stepUp(b.c).ID, size.Past)
	b.addPages()
	b.addSignIn()
	return b
}

// stepUp logs in on a new phone.
func (b *timed) stepUp(c *testbed.Customer) (v *store.Verification) {
	b.Wait(time.Hour)
	c.Phone = b.World.Phone()
	id := c.Login(b.size.Stretch(c.AtHome()), wire.StatusStepUp).ID
	b.ok(b.Store.Read(b.T.Context(), func(tx *store.Tx) (err error) {
		v, err = tx.Verification(id)
		return err
	}))
	return v
}

// seen is a login's case as a form names it.
func (b *timed) seen(v *store.Verification) (field string) {
	b.ok(b.Store.Read(b.T.Context(), func(tx *store.Tx) error {
		field = fmt.Sprint(v.CaseID, ".", testbed.Must(tx.Case(v.Tenant, v.CaseID)).Version)
		return nil
	}))
	return field
}

// route times a page or a form. The id takes the place of {id}.
func (b *timed) route(route string, prepare func() (id string, fields []string)) {
	method, pattern, _ := strings.Cut(route, " ")
	b.Calls[method+" "+console.Path+pattern] = func() func() {
		id, fields := prepare()
		a, path := b.Analyst("first", "acme", store.Admin), strings.Replace(pattern, "{id}", id, 1)
		if method == http.MethodGet {
			return func() { b.served(route, a.Get(path)) }
		}
		return func() { b.served(route, a.Post(path, fields...)) }
	}
}

// served wants a page, or a redirect that does not ask the analyst to sign in.
func (b *timed) served(route string, r testbed.Reply) {
	if r.Status != http.StatusSeeOther || strings.Contains(r.Header.Get("Location"), "/sign-in") && route != "POST /sign-out" {
		r.Is(http.StatusOK)
	}
}

func (b *timed) addPages() {
	with := func(id string, fields ...string) func() (string, []string) {
		return func() (string, []string) { return id, fields }
	}
	for _, route := range []string{"GET ", "GET /audit", "GET /overview", "GET /what-if", "POST /export", "POST /sign-out"} {
		b.route(route, with(""))
	}
	v := b.stepUp(b.c)
	b.route("POST /search", with("", "text", b.c.Start.UserID))
	b.NewKey("other", false)
	b.route("POST /tenant", with("", "tenant", fmt.Sprint(b.Analyst("first", "other", store.Viewer).Tenant.ID)))
	b.route("GET /cases/{id}", with(fmt.Sprint(v.CaseID)))
	b.route("GET /logins/{id}", with(v.ID))
	b.route("POST /logins/{id}/reveal", with(v.ID))
	b.route("POST /logins/{id}/unlock", with(v.ID))
	b.route("POST /logins/{id}/assign", func() (string, []string) { return v.ID, []string{"case", b.seen(v), "assignee", "me"} })
	b.route("POST /cases", func() (string, []string) {
		return "", []string{"case", b.seen(v), "action", "assign", "assignee", "me"}
	})
	other := b.Veteran(b.size.Past)
	b.route("POST /logins/{id}/revoke", with(b.stepUp(other).ID, "confirm", "yes", "device", other.Enrolled().Devices[0].ID))
	b.route("POST /logins/{id}/verdict", func() (string, []string) {
		v := b.stepUp(other)
		return v.ID, []string{"case", b.seen(v), "verdict", "genuine", "reason", "The evidence alone"}
	})
	b.route("POST /logins/{id}/reset", func() (string, []string) { return b.stepUp(b.Veteran(b.size.Past)).ID, []string{"confirm", "yes"} })
}

func (b *timed) addSignIn() {
	// add gives each call a new browser and a new analyst's name.
	add := func(method, pattern string, prepare func(u *guest, name string) func() *guest) {
		b.Calls[method+" "+console.Path+pattern] = func() func() {
			b.analysts++
			call := prepare(b.guest(), fmt.Sprint("analyst", b.analysts))
			return func() { call().sees(200) }
		}
	}
	get := func(pattern string, address func(u *guest, name string) string) {
		add(http.MethodGet, pattern, func(u *guest, name string) func() *guest {
			to := address(u, name)
			return func() *guest { return u.get(to) }
		})
	}
	get("/static/{name}", func(*guest, string) string { return "/static/console.css" })
	get("/sign-in", func(*guest, string) string { return "/sign-in" })
	get("/sign-in/sso", func(*guest, string) string { return "/sign-in/sso" })
	get("/sign-in/sso/callback", func(u *guest, name string) string {
		return u.visitProvider(map[string]any{"sub": name, "groups": "staff"})
	})
	get(access.SetUpPath+"{token}", func(_ *guest, name string) string { return b.invite(name, store.Viewer) })
	get(access.DemoPath+"{token}", func(_ *guest, name string) string {
		a := b.Analyst(name, "acme", store.Viewer)
		return b.public + testbed.Must(b.accounts.SignInLink(b.T.Context(), a.Analyst, a.Tenant, time.Hour))
	})
	add(http.MethodPost, "/sign-in", func(u *guest, name string) func() *guest {
		code := b.code(b.add(name, store.Viewer))
		u.get("/sign-in")
		return func() *guest { return u.post("/sign-in", "name", name, "password", aPassword, "code", code) }
	})
	add(http.MethodPost, access.SetUpPath+"{token}", func(u *guest, name string) func() *guest {
		link := b.invite(name, store.Viewer)
		code := b.code(u.get(link).find(`secret=([A-Z2-7]+)`))
		return func() *guest { return u.post(link, "password", aPassword, "again", aPassword, "code", code) }
	})
}
