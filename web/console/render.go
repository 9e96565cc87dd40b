package console

import (
	"bytes"
	"fmt"
	"html/template"
	"net/http"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/go-chi/chi/v5"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/tacit/tacit/internal/access"
	"github.com/tacit/tacit/internal/review"
	"github.com/tacit/tacit/internal/store"
)

// pages parses each page when it is first shown, with the layout and the parts that pages share.
type pages struct {
	functions template.FuncMap
	parsed    sync.Map // name to *template.Template
}

var english = message.NewPrinter(language.BritishEnglish)

// counted gives a count with a noun whose plural takes an s.
func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return english.Sprintf("%d %s", n, noun)
}

func newPages(c *console) *pages {
	return &pages{functions: template.FuncMap{
		"url":     c.url,
		"label":   label,
		"mask":    mask,
		"signed":  signed,
		"share":   share,
		"count":   func(n int) string { return english.Sprint(n) },
		"counted": counted,
		"isLock":  review.IsLock,
		"money":   func(amount float64) string { return english.Sprintf("%.2f", amount) },
		"ago":     func(t time.Time) string { return ago(c.login.Now().Sub(t)) },
		"when":    func(t time.Time) string { return t.UTC().Format("2 Jan 2006, 15:04:05 UTC") },
		"now":     c.login.Now,
		"add":     func(a, b int) int { return a + b },
	}}
}

func (p *pages) get(name string) (*template.Template, error) {
	if t, ok := p.parsed.Load(name); ok {
		return t.(*template.Template), nil
	}
	t, err := template.New("layout.html").Funcs(p.functions).ParseFS(files, "templates/layout.html", "templates/parts.html", "templates/"+name+"*.html")
	if err == nil {
		p.parsed.Store(name, t)
	}
	return t, err
}

// frame is what every template is given. The page's own data is in Page.
type frame struct {
	Name, Title string
	Session     *access.Session
	// Notice says what the last action did.
	Notice string
	Page   any
}

// CanAct reports whether the analyst may do more than look.
func (f frame) CanAct() bool { return f.Session.Role >= store.Reviewer }

// IsAdmin reports whether the analyst is an admin of the tenant.
func (f frame) IsAdmin() bool { return f.Session.Role >= store.Admin }

// notices are chosen by the "done" parameter, so that no link can put its own words on a page.
var notices = map[string]string{
	"assigned": "The assignment is saved.",
	"verdict":  "The verdict is saved.",
	"unlocked": "The block is lifted, and the count of wrong codes is cleared.",
	"revoked":  "The device is revoked.",
	"reset":    "The profile is reset.",
}

// render writes the page that templates/NAME*.html define as "main".
func (v *visit) render(status int, name, title string, page any) error {
	t, err := v.pages.get(name)
	if err != nil {
		return err
	}
	var body bytes.Buffer
	if err := t.Execute(&body, frame{name, title, v.session, notices[v.r.URL.Query().Get("done")], page}); err != nil {
		return err
	}
	v.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	v.w.WriteHeader(status)
	_, _ = body.WriteTo(v.w)
	return nil
}

func (c *console) static(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "max-age=300")
	http.ServeFileFS(w, r, files, "static/"+chi.URLParam(r, "name"))
}

func capitalise(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + text[size:]
}

func asSentence(text string) string { return capitalise(text) + "." }

var labels = map[string]string{
	"approve": "Approved", "step_up": "Step-up", "deny": "Denied", "sim_swap": "SIM swap", "sms_pumping": "SMS pumping", "sample": "Random sample",
}

// label spells one of Tacit's own words, such as an outcome or a gate, for people.
func label(word any) string {
	text := fmt.Sprint(word)
	if spelt, ok := labels[text]; ok {
		return spelt
	}
	return capitalise(strings.ReplaceAll(text, "_", " "))
}

// mask shows the start of a number and its last two digits.
func mask(e164 string) string {
	if len(e164) < 7 {
		return ""
	}
	return e164[:3] + " " + strings.Repeat("•", len(e164)-5) + e164[len(e164)-2:]
}

func signed(score float64) string {
	if text := fmt.Sprintf("%+.1f", score); text[1:] != "0.0" {
		return strings.Replace(text, "-", "−", 1)
	}
	return "0.0"
}

func share(part, whole int) string {
	if whole == 0 {
		return "–"
	}
	return fmt.Sprintf("%.1f%%", 100*float64(part)/float64(whole))
}

func ago(d time.Duration) string {
	switch {
	case d < time.Minute:
		return "just now"
	case d < time.Hour:
		return fmt.Sprintf("%d min ago", int(d.Minutes()))
	case d < 48*time.Hour:
		return fmt.Sprintf("%d h ago", int(d.Hours()))
	default:
		return fmt.Sprintf("%d days ago", int(d.Hours()/24))
	}
}
