package console

import (
	"fmt"
	"net/http"
	"time"

	"github.com/tacit/tacit/internal/store"
)

// Cookies names a console's cookies.
type Cookies struct {
	// Session holds a session's token.
	Session string
	// browser ties the forms that come before a session to the browser that loaded them.
	browser string
	// ticket holds a single sign-on that is under way.
	ticket string
}

// CookiesOf gives each installation its own names, since a browser shares
// cookies among a host's ports (RFC 6265, section 8.5).
func CookiesOf(db *store.Store) Cookies {
	sum := db.Keys().Root.Derive("cookie names", "")
	named := func(kind string) string { return fmt.Sprintf("tacit_%s_%x", kind, sum[:4]) }
	return Cookies{Session: named("console"), browser: named("browser"), ticket: named("sso")}
}

func (v *visit) cookie(name string) string {
	if cookie, err := v.r.Cookie(name); err == nil {
		return cookie.Value
	}
	return ""
}

// setCookie deletes the cookie if the value is "". With no life it lasts until the browser closes.
func (v *visit) setCookie(name, value string, life time.Duration) {
	if value == "" {
		life = -time.Second
	}
	http.SetCookie(v.w, &http.Cookie{
		Name: name, Value: value, Path: v.public.EscapedPath() + Path, MaxAge: int(life.Seconds()), HttpOnly: true, Secure: v.public.Scheme == "https",
		// Strict would drop it on the way back from a provider, and from a link in a ticket.
		SameSite: http.SameSiteLaxMode,
	})
}
