// Package server runs the service on its listeners, for `tacit serve` and `tacit demo`.
package server

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"
)

const (
	// drainTime is how long the requests in hand have to finish.
	drainTime = 15 * time.Second
	// defaultConnections leaves room for idle ones beside the requests in hand.
	defaultConnections = 4096
)

// Server answers HTTP/1.1 requests beside some background work.
type Server struct {
	Handler http.Handler
	Log     *slog.Logger
	// Work, if set, runs until the last request is answered, and is then waited for.
	Work func(context.Context)
	// Delay is how long new requests are still taken once the server is told to
	// stop, so that a load balancer can notice first.
	Delay time.Duration
	// Connections is how many may be open. Zero is the default.
	Connections int
}

// Serve runs until ctx ends. It then finishes the requests and the work in hand.
func (s Server) Serve(ctx context.Context, listeners ...net.Listener) error {
	background, stopBackground := context.WithCancel(context.WithoutCancel(ctx))
	var work sync.WaitGroup
	if s.Work != nil {
		work.Go(func() { s.Work(background) })
	}
	defer work.Wait()
	defer stopBackground()

	server := &http.Server{
		Handler:           s.Handler,
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       time.Minute, // 2 MiB over a poor mobile link
		WriteTimeout:      90 * time.Second,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    32 << 10,
		ErrorLog:          slog.NewLogLogger(s.Log.Handler(), slog.LevelWarn),
		ConnState:         newConnections(cmp.Or(s.Connections, defaultConnections)).note,
	}
	failed := make(chan error, len(listeners))
	for _, listener := range listeners {
		go func() { failed <- server.Serve(listener) }()
	}
	select {
	case err := <-failed:
		return errors.Join(err, server.Close())
	case <-ctx.Done():
	}
	time.Sleep(s.Delay)
	drain, cancel := context.WithTimeout(background, drainTime)
	defer cancel()
	if server.Shutdown(drain) != nil {
		s.Log.Warn("requests that did not finish in time were cut off")
		return server.Close()
	}
	return nil
}
