package server

import (
	"context"
	"io"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// pipes is a listener in memory, so that time-outs run on synctest's clock.
type pipes chan net.Conn

func (p pipes) Accept() (net.Conn, error) {
	if conn, open := <-p; open {
		return conn, nil
	}
	return nil, net.ErrClosed
}

func (p pipes) Close() error { close(p); return nil }

func (pipes) Addr() net.Addr { return &net.TCPAddr{} }

// send connects, and writes some text.
func (p pipes) send(text string) net.Conn {
	client, server := net.Pipe()
	p <- server
	_, _ = io.WriteString(client, text)
	synctest.Wait()
	return client
}

// start runs a server whose handler reads the body, and then takes as long as the path says.
func start(t *testing.T, s Server) (_ pipes, stop func(), stopped <-chan struct{}) {
	s.Log = slog.New(slog.DiscardHandler)
	s.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, err := io.Copy(io.Discard, r.Body); err != nil {
			w.WriteHeader(http.StatusBadRequest)
		}
		takes, _ := time.ParseDuration(r.URL.Path[1:])
		select {
		case <-time.After(takes):
		case <-r.Context().Done():
		}
	})
	listener, done := make(pipes), make(chan struct{})
	ctx, stop := context.WithCancel(t.Context())
	go func() {
		defer close(done)
		if err := s.Serve(ctx, listener); err != nil {
			t.Error(err)
		}
	}()
	t.Cleanup(func() { <-done })
	return listener, stop, done
}

func get(takes string) string {
	return "GET /" + takes + " HTTP/1.1\r\nHost: tacit\r\nConnection: close\r\n\r\n"
}

func answered(conn net.Conn) bool {
	reply, _ := io.ReadAll(conn)
	return strings.HasPrefix(string(reply), "HTTP/1.1 200")
}

func TestSlowClientsAreCutOff(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"":                          10 * time.Second,
		"GET / HTTP/1.1\r\nHost: t": 10 * time.Second,
		"POST / HTTP/1.1\r\nHost: t\r\nContent-Length: 9\r\n\r\n{": time.Minute,
		"GET / HTTP/1.1\r\nHost: t\r\n\r\n":                        2 * time.Minute,
	} {
		synctest.Test(t, func(t *testing.T) {
			listener, _, _ := start(t, Server{})
			began := time.Now()
			_, _ = io.ReadAll(listener.send(text))
			if took := time.Since(began); took < want || took > want+time.Second {
				t.Errorf("%q was cut off after %v, want %v", text, took, want)
			}
		})
	}
}

func TestAClientThatNeverReadsIsCutOff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		listener, _, _ := start(t, Server{})
		conn := listener.send(get("0s"))
		time.Sleep(91 * time.Second)
		if answered(conn) {
			t.Error("the reply was still waiting")
		}
	})
}

func TestTheStalestConnectionMakesRoom(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		listener, _, _ := start(t, Server{Connections: 2})
		oldest, silent := listener.send(""), listener.send("")
		_, _ = io.WriteString(oldest, get("1s"))
		synctest.Wait()
		newest, began := listener.send(get("1s")), time.Now()
		if _, _ = io.ReadAll(silent); time.Since(began) > 0 {
			t.Error("the silent connection was kept")
		}
		if !answered(oldest) || !answered(newest) {
			t.Error("a request was lost")
		}
	})
}

func TestShutdownFinishesRequestsAndThenWork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		var told time.Duration
		listener, stop, stopped := start(t, Server{Delay: 5 * time.Second, Work: func(ctx context.Context) {
			<-ctx.Done()
			told = time.Since(began)
			time.Sleep(3 * time.Second)
		}})
		inHand := listener.send(get("8s"))
		stop()
		time.Sleep(4 * time.Second)
		if !answered(listener.send(get("0s"))) {
			t.Error("a request within the delay was lost")
		}
		if !answered(inHand) {
			t.Error("the request in hand was lost")
		}
		if <-stopped; told < 8*time.Second || time.Since(began) != told+3*time.Second {
			t.Errorf("the work was told to stop after %v, and the server stopped after %v", told, time.Since(began))
		}
	})
}

func TestShutdownDoesNotWaitForEver(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		listener, stop, stopped := start(t, Server{})
		stuck, began := listener.send(get("1h")), time.Now()
		stop()
		if <-stopped; time.Since(began) != drainTime || answered(stuck) {
			t.Errorf("it stopped after %v", time.Since(began))
		}
	})
}
