package demo

import (
	"bytes"
	"context"
	"crypto/rand"
	"embed"
	"errors"
	"fmt"
	"hash/crc32"
	"html/template"
	"math"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/tacit/tacit/api/wire"
)

//go:embed site
var siteFiles embed.FS

// donePath is where the hosted page returns to.
const donePath = "/bank/done"

// site is the pretend bank. It knows Tacit only through the bank API.
type site struct {
	*demo
	pages *template.Template
}

// withSite serves the pretend bank under /bank, and Tacit everywhere else.
func (d *demo) withSite(tacit http.Handler) http.Handler {
	s := site{d, template.Must(template.New("").Funcs(template.FuncMap{"signed": signed, "barWidth": barWidth}).ParseFS(siteFiles, "site/*.html"))}
	routes := http.NewServeMux()
	routes.Handle("/", tacit)
	routes.Handle("GET /{$}", http.RedirectHandler("/bank", http.StatusSeeOther))
	routes.Handle("GET /site/", http.FileServerFS(siteFiles))
	for pattern, handle := range map[string]func(http.ResponseWriter, *http.Request) error{
		"GET /bank":                       func(w http.ResponseWriter, _ *http.Request) error { return s.render(w, "home", nil) },
		"POST /bank/logins":               s.logIn,
		"GET /bank/logins/{id}":           s.showLogin,
		"POST /bank/logins/{id}/holder":   s.chooseHolder,
		"POST /bank/logins/{id}/feedback": s.giveFeedback,
		"GET /bank/logins/{id}/sms":       s.showSMS,
		"GET /bank/you":                   s.showVisitor,
		"POST /bank/you":                  s.logInVisitor,
		"GET " + donePath:                 func(w http.ResponseWriter, _ *http.Request) error { return s.render(w, "done", nil) },
	} {
		routes.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			if err := handle(w, r); err != nil {
				w.WriteHeader(http.StatusConflict)
				_ = s.render(w, "trouble", err.Error())
			}
		})
	}
	return routes
}

func (s site) render(w http.ResponseWriter, page string, data any) error {
	var body bytes.Buffer
	if err := s.pages.ExecuteTemplate(&body, page, data); err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	_, _ = body.WriteTo(w)
	return nil
}

func backToLogin(w http.ResponseWriter, r *http.Request, id string, err error) error {
	if err == nil {
		http.Redirect(w, r, "/bank/logins/"+url.PathEscape(id), http.StatusSeeOther)
	}
	return err
}

// logIn starts a login for the customer in the form, or for a newly enrolled one.
func (s site) logIn(w http.ResponseWriter, r *http.Request) error {
	who := s.cast.find(r.FormValue("customer"))
	if who == nil {
		who = s.cast.newCustomer()
		s.ownNumbers.Store(who.start.Phone, true)
		for range enrolmentDays {
			if err := s.cast.practise(r.Context(), who, who.start); err != nil {
				return err
			}
		}
	}
	var v wire.Verification
	err := s.bank.Call(r.Context(), http.MethodPost, "/v1/verifications", who.start, &v)
	if err == nil {
		_, err = s.code(r.Context(), v.ID)
	}
	return backToLogin(w, r, v.ID, err)
}

func (s site) code(ctx context.Context, id string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	return s.bank.Gateway.Code(ctx, id)
}

// loginPage is a login as the pretend bank shows it.
type loginPage struct {
	wire.Verification
	SMS []string
	// Simulated is unset for a visitor's own login.
	Simulated bool
	Scenes    []scene
}

func (s site) load(r *http.Request) (page loginPage, err error) {
	err = s.bank.Call(r.Context(), http.MethodGet, "/v1/verifications/"+url.PathEscape(r.PathValue("id")), nil, &page.Verification)
	for _, message := range s.bank.Gateway.Messages(page.ID) {
		page.SMS = append(page.SMS, message.Text)
	}
	page.Simulated, page.Scenes = s.cast.find(page.UserID) != nil, scenes
	return page, err
}

func (s site) showLogin(w http.ResponseWriter, r *http.Request) error {
	page, err := s.load(r)
	if err != nil {
		return err
	}
	return s.render(w, "login", page)
}

func (s site) showSMS(w http.ResponseWriter, r *http.Request) error {
	page, err := s.load(r)
	if err != nil {
		return err
	}
	return json.MarshalWrite(w, map[string]any{"sms": page.SMS, "pending": page.Status == wire.StatusPending})
}

func (s site) chooseHolder(w http.ResponseWriter, r *http.Request) error {
	page, err := s.load(r)
	if err != nil {
		return err
	}
	n, err := strconv.Atoi(r.FormValue("scene"))
	if err != nil || n < 0 || n >= len(scenes) || !page.Simulated {
		return errors.New("there is no such holder")
	}
	check := wire.CheckRequest{Evidence: s.cast.record(scenes[n], s.cast.find(page.UserID))}
	if check.Code, err = s.code(r.Context(), page.ID); err != nil {
		return err
	}
	return backToLogin(w, r, page.ID, s.bank.Call(r.Context(), http.MethodPost, "/v1/verifications/"+page.ID+"/check", check, nil))
}

func (s site) giveFeedback(w http.ResponseWriter, r *http.Request) error {
	id := r.PathValue("id")
	return backToLogin(w, r, id, s.bank.Feedback(r.Context(), url.PathEscape(id), wire.Verdict(r.FormValue("verdict"))))
}

// visitor returns the user id of whoever is trying their own phone.
func visitor(w http.ResponseWriter, r *http.Request) string {
	if cookie, err := r.Cookie("visitor"); err == nil {
		return "visitor-" + cookie.Value
	}
	id := rand.Text()[:8]
	http.SetCookie(w, &http.Cookie{Name: "visitor", Value: id, Path: "/bank", HttpOnly: true, SameSite: http.SameSiteLaxMode})
	return "visitor-" + id
}

func (s site) showVisitor(w http.ResponseWriter, r *http.Request) error {
	var user wire.User
	// A visitor who has not logged in yet is not found, and has no pickups.
	_ = s.bank.Call(r.Context(), http.MethodGet, "/v1/users/"+url.PathEscape(visitor(w, r)), nil, &user)
	pickups := 0
	for _, signal := range user.Signals {
		if signal.Name == "pickup" {
			pickups = signal.Samples
		}
	}
	return s.render(w, "visitor", pickups)
}

// logInVisitor shows the real hosted page, under a banner that stands in for the SMS app.
func (s site) logInVisitor(w http.ResponseWriter, r *http.Request) error {
	user := visitor(w, r)
	start := wire.StartRequest{
		UserID: user, Phone: fmt.Sprintf("+447401%06d", crc32.ChecksumIEEE([]byte(user))%1e6), Purpose: r.FormValue("purpose"),
		Send: wire.StartRequestSendOnReady, ReturnURL: s.public + donePath,
		// A friend's login must not be learnt as the owner's, even if it gets through.
		Learn: new(r.FormValue("friend") == ""),
	}
	var v wire.Verification
	if err := s.bank.Call(r.Context(), http.MethodPost, "/v1/verifications", start, &v); err != nil {
		return err
	}
	return s.render(w, "hosted", v)
}

func signed(score float64) string { return fmt.Sprintf("%+.1f", score) }

// barWidth is a score's bar as a percentage of the track, half of which is four nats.
func barWidth(score float64) float64 { return math.Round(50 * min(1, math.Abs(score)/4)) }
