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
	"strings"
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
)

// Options say how to run the demo.
type Options struct {
	Listen string
	// Wait keeps the server up after the script, until the context ends.
	Wait bool
	Out  io.Writer
}

const tenant = "Demo Bank"

type demo struct {
	out   io.Writer
	bank  *simulate.Bank
	world *simulate.World
	// behind is how far the server's clock is set back, so that enrolment can take days.
	behind atomic.Int64
	// showSMS is set once the script has finished.
	showSMS atomic.Bool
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

	d := &demo{out: o.Out, world: simulate.NewWorld(1)}
	d.bank = &simulate.Bank{URL: "http://" + listener.Addr().String(), Client: http.DefaultClient, Gateway: &simulate.Gateway{OnMessage: d.printSMS}}
	if d.bank.Key, err = db.CreateKey(ctx, tenant, true, time.Now()); err != nil {
		return err
	}
	gateway := httptest.NewServer(d.bank.Gateway)
	defer gateway.Close()
	log := slog.New(slog.NewTextHandler(os.Stderr, nil))
	service, err := d.service(db, gateway.URL, log)
	if err != nil {
		return err
	}

	group, serving := errgroup.WithContext(ctx)
	serving, stop := context.WithCancel(serving)
	defer stop()
	group.Go(func() error {
		return server.Serve(serving, listener, api.New(service, api.Options{Log: log}), service, log)
	})
	group.Go(func() error {
		if err := d.play(serving); err != nil && ctx.Err() == nil {
			return err
		}
		if !o.Wait {
			stop()
		}
		d.invite(o.Wait)
		return nil
	})
	return group.Wait()
}

func (d *demo) service(db *store.Store, gateway string, log *slog.Logger) (*login.Service, error) {
	countries, errCountries := phone.ParseCountries([]string{"all"})
	public, errPublic := url.Parse(d.bank.URL)
	inbox, errInbox := url.Parse(gateway)
	endpoint, errEndpoint := webhook.NewEndpoint(inbox, webhook.Secret(vault.NewKey()))
	if err := errors.Join(errCountries, errPublic, errInbox, errEndpoint); err != nil {
		return nil, err
	}
	return login.New(login.Options{
		Store: db, Config: config.Default(), Engine: scoring.Shipped(), Sender: sms.NewWebhook(endpoint),
		Countries: countries, PublicURL: public, Log: log,
		Clock: func() time.Time { return time.Now().Add(-time.Duration(d.behind.Load())) },
	})
}

func (d *demo) printf(format string, args ...any) { _, _ = fmt.Fprintf(d.out, format, args...) }

func (d *demo) curl(path, body string) string {
	line := fmt.Sprintf("curl -H 'Authorization: Bearer %s' %s%s", d.bank.Key, d.bank.URL, path)
	if body != "" {
		line += " -d '" + body + "'"
	}
	return line
}

func (d *demo) invite(waiting bool) {
	if !waiting {
		d.printf("The server has stopped. Run the demo without --no-wait to try the curl lines.\n")
		return
	}
	d.showSMS.Store(true)
	d.printf("The server is still running, and prints each SMS here. Start a login of your own:\n  %s\nPress Ctrl-C to stop. Nothing is kept.\n",
		d.curl("/v1/verifications", `{"user_id":"you","phone":"+44 7400 123456"}`))
}

func (d *demo) printSMS(message sms.Payload) {
	if d.showSMS.Load() {
		code, _, _ := strings.Cut(message.Text, " ")
		d.printf("\nSimulated SMS to %s: %s\n  try: %s\n", message.To, message.Text,
			d.curl("/v1/verifications/"+message.Verification+"/check", `{"code":"`+code+`"}`))
	}
}
