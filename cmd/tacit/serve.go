package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"

	"github.com/tacit/tacit/api"
	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/login"
	"github.com/tacit/tacit/internal/server"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/otp/phone"
	"github.com/tacit/tacit/web/console"
)

type serveCommand struct {
	storeFlags
	configFlags
	Countries []string `required:"" placeholder:"GB,US" help:"The countries that may be sent an SMS, or all."`
	PublicURL string   `placeholder:"URL" help:"Where banks and customers reach the service. The default is the listening address."`
	Model     string   `placeholder:"FILE" help:"The model for tenants that have none of their own, in place of the shipped one."`
	gatewayFlags
	listenFlags
}

func (c *serveCommand) Run(ctx context.Context) (err error) {
	tuneCollector(c.MaxUploadMiB)
	log := c.log()
	options := login.Options{Log: log}
	if options.Config, err = loadConfig(c.Config, func(warning string) { log.Warn(warning) }); err != nil {
		return err
	}
	if options.Config.Console.SSO.Secret, err = secret("TACIT_OIDC_CLIENT_SECRET"); err != nil {
		return err
	}
	if options.Countries, err = phone.ParseCountries(c.Countries); err != nil {
		return fmt.Errorf("--countries: %w", err)
	}
	if options.Engine, err = loadDefaultEngine(c.Model); err != nil {
		return err
	}
	listener, err := c.listen(log)
	if err != nil {
		return err
	}
	defer listener.Close()
	if options.PublicURL, err = c.publicURL(listener.Addr().(*net.TCPAddr)); err != nil {
		return fmt.Errorf("--public-url: %w", err)
	}
	account, err := c.twilioAccount()
	if err != nil {
		return err
	}
	if account != nil {
		options.Carrier = account
	}
	return c.with(ctx, true, func(db *store.Store) error {
		if err := warnOfUnknownTenants(ctx, options.Config, db, log); err != nil {
			return err
		}
		options.Store = db
		if options.Sender, err = c.sender(db, account, options.PublicURL); err != nil {
			return err
		}
		stopMetrics, err := c.serveMetrics(&options)
		if err != nil {
			return err
		}
		defer stopMetrics()
		service, err := login.New(options)
		if err != nil {
			return err
		}
		log.Info("listening", "address", listener.Addr().String(), "public_url", options.PublicURL.String(), "version", release())
		handler := api.New(service, api.Options{
			Log: log, Metrics: options.Metrics, Twilio: account, Console: console.New(service, options), Stopping: ctx.Done(),
			Proxies: options.Config.Console.TrustedProxies, Requests: c.MaxRequests, UploadMiB: c.MaxUploadMiB, ClientCertificates: c.TLSClientCA != "",
		})
		defer context.AfterFunc(ctx, func() { log.Info("stopping") })()
		return server.Server{Handler: handler, Log: log, Work: service.Run, Delay: c.ShutdownDelay, Connections: 4 * max(c.MaxRequests, api.DefaultRequests)}.Serve(ctx, listener)
	})
}

func (c *serveCommand) publicURL(listening *net.TCPAddr) (*url.URL, error) {
	if c.PublicURL == "" {
		if listening.IP.IsUnspecified() {
			return &url.URL{Scheme: c.scheme(), Host: fmt.Sprint("localhost:", listening.Port)}, nil
		}
		return &url.URL{Scheme: c.scheme(), Host: listening.String()}, nil
	}
	return parsePublicURL(c.PublicURL)
}

func parsePublicURL(text string) (*url.URL, error) {
	public, err := config.ParseURL(strings.TrimRight(text, "/"))
	if err == nil && (public.RawQuery != "" || public.Fragment != "" || public.User != nil) {
		err = errors.New("must have no query, fragment or password")
	}
	return public, err
}
