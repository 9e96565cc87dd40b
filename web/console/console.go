// Package console is the fraud analyst's console. It is rendered on the server,
// and makes no request to anywhere else.
package console

import (
	"cmp"
	"crypto/subtle"
	"embed"
	"errors"
	"log/slog"
	"net/http"
	"net/url"

	"github.com/go-chi/chi/v5"

	"github.com/tacit/tacit/internal/access"
	"github.com/tacit/tacit/internal/input"
	"github.com/tacit/tacit/internal/login"
	"github.com/tacit/tacit/internal/refusal"
	"github.com/tacit/tacit/internal/review"
	"github.com/tacit/tacit/internal/store"
)

// Path is where the console is mounted.
const Path = access.ConsolePath

//go:embed static templates
var files embed.FS

type console struct {
	login   *login.Service
	review  *review.Service
	access  *access.Service
	sso     *access.SSO // nil without single sign-on
	store   *store.Store
	log     *slog.Logger
	public  *url.URL
	cookies Cookies
	pages   *pages
}

// New returns the console's routes, to be mounted at Path. The options are those that made the service.
func New(service *login.Service, o login.Options) http.Handler {
	c := &console{
		login: service, store: o.Store, log: o.Log, public: o.PublicURL, cookies: CookiesOf(o.Store),
		review: &review.Service{Store: o.Store, Config: o.Config, Engine: o.Engine, Engines: service.Engines(), Now: service.Now},
		access: &access.Service{Store: o.Store, Now: service.Now, Config: o.Config},
	}
	c.sso = c.access.SSO(service.PublicURL(Path + ssoReturnPath))
	c.pages = newPages(c)
	r := chi.NewRouter()
	r.Use(secure)
	r.Get("/static/{name}", c.static)
	c.routeSignIn(r)
	r.Get("/audit", c.as(store.Admin, (*visit).auditLog))

	r.Get("/", c.as(store.Viewer, (*visit).queue))
	r.Post("/cases", c.as(store.Reviewer, (*visit).actOnCases))
	r.Get("/cases/{id}", c.as(store.Viewer, (*visit).openCase))
	r.Post("/export", c.as(store.Reviewer, (*visit).export))
	r.Post("/search", c.as(store.Viewer, (*visit).search))
	r.Route("/logins/{id}", c.caseRoutes)
	r.Get("/overview", c.as(store.Viewer, (*visit).overview))
	r.Get("/what-if", c.as(store.Viewer, (*visit).whatIf))

	r.NotFound(c.as(store.Viewer, func(*visit) error { return refusal.New(refusal.NotFound, "there is no such page") }))
	return r
}

// longestForm, in bytes, has room for a long note in any script.
const longestForm = 64 << 10

func secure(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Content-Security-Policy", "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "+
			"form-action 'self'; frame-ancestors 'none'; base-uri 'none'")
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Referrer-Policy", "same-origin")
		h.Set("Cache-Control", "no-store")
		r.Body = http.MaxBytesReader(w, r.Body, longestForm)
		next.ServeHTTP(w, r)
	})
}

// visit is one request. Its session is nil before sign-in.
type visit struct {
	*console
	w       http.ResponseWriter
	r       *http.Request
	session *access.Session
}

var (
	errForbidden = errors.New("your role does not allow this")
	errForgery   = errors.New("the form did not come from this session; reload the page and try again")
)

// as serves a page to those who have at least a role, and checks each form for forgery.
func (c *console) as(least store.Role, serve func(*visit) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		v := &visit{console: c, w: w, r: r}
		err := v.admit(least)
		if err == nil {
			err = serve(v)
		}
		if err != nil {
			v.fail(err)
		}
	}
}

func (v *visit) admit(least store.Role) (err error) {
	cookie, err := v.r.Cookie(v.cookies.Session)
	if err != nil {
		return access.ErrSignedOut
	}
	if v.session, err = v.access.Session(v.r.Context(), cookie.Value); err != nil {
		return err
	}
	if err = v.readForm(v.session.CSRF); err == nil && v.session.Role < least {
		return errForbidden
	}
	return err
}

// readForm parses the request's fields. A form that is posted must carry the CSRF token.
func (v *visit) readForm(csrf string) error {
	switch err := v.r.ParseForm(); {
	case err != nil:
		return &input.Error{Problem: "is too long, or is not a form", Malformed: true}
	case v.r.Method != http.MethodGet && subtle.ConstantTimeCompare([]byte(v.r.PostFormValue("csrf")), []byte(csrf)) != 1:
		return errForgery
	}
	return nil
}

// url returns the address of one of the console's paths, as the browser sees it.
func (c *console) url(path string) string { return c.public.Path + Path + path }

func (v *visit) redirect(path string) error {
	http.Redirect(v.w, v.r, v.url(path), http.StatusSeeOther)
	return nil
}

// caller is the analyst as package login knows them. The action is audited with the change.
func (v *visit) caller(action, subject string) login.Caller {
	return login.Caller{Key: store.APIKey{Tenant: v.session.Tenant}, Audit: store.AuditEntry{Analyst: v.session.ID, Action: action, Subject: subject}}
}

// audit logs a view, a reveal or an export. Nothing may be shown unless it succeeds.
func (v *visit) audit(action, subject string) error {
	entry := store.AuditEntry{At: v.login.Now(), Tenant: v.session.Tenant.ID, Analyst: v.session.ID, Action: action, Subject: subject}
	return v.store.WriteAside(v.r.Context(), func(tx *store.Tx) error { return tx.Audit(entry) })
}

// explain returns the status of an error, and a sentence that is safe to show.
func (v *visit) explain(err error) (status int, sentence string) {
	refused, isRefusal := errors.AsType[*refusal.Error](err)
	_, isInput := errors.AsType[*input.Error](err)
	switch {
	case isRefusal && refused.Kind == refusal.NotFound:
		return http.StatusNotFound, asSentence(err.Error())
	case isRefusal:
		return http.StatusConflict, asSentence(err.Error())
	case isInput:
		return http.StatusUnprocessableEntity, asSentence(err.Error())
	case errors.Is(err, errForbidden), errors.Is(err, errForgery):
		return http.StatusForbidden, asSentence(err.Error())
	case v.r.Context().Err() == nil:
		v.log.ErrorContext(v.r.Context(), "a console request failed", "route", chi.RouteContext(v.r.Context()).RoutePattern(), "error", err)
	}
	if errors.Is(err, store.ErrUnavailable) {
		return http.StatusServiceUnavailable, "The database is unavailable. Try again in a moment."
	}
	return http.StatusInternalServerError, "Something went wrong. The service's log has the cause."
}

var errorTitles = map[int]string{
	http.StatusNotFound: "Not found", http.StatusForbidden: "Not allowed", http.StatusUnprocessableEntity: "Check what you entered",
}

func (v *visit) fail(err error) {
	if errors.Is(err, access.ErrSignedOut) {
		_ = v.askToSignIn()
		return
	}
	status, sentence := v.explain(err)
	if v.render(status, "error", cmp.Or(errorTitles[status], "That did not work"), sentence) != nil {
		http.Error(v.w, sentence, status)
	}
}
