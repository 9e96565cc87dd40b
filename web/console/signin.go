package console

import (
	"crypto/rand"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/tacit/tacit/internal/access"
	"github.com/tacit/tacit/internal/metrics"
	"github.com/tacit/tacit/internal/refusal"
	"github.com/tacit/tacit/internal/store"
)

const (
	signInPath    = "/sign-in"
	ssoPath       = signInPath + "/sso"
	ssoReturnPath = ssoPath + "/callback"
)

func (c *console) routeSignIn(r chi.Router) {
	r.Get(signInPath, c.asStranger((*visit).showSignIn))
	r.Post(signInPath, c.asStranger((*visit).signIn))
	r.Get(access.SetUpPath+"{token}", c.asStranger((*visit).showSetUp))
	r.Post(access.SetUpPath+"{token}", c.asStranger((*visit).setUp))
	r.Get(access.DemoPath+"{token}", c.asStranger((*visit).followDemoLink))
	if c.sso != nil {
		// A link starts it, because form-action would stop a form's redirect to the provider.
		r.Get(ssoPath, c.asStranger((*visit).beginSSO))
		r.Get(ssoReturnPath, c.asStranger((*visit).finishSSO))
	}
	r.Post("/sign-out", c.as(store.Viewer, (*visit).signOut))
	r.Post("/tenant", c.as(store.Viewer, (*visit).switchTenant))
}

// asStranger serves a page that needs no session, and checks each form for forgery.
// The page is given the browser's secret.
func (c *console) asStranger(serve func(v *visit, browser string) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		v := &visit{console: c, w: w, r: r}
		browser := v.cookie(v.cookies.browser)
		if browser == "" {
			browser = rand.Text()
			v.setCookie(v.cookies.browser, browser, 0)
		}
		err := v.readForm(c.access.CSRF(browser))
		// A sibling host can plant a cookie whose token it knows, but cannot forge this header.
		if site := r.Header.Get("Sec-Fetch-Site"); r.Method != http.MethodGet && (site == "same-site" || site == "cross-site") {
			err = errForgery
		}
		if err == nil {
			err = serve(v, browser)
		}
		if err != nil {
			v.fail(err)
		}
	}
}

// longestNext, in bytes, keeps the single sign-on's ticket within a cookie's 4,096.
const longestNext = 2000

// withinConsole returns a path and query if they name a page of the console, and otherwise "", the queue.
func withinConsole(next string) string {
	u, err := url.ParseRequestURI(next)
	if err != nil || len(next) > longestNext || next[0] != '/' || strings.HasPrefix(u.Path, signInPath) ||
		strings.Contains(u.Path, "..") || strings.Contains(u.Path, "//") || strings.Contains(u.Path, `\`) || u.RequestURI() == "/" {
		return ""
	}
	return u.RequestURI()
}

// askToSignIn sends the browser to sign in, and then back to the page that it asked for.
func (v *visit) askToSignIn() error {
	asked := "/" + strings.TrimPrefix(strings.TrimPrefix(v.r.URL.RequestURI(), Path), "/")
	if next := withinConsole(asked); next != "" && v.r.Method == http.MethodGet {
		return v.redirect(signInPath + "?next=" + url.QueryEscape(next))
	}
	return v.redirect(signInPath)
}

// enter gives the browser a new session in place of any that it had.
func (v *visit) enter(token, next string) error {
	if old := v.cookie(v.cookies.Session); old != "" {
		if err := v.access.SignOut(v.r.Context(), old); err != nil {
			return err
		}
	}
	v.setCookie(v.cookies.Session, token, 0)
	return v.redirect(withinConsole(next))
}

type signInPage struct {
	CSRF, Next, Name, Problem   string
	Local, SSO, Demo, SignedOut bool
}

func (v *visit) renderSignIn(status int, browser, next, problem string) error {
	page := signInPage{
		CSRF: v.access.CSRF(browser), Next: withinConsole(next), Name: v.r.PostFormValue("name"), Problem: problem,
		SSO: v.sso != nil, SignedOut: v.r.Form.Has("signed-out"),
	}
	if err := v.store.Read(v.r.Context(), func(tx *store.Tx) (err error) {
		if page.Local, err = tx.HasLocalAccounts(); err != nil || page.Local || page.SSO {
			return err
		}
		accounts, err := tx.Accounts()
		page.Demo = slices.ContainsFunc(accounts, access.IsDemo)
		return err
	}); err != nil {
		return err
	}
	return v.render(status, "signin", "Sign in", page)
}

func (v *visit) showSignIn(browser string) error {
	return v.renderSignIn(http.StatusOK, browser, v.r.FormValue("next"), "")
}

// explainSignIn is explain for the errors of signing in.
func (v *visit) explainSignIn(err error) (status int, sentence string) {
	switch refused, _ := errors.AsType[*refusal.Error](err); {
	case refusal.Is(err, refusal.Blocked):
		v.w.Header().Set("Retry-After", strconv.Itoa(int((refused.Until.Sub(v.login.Now())+time.Second-1)/time.Second)))
		return http.StatusTooManyRequests, asSentence(err.Error())
	case errors.Is(err, access.ErrNotRecognised), errors.Is(err, access.ErrStrayReturn), errors.Is(err, access.ErrNoRole):
		return http.StatusForbidden, asSentence(err.Error())
	case errors.Is(err, access.ErrBusy):
		metrics.Blame(v.w, metrics.Overloaded)
		return http.StatusServiceUnavailable, asSentence(err.Error())
	case errors.Is(err, access.ErrProvider):
		v.log.WarnContext(v.r.Context(), "a single sign-on failed", "error", err)
		return http.StatusBadGateway, asSentence(access.ErrProvider.Error())
	}
	return v.explain(err)
}

func (v *visit) turnAway(browser, next string, err error) error {
	status, problem := v.explainSignIn(err)
	return v.renderSignIn(status, browser, next, problem)
}

func (v *visit) signIn(browser string) error {
	form := v.r.PostForm
	token, err := v.access.SignIn(v.r.Context(), form.Get("name"), form.Get("password"), form.Get("code"), v.access.Source(v.r))
	if err != nil {
		return v.turnAway(browser, form.Get("next"), err)
	}
	return v.enter(token, form.Get("next"))
}

func (v *visit) beginSSO(browser string) error {
	next := withinConsole(v.r.FormValue("next"))
	address, ticket, err := v.sso.Begin(v.r.Context(), next)
	if err != nil {
		return v.turnAway(browser, next, err)
	}
	v.setCookie(v.cookies.ticket, ticket, access.TripLife)
	http.Redirect(v.w, v.r, address, http.StatusSeeOther)
	return nil
}

func (v *visit) finishSSO(browser string) error {
	token, next, err := v.sso.Finish(v.r.Context(), v.cookie(v.cookies.ticket), v.r.Form, v.access.Source(v.r))
	if !errors.Is(err, access.ErrStrayReturn) { // which must not spoil the sign-in that is under way
		v.setCookie(v.cookies.ticket, "", 0)
	}
	if err != nil {
		return v.turnAway(browser, next, err)
	}
	return v.enter(token, next)
}

func (v *visit) followDemoLink(string) error {
	token, err := v.access.FollowLink(v.r.Context(), chi.URLParam(v.r, "token"), v.access.Source(v.r))
	if err != nil {
		return err
	}
	return v.enter(token, v.r.FormValue("next"))
}

func (v *visit) signOut() error {
	if err := v.access.SignOut(v.r.Context(), v.cookie(v.cookies.Session)); err != nil {
		return err
	}
	v.setCookie(v.cookies.Session, "", 0)
	return v.redirect(signInPath + "?signed-out")
}

func (v *visit) switchTenant() error {
	tenant, _ := strconv.ParseInt(v.r.PostFormValue("tenant"), 10, 64) // 0 is no tenant's id
	switch err := v.access.Switch(v.r.Context(), v.session, tenant); {
	case errors.Is(err, access.ErrNoRole):
		return errForbidden
	case err != nil:
		return err
	}
	return v.redirect("")
}
