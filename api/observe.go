package api

import (
	"cmp"
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/tacit/tacit/internal/access"
	"github.com/tacit/tacit/internal/metrics"
	"github.com/tacit/tacit/internal/refusal"
	"github.com/tacit/tacit/internal/requestlog"
)

// statusHungUp is nginx's status for a request whose client left. It is counted, and never sent.
const statusHungUp = 499

// recorder notes how a request was answered.
type recorder struct {
	http.ResponseWriter
	status int
	// cause is set for a 503 that is not the database's doing.
	cause metrics.Cause
}

func (w *recorder) WriteHeader(status int) {
	w.status = cmp.Or(w.status, status)
	w.ResponseWriter.WriteHeader(status)
}

func (w *recorder) Write(data []byte) (int, error) {
	w.status = cmp.Or(w.status, http.StatusOK)
	return w.ResponseWriter.Write(data)
}

// Unwrap is for http.ResponseController.
func (w *recorder) Unwrap() http.ResponseWriter { return w.ResponseWriter }

// Blame is for metrics.Blame.
func (w *recorder) Blame(cause metrics.Cause) { w.cause = cause }

// observe gives a request its id, contains its panic, and counts and logs its reply.
func (a *api) observe(next http.Handler) http.Handler {
	return http.HandlerFunc(func(plain http.ResponseWriter, r *http.Request) {
		began, id := time.Now(), requestlog.ID(r.Header.Get(requestlog.Header))
		w, r := &recorder{ResponseWriter: plain}, r.WithContext(requestlog.With(r.Context(), id))
		w.Header().Set(requestlog.Header, id)
		defer func() { a.account(w, r, time.Since(began)) }()
		defer a.contain(w, r)
		next.ServeHTTP(w, r)
	})
}

// contain, when deferred, turns a panic into a 500.
func (a *api) contain(w *recorder, r *http.Request) {
	cause := recover()
	if cause == nil {
		return
	}
	a.log.ErrorContext(r.Context(), "a request panicked", "route", routeOf(r), "panic", fmt.Sprint(cause), "stack", string(debug.Stack()))
	if w.status != 0 {
		w.status = http.StatusInternalServerError
		panic(http.ErrAbortHandler) // cuts the connection, so that half a reply is not taken for a whole one
	}
	a.fail(&call{writer: w, request: r}, refusal.New(internal, "the request failed; the service's log has the cause"))
}

func (a *api) account(w *recorder, r *http.Request, took time.Duration) {
	ctx, method, route, status := r.Context(), methodOf(r), routeOf(r), cmp.Or(w.status, http.StatusOK)
	if status >= http.StatusInternalServerError && ctx.Err() != nil {
		status = statusHungUp
	}
	a.metrics.Request(method, route, status, took)
	level := slog.LevelDebug
	switch {
	case status == http.StatusServiceUnavailable:
		a.metrics.Unavailable(cmp.Or(w.cause, metrics.Database))
		if a.mayWarn() {
			level = slog.LevelWarn
		}
	case status >= http.StatusInternalServerError:
		level = slog.LevelError
	case status >= http.StatusBadRequest:
		level = slog.LevelInfo
	}
	if a.log.Enabled(ctx, level) {
		a.log.LogAttrs(ctx, level, "request", slog.String("method", method), slog.String("route", route), slog.Int("status", status),
			slog.Float64("ms", float64(took.Microseconds())/1000), slog.String("client", access.SourceOf(r, a.proxies).String()))
	}
}

// mayWarn is true once a second, so that logging its 503s adds little to a node's overload.
func (a *api) mayWarn() bool {
	now := a.login.Now().Unix()
	return a.warned.Swap(now) != now
}

// routeOf returns the route's pattern, since a path can hold a token or a user id.
func routeOf(r *http.Request) string {
	return cmp.Or(chi.RouteContext(r.Context()).RoutePattern(), "unmatched")
}

// methodOf keeps a client's own words out of labels and logs.
func methodOf(r *http.Request) string {
	switch r.Method {
	case http.MethodGet, http.MethodHead, http.MethodPost, http.MethodPut, http.MethodDelete, http.MethodOptions:
		return r.Method
	}
	return "other"
}
