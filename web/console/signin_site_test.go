package console_test

import (
	"html"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httputil"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/pquerna/otp"
	"github.com/pquerna/otp/totp"

	"github.com/tacit/tacit/internal/access"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/testbed"
)

const aPassword = "correct horse battery"

// gate is the console behind a proxy that serves it under /otp.
type gate struct {
	*testbed.Bed
	accounts *access.Service
	provider *testbed.Provider
	// public is the public URL, and home the console's.
	public, home string
}

func newGate(t testing.TB, sso bool) *gate {
	g := &gate{}
	g.Bed = testbed.New(t, func(b *testbed.Bed) {
		proxy := &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(testbed.Must(url.Parse(b.Bank.URL)))
			r.Out.Header["X-Forwarded-For"] = r.In.Header["X-Forwarded-For"]
		}}
		b.Options.PublicURL = b.Serve(http.StripPrefix("/otp", proxy).ServeHTTP)
		b.Options.PublicURL.Path = "/otp"
		if sso {
			g.provider = b.UseProvider()
			roles := &b.Options.Config.Defaults.SSORoles
			roles[store.Viewer], roles[store.Admin] = []string{"staff"}, []string{"fraud-leads"}
		}
	})
	g.public = g.Options.PublicURL.String()
	g.home, g.accounts = g.public+"/console", &access.Service{Store: g.Store, Now: g.Now}
	return g
}

func (g *gate) tenant(name string) (tenant *store.Tenant) {
	g.ok(g.Store.Read(g.T.Context(), func(tx *store.Tx) (err error) {
		tenant, err = tx.TenantNamed(name)
		return err
	}))
	return tenant
}

func (g *gate) ok(err error) {
	g.T.Helper()
	if err != nil {
		g.T.Fatal(err)
	}
}

// add makes an account at acme with aPassword, and returns its authenticator's secret.
func (g *gate) add(name string, role store.Role) string {
	handover := testbed.Must(g.accounts.Add(g.T.Context(), name, g.tenant("acme"), role, new(aPassword)))
	return testbed.Must(otp.NewKeyFromURL(handover.TOTP)).Secret()
}

// invite makes an account at acme, and returns its set-up link.
func (g *gate) invite(name string, role store.Role) string {
	return g.public + testbed.Must(g.accounts.Add(g.T.Context(), name, g.tenant("acme"), role, nil)).SetUpPath
}

func (g *gate) code(secret string) string {
	return testbed.Must(totp.GenerateCode(strings.Join(strings.Fields(secret), ""), g.Now()))
}

// guest keeps cookies, follows redirects, and remembers the last page.
type guest struct {
	*gate
	client   *http.Client
	header   http.Header
	status   int
	at, body string
}

func (g *gate) guest() *guest {
	return &guest{gate: g, client: &http.Client{Jar: testbed.Must(cookiejar.New(nil))}, header: http.Header{}}
}

func (u *guest) send(method, address string, form url.Values) *guest {
	if !strings.HasPrefix(address, "http") {
		address = u.home + address
	}
	request := testbed.Must(http.NewRequest(method, address, strings.NewReader(form.Encode())))
	request.Header = u.header.Clone()
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	reply, err := u.client.Do(request)
	u.ok(err)
	defer reply.Body.Close()
	u.status, u.at, u.body = reply.StatusCode, reply.Request.URL.String(), string(testbed.Must(io.ReadAll(reply.Body)))
	return u
}

func (u *guest) get(address string) *guest { return u.send(http.MethodGet, address, nil) }

// post sends the last page's hidden fields, and then name, value pairs.
func (u *guest) post(address string, fields ...string) *guest {
	form := url.Values{"csrf": {u.find(`name="csrf" value="(.*?)"`)}, "next": {u.find(`name="next" value="(.*?)"`)}}
	for i := 0; i < len(fields); i += 2 {
		form.Set(fields[i], fields[i+1])
	}
	return u.send(http.MethodPost, address, form)
}

func (u *guest) find(pattern string) string {
	if match := regexp.MustCompile(pattern).FindStringSubmatch(u.body); match != nil {
		return html.UnescapeString(match[1])
	}
	return ""
}

func (u *guest) signIn(name, password, code string) *guest {
	return u.get("/sign-in").post("/sign-in", "name", name, "password", password, "code", code)
}

// sees fails the test unless the last page has the status and each text.
func (u *guest) sees(status int, texts ...string) *guest {
	u.T.Helper()
	for _, text := range append(texts, "") {
		if u.status != status || !strings.Contains(u.body, text) {
			u.T.Fatalf("want %d with %q, got %d at %s:\n%s", status, text, u.status, u.at, u.body)
		}
	}
	return u
}

func (u *guest) isIn() *guest {
	u.T.Helper()
	return u.get("").sees(200, "Sign out")
}

func (u *guest) isOut() {
	u.T.Helper()
	if u.get("").at != u.home+"/sign-in" {
		u.T.Fatalf("still signed in, at %s", u.at)
	}
}

// twin returns another browser with a copy of this one's cookies.
func (u *guest) twin() *guest {
	twin, home := u.guest(), testbed.Must(url.Parse(u.home+"/"))
	twin.client.Jar.SetCookies(home, u.client.Jar.Cookies(home))
	return twin
}
