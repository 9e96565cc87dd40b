// Package testbed runs the service for tests: over HTTP, with the real store, a
// loopback gateway and a clock that moves only when told to.
package testbed

import (
	"bytes"
	"context"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tacit/tacit/api"
	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/login"
	"github.com/tacit/tacit/internal/requestlog"
	"github.com/tacit/tacit/internal/scoring"
	"github.com/tacit/tacit/internal/simulate"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/testbed/pgtest"
	"github.com/tacit/tacit/internal/vault"
	"github.com/tacit/tacit/internal/webhook"
	"github.com/tacit/tacit/otp/phone"
	"github.com/tacit/tacit/otp/sms"
	"github.com/tacit/tacit/web/console"
)

// PublicURL is the address that the service believes it has.
const PublicURL = "https://otp.bank.example"

// Bed is a running service with one tenant, acme.
type Bed struct {
	T   testing.TB
	Dir string
	// URL names the PostgreSQL database, if one is used in place of the file in Dir.
	URL     string
	Store   *store.Store
	Service *login.Service
	// Options made Service. A change to them takes effect at Restart.
	Options login.Options
	Bank    *simulate.Bank
	Gateway *simulate.Gateway
	World   *simulate.World
	// Twilio is used only by a test that makes it the sender or the carrier.
	Twilio *Twilio
	// Intercept, when set, stands in for the gateway.
	Intercept atomic.Pointer[http.HandlerFunc]

	handler atomic.Pointer[http.Handler]
	now     atomic.Int64
	sqlite  bool
	log     logBuffer

	veterans int
}

// OnSQLite is for a test of the file itself.
func OnSQLite(b *Bed) { b.sqlite = true }

// New starts a service. Each adjust may change its options first. With
// TACIT_TEST_DATABASE=postgres it runs on PostgreSQL, so that every test holds both to the same behaviour.
func New(t testing.TB, adjust ...func(*Bed)) *Bed {
	t.Helper()
	b := &Bed{T: t, Dir: t.TempDir(), Gateway: &simulate.Gateway{}, World: simulate.NewWorld(7), Twilio: NewTwilio(t)}
	b.now.Store(time.Date(2027, 1, 4, 9, 0, 0, 0, time.UTC).UnixNano())
	gateway := b.Serve(func(w http.ResponseWriter, r *http.Request) {
		if intercept := b.Intercept.Load(); intercept != nil {
			(*intercept)(w, r)
		} else {
			b.Gateway.ServeHTTP(w, r)
		}
	})
	b.Options = login.Options{
		Config: config.Default(), Engine: scoring.Shipped(), Clock: b.Now, Log: requestlog.New(&b.log, "text", slog.LevelInfo),
		Sender:    sms.NewWebhook(Must(webhook.NewEndpoint(gateway, webhook.Secret(vault.NewKey())))),
		Countries: Must(phone.ParseCountries([]string{"GB", "US", "MX", "BR", "SA"})), PublicURL: Must(url.Parse(PublicURL)),
	}
	b.Options.Config.Defaults.SampleApprovals = 0 // or a case would turn up by chance
	for _, change := range adjust {
		change(b)
	}
	if os.Getenv("TACIT_TEST_DATABASE") == "postgres" && !b.sqlite {
		b.URL = pgtest.URL(t)
		Must(vault.CreateKey(filepath.Join(b.Dir, store.MasterKeyFile)))
	}
	b.open()
	t.Cleanup(b.close)
	front := b.Serve(func(w http.ResponseWriter, r *http.Request) { (*b.handler.Load()).ServeHTTP(w, r) })
	b.Bank = &simulate.Bank{URL: front.String(), Key: b.NewKey("acme", false), Gateway: b.Gateway, Client: conformingClient(t)}
	return b
}

// Must panics on an error that only a fault in the test could cause.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Serve starts a loopback server for the length of the test.
func (b *Bed) Serve(handler http.HandlerFunc) *url.URL {
	server := httptest.NewServer(handler)
	b.T.Cleanup(server.Close)
	return Must(url.Parse(server.URL))
}

func (b *Bed) open() {
	b.Store = Must(store.Open(context.Background(), store.Options{Dir: b.Dir, URL: b.URL, Create: true}))
	b.Options.Store = b.Store
	b.Service = Must(login.New(b.Options))
	b.handler.Store(new(http.Handler(api.New(b.Service, api.Options{Log: b.Options.Log, Metrics: b.Options.Metrics, Twilio: b.Twilio.Account, Console: console.New(b.Service, b.Options)}))))
}

func (b *Bed) close() {
	b.Service.Settle()
	if err := b.Store.Close(); err != nil {
		b.T.Error(err)
	}
}

// Restart stops the service and starts another on the same folder.
func (b *Bed) Restart() {
	b.close()
	b.open()
}

// Twin returns a second service on the same store, whose clock is ahead.
func (b *Bed) Twin(ahead time.Duration) *login.Service {
	options := b.Options
	options.Clock = func() time.Time { return b.Now().Add(ahead) }
	return Must(login.New(options))
}

// NewKey makes an API key.
func (b *Bed) NewKey(tenant string, twilio bool) string {
	return Must(b.Store.CreateKey(context.Background(), tenant, twilio, b.Now()))
}

// Now is the service's time.
func (b *Bed) Now() time.Time { return time.Unix(0, b.now.Load()).UTC() }

// Wait moves the clock on, once the sends in flight have finished.
func (b *Bed) Wait(d time.Duration) {
	b.Service.Settle()
	b.now.Add(int64(d))
}

// Work does one round of the service's background work.
func (b *Bed) Work() {
	b.T.Helper()
	b.Service.Settle()
	for _, work := range []func(context.Context) error{b.Service.Dispatch, b.Service.Announce, b.Store.FoldTallies, b.Service.Purge, b.Service.TakeCensus} {
		if err := work(context.Background()); err != nil {
			b.T.Fatal(err)
		}
		b.Service.Settle()
	}
}

// Log returns what the service has logged.
func (b *Bed) Log() string {
	b.log.Lock()
	defer b.log.Unlock()
	return b.log.text.String()
}

type logBuffer struct {
	sync.Mutex
	text bytes.Buffer
}

func (l *logBuffer) Write(line []byte) (int, error) {
	l.Lock()
	defer l.Unlock()
	return l.text.Write(line)
}
