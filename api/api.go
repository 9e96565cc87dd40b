// Package api is Tacit over HTTP: the bank API and the device API. It reads and
// checks requests, calls package login, and writes replies.
package api

import (
	"cmp"
	"log/slog"
	"net/http"
	"net/netip"
	"strings"
	"sync/atomic"

	"github.com/go-chi/chi/v5"

	"github.com/tacit/tacit"
	"github.com/tacit/tacit/internal/login"
	"github.com/tacit/tacit/internal/metrics"
	"github.com/tacit/tacit/internal/refusal"
	"github.com/tacit/tacit/otp/sms"
	"github.com/tacit/tacit/web/collector"
	"github.com/tacit/tacit/web/console"
	"github.com/tacit/tacit/web/page"
)

type api struct {
	login     *login.Service
	log       *slog.Logger
	twilio    *sms.TwilioAccount
	metrics   *metrics.Metrics
	proxies   []netip.Prefix
	stopping  <-chan struct{}
	certified bool
	lanes     lanes
	// warned is the Unix second in which a 503 was last logged.
	warned atomic.Int64
}

// Options are what the API needs beside the service.
type Options struct {
	Log *slog.Logger
	// Twilio is the account whose status callbacks are accepted, or nil.
	Twilio *sms.TwilioAccount
	// FramedPage lets pages of the same origin show the hosted page in a frame.
	FramedPage bool
	// Console is the analyst's console, or nil.
	Console http.Handler
	// Metrics may be nil.
	Metrics *metrics.Metrics
	// Proxies are the peers whose X-Forwarded-For is believed.
	Proxies []netip.Prefix
	// Stopping, once closed, makes /readyz fail.
	Stopping <-chan struct{}
	// ClientCertificates makes a call with an API key need a verified certificate too.
	ClientCertificates bool
	// Requests and UploadMiB replace their defaults, unless they are zero.
	Requests, UploadMiB int
}

// New returns the routes that openapi.yaml describes.
func New(service *login.Service, o Options) chi.Router {
	o.Log = cmp.Or(o.Log, slog.Default())
	a := &api{
		login: service, log: o.Log, twilio: o.Twilio, metrics: o.Metrics, proxies: o.Proxies, stopping: o.Stopping,
		certified: o.ClientCertificates, lanes: newLanes(o),
	}
	r := chi.NewRouter()
	r.Use(a.observe)

	r.Post("/v1/verifications", a.bank(a.start))
	r.Get("/v1/verifications", a.bank(a.list))
	r.Get("/v1/verifications/{id}", a.bank(a.onVerification(service.Get)))
	r.Post("/v1/verifications/{id}/evidence", a.bank(a.addEvidence))
	r.Post("/v1/verifications/{id}/check", a.bank(a.check))
	r.Post("/v1/verifications/{id}/resend", a.bank(a.onVerification(service.Resend)))
	r.Post("/v1/verifications/{id}/cancel", a.bank(a.onVerification(service.Cancel)))
	r.Post("/v1/verifications/{id}/feedback", a.bank(a.feedback))

	r.Post("/v1/sessions", a.bank(a.openSession))
	r.Get("/v1/sessions/{id}", a.bank(onSession(service.Session)))
	r.Post("/v1/sessions/{id}/evidence", a.bank(a.addWindow))
	r.Post("/v1/sessions/{id}/end", a.bank(onSession(service.EndSession)))

	r.Get("/v1/users/{user_id}", a.bank(a.user))
	r.Delete("/v1/users/{user_id}", a.bank(onUser(service.Erase)))
	r.Delete("/v1/users/{user_id}/profile", a.bank(onUser(service.Forget)))
	r.Put("/v1/users/{user_id}/phone", a.bank(a.confirmPhone))
	r.Post("/v1/users/{user_id}/unlock", a.bank(onUser(service.Unlock)))
	r.Get("/v1/users/{user_id}/export", a.bank(a.export))
	r.Get("/v1/users/{user_id}/devices", a.bank(a.devices))
	r.Delete("/v1/users/{user_id}/devices/{device_id}", a.bank(a.revokeDevice))
	r.Post("/v1/numbers/unlock", a.bank(onNumber(service.UnlockNumber)))
	r.Post("/v1/numbers/erase", a.bank(onNumber(service.EraseNumber)))
	r.Post(TwilioStatusPath+"{message_id}", a.serve(anyone, a.within(a.lanes.others, a.twilioStatus)))

	for _, action := range []string{"status", "consent", "ready", "evidence", "check", "resend", "window"} {
		r.Options("/v1/device/"+action, preflight)
	}
	r.Get("/v1/device/status", a.device(a.onVerification(service.Get)))
	r.Post("/v1/device/consent", a.device(a.consent))
	r.Post("/v1/device/ready", a.device(a.onVerification(service.Recording)))
	r.Post("/v1/device/evidence", a.device(a.addEvidence))
	r.Post("/v1/device/check", a.device(a.deviceCheck))
	r.Post("/v1/device/window", a.device(a.addWindow))
	r.Post("/v1/device/resend", a.device(a.onVerification(service.Resend)))

	r.Post("/v2/Services/{ServiceSid}/Verifications", a.dialect(a.twilioCreate))
	r.Get("/v2/Services/{ServiceSid}/Verifications/{Sid}", a.dialect(a.twilioFetch))
	r.Post("/v2/Services/{ServiceSid}/Verifications/{Sid}", a.dialect(a.twilioCancel))
	r.Post("/v2/Services/{ServiceSid}/VerificationCheck", a.dialect(a.twilioCheck))

	r.Get("/healthz", document("text/plain", []byte("ok\n")))
	r.Get("/readyz", a.serve(anyone, a.ready))
	r.Get("/.well-known/jwks.json", jwks(service))
	r.Mount(page.Path, a.hosted(page.Handler(service, page.Options{Log: o.Log, Framed: o.FramedPage})))
	if o.Console != nil {
		r.Mount(console.Path, browsing(a.lanes.others, o.Console))
	}
	r.Get("/docs", referencePage())
	r.Get("/openapi.yaml", document("application/yaml", tacit.OpenAPI))

	r.NotFound(a.serve(anyone, func(*call) error {
		return refusal.New(refusal.NotFound, "there is no such path; /openapi.yaml lists them")
	}))
	r.Get(collector.Path+"{module}", collector.Handler(r.NotFoundHandler()))
	r.MethodNotAllowed(a.serve(anyone, func(c *call) error {
		allowed := allowedMethods(r, c.request)
		c.writer.Header().Set("Allow", allowed)
		return refusal.New(wrongMethod, "this path takes %s", allowed)
	}))
	return r
}

func allowedMethods(routes chi.Routes, request *http.Request) string {
	var allowed []string
	for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodDelete} {
		if routes.Match(chi.NewRouteContext(), method, request.URL.EscapedPath()) {
			allowed = append(allowed, method)
		}
	}
	return strings.Join(allowed, ", ")
}

func document(contentType string, body []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		_, _ = w.Write(body)
	}
}

func (a *api) ready(c *call) error {
	select {
	case <-a.stopping:
		metrics.Blame(c.writer, metrics.Stopping)
		return refusal.New(unavailable, "the service is stopping")
	default:
	}
	if err := a.login.Ready(c.request.Context()); err != nil {
		a.log.ErrorContext(c.context(), "not ready", "error", err)
		return refusal.New(unavailable, "the database does not answer")
	}
	document("text/plain", []byte("ok\n"))(c.writer, c.request)
	return nil
}
