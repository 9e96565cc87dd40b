// Package metrics counts what the service does, for Prometheus. Every label comes
// from a fixed list or is a tenant's name, so none can hold personal data.
package metrics

import (
	"net/http"
	"net/http/pprof"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/tacit/tacit/fusion"
)

// Metrics are one node's counts. A nil *Metrics counts nothing.
type Metrics struct {
	registry                                      *prometheus.Registry
	requests, unavailable, decisions, faults, sms *prometheus.CounterVec
	durations                                     *prometheus.HistogramVec
}

// Cause is why a request got a 503.
type Cause string

// The causes.
const (
	Database   Cause = "database"
	Overloaded Cause = "overloaded"
	Stopping   Cause = "stopping"
)

// Blame tells whoever counts a reply why it will be a 503. Otherwise the database is blamed.
func Blame(w http.ResponseWriter, cause Cause) {
	if counted, ok := w.(interface{ Blame(Cause) }); ok {
		counted.Blame(cause)
	}
}

// New returns the metrics of a node that scores the named signals.
func New(version string, signals []string) *Metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	with := promauto.With(registry)
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return with.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	m := &Metrics{
		registry:    registry,
		requests:    counter("tacit_http_requests_total", "Requests answered.", "method", "route", "status"),
		unavailable: counter("tacit_http_unavailable_total", "Requests answered with 503.", "cause"),
		decisions:   counter("tacit_decisions_total", "Logins decided. In observe mode, the outcome is what would have happened.", "tenant", "outcome"),
		faults:      counter("tacit_signal_faults_total", "Logins and session windows on which a signal failed.", "signal"),
		sms:         counter("tacit_sms_attempts_total", "Attempts to hand an SMS to a gateway.", "gateway", "result"),
		durations: with.NewHistogramVec(prometheus.HistogramOpts{
			Name: "tacit_http_request_duration_seconds", Help: "Time from a request's headers to its reply.",
			Buckets: []float64{0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10},
		}, []string{"method", "route"}),
	}
	with.NewGaugeVec(prometheus.GaugeOpts{Name: "tacit_build_info", Help: "Always 1."}, []string{"version"}).WithLabelValues(version).Set(1)
	// Prometheus sees no increase in a series that first appears at 1.
	for _, cause := range []Cause{Database, Overloaded, Stopping} {
		m.unavailable.WithLabelValues(string(cause))
	}
	for _, signal := range signals {
		m.faults.WithLabelValues(signal)
	}
	return m
}

// Request counts a reply. The route is a pattern, never a path.
func (m *Metrics) Request(method, route string, status int, took time.Duration) {
	if m != nil {
		m.requests.WithLabelValues(method, route, strconv.Itoa(status)).Inc()
		m.durations.WithLabelValues(method, route).Observe(took.Seconds())
	}
}

// Unavailable counts a 503.
func (m *Metrics) Unavailable(cause Cause) {
	if m != nil {
		m.unavailable.WithLabelValues(string(cause)).Inc()
	}
}

// Decision counts a decision that has been stored.
func (m *Metrics) Decision(tenant string, outcome fusion.Outcome) {
	if m != nil {
		m.decisions.WithLabelValues(tenant, string(outcome)).Inc()
	}
}

// SignalFault counts a signal's failure.
func (m *Metrics) SignalFault(signal string) {
	if m != nil {
		m.faults.WithLabelValues(signal).Inc()
	}
}

// Handler serves /metrics, and Go's profiles under /debug/pprof/. It leaves out
// the command line, which can hold a database's address.
func (m *Metrics) Handler() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{}))
	mux.HandleFunc("GET /debug/pprof/", pprof.Index)
	mux.HandleFunc("GET /debug/pprof/profile", pprof.Profile)
	mux.HandleFunc("GET /debug/pprof/trace", pprof.Trace)
	return mux
}
