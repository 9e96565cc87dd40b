package sms

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"sync/atomic"
	"time"
)

// newTransport drops an idle connection before common servers do (Node.js waits
// five seconds), since a request that meets a closing one has an unknown fate.
func newTransport() *http.Transport {
	return &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         (&net.Dialer{Timeout: 3 * time.Second}).DialContext,
		TLSHandshakeTimeout: 3 * time.Second,
		MaxIdleConnsPerHost: 256,
		IdleConnTimeout:     4 * time.Second,
		ForceAttemptHTTP2:   true,
		DisableCompression:  true,
	}
}

// longestReply bounds what is read of a gateway's reply, in bytes.
const longestReply = 64 << 10

// attempt is one HTTP exchange that remembers how far it got. It follows no redirect.
type attempt struct {
	ctx       context.Context
	transport http.RoundTripper
	connected atomic.Bool
	// status is 0 until a reply arrives.
	status int
	err    error
}

// RoundTrip returns a reply whose body is already read and closed.
func (a *attempt) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithTimeout(a.ctx, Timeout)
	defer cancel()
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { a.connected.Store(true) }})
	reply, err := a.transport.RoundTrip(request.WithContext(ctx))
	if a.err = err; err != nil {
		return nil, err
	}
	a.status = reply.StatusCode
	if reply.Body != http.NoBody {
		body, _ := io.ReadAll(io.LimitReader(reply.Body, longestReply)) // the status stands even if the body is cut short
		_ = reply.Body.Close()
		reply.Body = io.NopCloser(bytes.NewReader(body))
	}
	return reply, nil
}

// unanswered classifies an attempt that got no reply.
func (a *attempt) unanswered(gateway string) Result {
	switch {
	case !a.connected.Load():
		return Result{Outcome: NotTaken, Gateway: gateway, Detail: "could not connect: " + a.err.Error()}
	case errors.Is(a.err, context.DeadlineExceeded):
		return Result{Outcome: Unsure, Gateway: gateway, Detail: "no reply in time"}
	default:
		return Result{Outcome: Unsure, Gateway: gateway, Detail: "the connection was lost before the reply"}
	}
}
