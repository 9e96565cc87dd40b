package testbed

import (
	"net/http"
	"net/url"

	"github.com/tacit/tacit/internal/access"
	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/web/console"
)

// Analyst is someone signed in to the console.
type Analyst struct {
	*access.Session
	// Token is the value of the session's cookie.
	Token string
	bed   *Bed
}

// Analyst gives someone a role in a tenant that exists, and signs them in.
func (b *Bed) Analyst(name, tenant string, role store.Role) *Analyst {
	b.T.Helper()
	var (
		who store.Analyst
		in  *store.Tenant
	)
	if err := b.Store.Write(b.T.Context(), func(tx *store.Tx) (err error) {
		if in, err = tx.TenantNamed(tenant); err == nil {
			who, err = tx.Grant(name, in, role)
		}
		return err
	}); err != nil {
		b.T.Fatal(err)
	}
	settings := config.Default()
	settings.Console.Idle = settings.Console.Life // a test may move the clock between two pages
	service := &access.Service{Store: b.Store, Now: b.Now, Config: settings}
	token := Must(service.Open(b.T.Context(), who, in))
	return &Analyst{Must(service.Session(b.T.Context(), token)), token, b}
}

// Get loads a page under /console, and follows redirects.
func (a *Analyst) Get(path string) Reply {
	a.bed.T.Helper()
	return a.bed.Request("", http.MethodGet, console.Path+path, nil, "Cookie", console.CookiesOf(a.bed.Store).Session+"="+a.Token)
}

// Post sends a form under /console with the session's CSRF token, unless the form has one. Fields come as name, value pairs.
func (a *Analyst) Post(path string, fields ...string) Reply {
	a.bed.T.Helper()
	form := url.Values{}
	for i := 0; i < len(fields); i += 2 {
		form.Add(fields[i], fields[i+1])
	}
	if !form.Has("csrf") {
		form.Set("csrf", a.CSRF)
	}
	return a.bed.Request("", http.MethodPost, console.Path+path, form.Encode(),
		"Cookie", console.CookiesOf(a.bed.Store).Session+"="+a.Token, "Content-Type", "application/x-www-form-urlencoded")
}
