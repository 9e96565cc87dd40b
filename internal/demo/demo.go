// Package demo runs a throw-away server, and plays simulated logins through its real HTTP API.
package demo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tacit/tacit/api"
	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/login"
	"github.com/tacit/tacit/internal/scoring"
	"github.com/tacit/tacit/internal/server"
	"github.com/tacit/tacit/internal/simulate"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/vault"
	"github.com/tacit/tacit/internal/webhook"
	"github.com/tacit/tacit/otp/phone"
	"github.com/tacit/tacit/otp/sms"
	"github.com/tacit/tacit/web/console"
)

// Options say how to run the demo.
type Options struct {
	Listen string
	// Phone also serves https for phones, at PhoneListen or else on the local network.
	Phone       bool
	PhoneListen string
	// Wait keeps the server up after the script, until the context ends.
	Wait bool
	Out  io.Writer
}

const tenant = "Demo Bank"

type demo struct {
	out  io.Writer
	bank *simulate.Bank
	cast *cast
	// public is the address that customers are given.
	public string
	// behind is how far the server's clock is set back, so that enrolment can take days.
	behind atomic.Int64
	// ownNumbers holds the numbers of the pretend bank's customers.
	ownNumbers sync.Map
	// echoSMS is set once the script has finished.
	echoSMS atomic.Bool
}

// Run plays the demo. It leaves nothing behind.
func Run(ctx context.Context, o Options) error {
	listener, err := net.Listen("tcp", o.Listen)
	if err != nil {
		return err
	}
	defer listener.Close()
	dir, err := os.MkdirTemp("", "tacit-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	db, err := store.Open(ctx, store.Options{Dir: dir, Create: true})
	if err != nil {
		return err
	}
	defer db.Close()

	d := &demo{out: o.Out, public: "http://" + listener.Addr().String()}
	d.bank = &simulate.Bank{URL: d.public, Client: http.DefaultClient, Gateway: &simulate.Gateway{OnMessage: d.printSMS}}
	d.cast = &cast{bank: d.bank, world: simulate.NewWorld(1), customers: map[string]*customer{}}
	listeners := []net.Listener{listener}
	if o.Phone {
		secure, err := listenForPhones(o.PhoneListen)
		if err != nil {
			return err
		}
		defer secure.Close()
		listeners, d.public = append(listeners, secure), "https://"+secure.Addr().String()
	}
	if d.bank.Key, err = db.CreateKey(ctx, tenant, true, time.Now()); err != nil {
		return err
	}
	gateway := httptest.NewServer(d.bank.Gateway)
	defer gateway.Close()
	log := slog.New(quiet{slog.NewTextHandler(os.Stderr, nil)})
	options, err := d.options(db, gateway.URL, log)
	if err != nil {
		return err
	}
	service, err := login.New(options)
	if err != nil {
		return err
	}
	handler := d.withSite(api.New(service, api.Options{Log: log, FramedPage: true, Console: console.New(service, options)}))

	group, serving := errgroup.WithContext(ctx)
	serving, stop := context.WithCancel(serving)
	defer stop()
	group.Go(func() error {
		return server.Server{Handler: handler, Log: log, Work: service.Run}.Serve(serving, listeners...)
	})
	group.Go(func() error {
		err := d.play(serving)
		switch {
		case err == nil && o.Wait:
			err = d.invite(serving, db, o)
		case err == nil:
			d.printf("The server has stopped. Run the demo without --no-wait to try the curl lines, the pretend bank and the console.\n")
			stop()
		}
		if ctx.Err() != nil {
			return nil //nolint:nilerr // Ctrl-C is no failure
		}
		return err
	})
	return group.Wait()
}

func (d *demo) options(db *store.Store, gateway string, log *slog.Logger) (login.Options, error) {
	countries, errCountries := phone.ParseCountries([]string{"all"})
	public, errPublic := url.Parse(d.public)
	inbox, errInbox := url.Parse(gateway)
	endpoint, errEndpoint := webhook.NewEndpoint(inbox, webhook.Secret(vault.NewKey()))
	if err := errors.Join(errCountries, errPublic, errInbox, errEndpoint); err != nil {
		return login.Options{}, err
	}
	settings := config.Default()
	settings.Defaults.ReturnURLs = []string{d.public + donePath}
	settings.Defaults.SampleApprovals, settings.Defaults.Breath = 0.01, true
	return login.Options{
		Store: db, Config: settings, Engine: scoring.Shipped(), Sender: sms.NewWebhook(endpoint),
		Countries: countries, PublicURL: public, Log: log,
		Clock: func() time.Time { return time.Now().Add(-time.Duration(d.behind.Load())) },
	}, nil
}

func (d *demo) printf(format string, args ...any) { _, _ = fmt.Fprintf(d.out, format, args...) }

func (d *demo) curl(path, body string) string {
	line := fmt.Sprintf("curl -H 'Authorization: Bearer %s' %s%s", d.bank.Key, d.bank.URL, path)
	if body != "" {
		line += " -d '" + body + "'"
	}
	return line
}

// quiet logs only faults. It leaves out a phone's doubts about the certificate, and the alerts that the demo provokes.
type quiet struct{ slog.Handler }

func (q quiet) Handle(ctx context.Context, r slog.Record) error {
	if r.Level < slog.LevelError || r.Message == "alert" {
		return nil
	}
	return q.Handler.Handle(ctx, r)
}
