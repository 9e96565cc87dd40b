package page_test

import (
	"bytes"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/tacit/tacit/api/wire"
	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/simulate"
	"github.com/tacit/tacit/internal/testbed"
	"github.com/tacit/tacit/internal/testbed/chromium"
)

type JSON = testbed.JSON

const logo = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><rect width="32" height="32" rx="7" fill="#0b5c4d"/><path d="M8 23 16 8l8 15-8-4z" fill="#fff"/></svg>`

var payment = JSON{"amount": "1250.00", "currency": "GBP", "payee": "Northfield Lettings"}

// site is the service behind a proxy with a path prefix, and a bank to return to.
type site struct {
	*testbed.Bed
	public, bank string
	// drops is how many uploads of evidence the proxy will lose.
	drops atomic.Int32

	mu      sync.Mutex
	uploads []*evidence.Evidence
}

func newSite(t *testing.T) *site {
	t.Parallel()
	s := &site{}
	s.Bed = testbed.New(t, func(b *testbed.Bed) {
		s.public = b.Serve(s.proxy).String() + "/otp"
		s.bank = b.Serve(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `<!doctype html><h1 id="bank">Bank</h1>`) }).String() + "/done?from=otp"
		b.Options.PublicURL = testbed.Must(url.Parse(s.public))
		tenant := b.Options.Config.Defaults
		tenant.Name, tenant.ReturnURLs = "Acme Bank", []string{s.bank, "bankapp://done"}
		tenant.Page.Colour, tenant.Page.Logo, tenant.Page.LogoType = "#0b5c4d", []byte(logo), "image/svg+xml"
		tenant.Page.PrivacyURL = testbed.Must(url.Parse(s.bank))
	})
	return s
}

func (s *site) proxy(w http.ResponseWriter, r *http.Request) {
	if strings.HasSuffix(r.URL.Path, "/device/evidence") {
		if s.drops.Add(-1) >= 0 {
			panic(http.ErrAbortHandler)
		}
		body := testbed.Must(io.ReadAll(r.Body))
		r.Body = io.NopCloser(bytes.NewReader(body))
		var upload evidence.Evidence
		if err := json.Unmarshal(body, &upload); err != nil {
			s.T.Error(err)
		}
		s.mu.Lock()
		s.uploads = append(s.uploads, &upload)
		s.mu.Unlock()
	}
	proxy := httputil.NewSingleHostReverseProxy(testbed.Must(url.Parse(s.Bank.URL)))
	proxy.ErrorLog = log.New(io.Discard, "", 0) // a page that is left cancels its requests
	http.StripPrefix("/otp", proxy).ServeHTTP(w, r)
}

// uploaded returns the last evidence since it was last called, or nil.
func (s *site) uploaded() (last *evidence.Evidence) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.uploads) > 0 {
		last, s.uploads = s.uploads[len(s.uploads)-1], nil
	}
	return last
}

// visit is a customer with a browser, on one verification's page.
type visit struct {
	*chromium.Tab
	*site
	v *testbed.Started
}

// phone returns a visit from a phone at home.
func (s *site) phone(sensors ...evidence.Sensor) *visit {
	c := &visit{Tab: chromium.Phone(s.T, sensors...), site: s}
	c.Locate(51.5, -0.12)
	c.Prepare(heldTimers)
	return c
}

// heldTimers keeps the page's long time-outs from running out on a busy machine, until a test calls runOut.
const heldTimers = `{
	const set = setTimeout, clear = clearTimeout, held = new Map();
	window.setTimeout = (f, ms) => {
		if (ms < 8000) return set(f, ms);
		const id = set(() => {});
		held.set(id, {f, ms});
		return id;
	};
	window.clearTimeout = (id) => held.delete(id) || clear(id);
	window.runOut = (ms) => [...held.values()].filter((timer) => timer.ms === ms).map((timer) => timer.f()).length;
}`

func (s *site) desktop() *visit { return &visit{Tab: chromium.Desktop(s.T), site: s} }

var bothSensors = []evidence.Sensor{evidence.Accelerometer, evidence.Gyroscope}

// open starts a verification a minute from now, and loads its page.
func (c *visit) open(fields JSON) {
	c.T.Helper()
	c.Wait(time.Minute)
	c.v = c.Start(fields)
	c.Go(c.v.PageURL)
	c.ready()
}

func (c *visit) ready() {
	c.T.Helper()
	c.See("[data-ready]")
}

// pickUp lays the phone down until the page reaches a step, and then lifts it.
func (c *visit) pickUp(step string) {
	c.T.Helper()
	c.LayFlat()
	c.See(`div[data-step="` + step + `"]`)
	c.Play(c.World.Login(simulate.Unhurried, nil, simulate.Place{}).Motion, `!document.querySelector('div[data-step="`+step+`"]').checkVisibility()`)
}

// enter taps a code into the keypad and confirms it.
func (c *visit) enter(code string) {
	c.T.Helper()
	for _, digit := range code {
		c.Press(`#keypad [value="` + string(digit) + `"]`)
	}
	c.Until(`code.value === "` + code + `"`)
	c.Press("#confirm")
}

// finish enters the right code.
func (c *visit) finish(want wire.Status) wire.Verification {
	c.T.Helper()
	c.See("#keypad")
	c.enter(c.v.Code())
	return c.finished(want)
}

func (c *visit) finished(want wire.Status) wire.Verification {
	c.T.Helper()
	c.See(`[data-stage="finished"], #bank`)
	return c.v.Get().Verification(want)
}

// wrongCode is a code of the right length that differs from the one sent.
func wrongCode(v *testbed.Started) string {
	if v.Code() == "000000" {
		return "111111"
	}
	return "000000"
}
