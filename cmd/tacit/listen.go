package main

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"time"

	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/login"
	"github.com/tacit/tacit/internal/metrics"
	"github.com/tacit/tacit/internal/requestlog"
	"github.com/tacit/tacit/internal/server"
)

// listenFlags say how the service is reached and watched.
type listenFlags struct {
	Listen        string        `default:"127.0.0.1:8080" placeholder:"ADDR" help:"The address to listen on (${default})."`
	TLSCert       string        `placeholder:"FILE" help:"Serve https with this PEM certificate chain. A renewed file is picked up."`
	TLSKey        string        `placeholder:"FILE" help:"The certificate's PEM key."`
	TLSClientCA   string        `name:"tls-client-ca" placeholder:"FILE" help:"Calls with an API key also need a client certificate from one of these PEM authorities."`
	MetricsListen string        `placeholder:"ADDR" help:"Serve Prometheus metrics and Go profiles on this address, with no authentication."`
	LogFormat     string        `enum:"text,json" default:"text" placeholder:"text|json" help:"The log's format (${default})."`
	LogLevel      slog.Level    `default:"info" placeholder:"LEVEL" help:"The least that is logged: debug, info, warn or error (${default})."`
	MaxRequests   int           `default:"${requests}" placeholder:"N" help:"How many of the banks' requests may be in hand, and as many of the customers' (${default})."`
	MaxUploadMiB  int           `name:"max-upload-mib" default:"${upload}" placeholder:"N" help:"How many MiB of the banks' large bodies may be in hand, and as many of the customers' (${default})."`
	ShutdownDelay time.Duration `placeholder:"5s" help:"How long to go on serving after /readyz starts to fail at shutdown."`
}

func (f *listenFlags) log() *slog.Logger { return requestlog.New(os.Stderr, f.LogFormat, f.LogLevel) }

func (f *listenFlags) scheme() string {
	if f.TLSCert != "" {
		return "https"
	}
	return "http"
}

// check returns the TLS settings, or nil for plain http.
func (f *listenFlags) check(log *slog.Logger) (*tls.Config, error) {
	switch files := (server.TLSFiles{Cert: f.TLSCert, Key: f.TLSKey, ClientCA: f.TLSClientCA}); {
	case f.MaxRequests < 1:
		return nil, errors.New("--max-requests must be at least 1")
	case f.MaxUploadMiB < evidence.MaxBytes>>20:
		return nil, fmt.Errorf("--max-upload-mib must be at least %d, the size of the largest body", evidence.MaxBytes>>20)
	case files == server.TLSFiles{}:
		return nil, nil
	case files.Cert == "" || files.Key == "":
		return nil, errors.New("TLS needs both --tls-cert and --tls-key")
	default:
		return files.Config(log)
	}
}

func (f *listenFlags) listen(log *slog.Logger) (net.Listener, error) {
	secure, err := f.check(log)
	if err != nil {
		return nil, err
	}
	listener, err := listenOn("--listen", f.Listen)
	if err != nil || secure == nil {
		return listener, err
	}
	return tls.NewListener(listener, secure), nil
}

func listenOn(flag, address string) (net.Listener, error) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("%s must be a free host:port, such as 127.0.0.1:8080: %w", flag, err)
	}
	return listener, nil
}

// serveMetrics adds metrics to the service's options, if they are wanted. They
// are served until stop is called, so that a shutdown can be watched.
func (f *listenFlags) serveMetrics(o *login.Options) (stop func(), err error) {
	if f.MetricsListen == "" {
		return func() {}, nil
	}
	listener, err := listenOn("--metrics-listen", f.MetricsListen)
	if err != nil {
		return nil, err
	}
	o.Metrics = metrics.New(release(), o.Engine.Names())
	o.Metrics.WatchBacklog(o.Store, time.Now)
	o.Sender = o.Metrics.Sender(o.Sender)
	o.Log.Info("serving metrics", "url", "http://"+listener.Addr().String()+"/metrics")
	ctx, cancel := context.WithCancel(context.Background())
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		if err := (server.Server{Handler: o.Metrics.Handler(), Log: o.Log}).Serve(ctx, listener); err != nil {
			o.Log.Error("serving metrics failed", "error", err)
		}
	}()
	return func() {
		cancel()
		<-stopped
	}, nil
}
