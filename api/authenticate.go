package api

import (
	"bytes"
	"net/http"
	"strings"

	"github.com/tacit/tacit/internal/login"
	"github.com/tacit/tacit/internal/proof"
	"github.com/tacit/tacit/internal/refusal"
)

type authenticator func(r *http.Request, bearer string) (login.Caller, error)

func anyone(*http.Request, string) (login.Caller, error) { return login.Caller{}, nil }

func (a *api) bank(h handler) http.HandlerFunc {
	return a.serve(a.keyHolder, a.within(a.lanes.bank, h))
}

// keyHolder authenticates a bank.
func (a *api) keyHolder(r *http.Request, key string) (login.Caller, error) {
	if a.certified && (r.TLS == nil || len(r.TLS.VerifiedChains) == 0) {
		return login.Caller{}, refusal.New(refusal.Unauthorized, "this call needs a TLS client certificate as well as an API key")
	}
	return a.login.Bank(r.Context(), key)
}

func (a *api) device(h handler) http.HandlerFunc {
	serve := a.serve(func(_ *http.Request, token string) (login.Caller, error) { return a.login.Device(token) }, a.within(a.lanes.customers, h))
	return func(w http.ResponseWriter, r *http.Request) {
		allowAnyPage(w.Header())
		serve(w, r)
	}
}

// allowAnyPage lets a collector in the bank's own pages call the device API. Any
// origin is safe, since the token is the only credential and no cookie is.
func allowAnyPage(header http.Header) {
	header.Set("Access-Control-Allow-Origin", "*")
}

func preflight(w http.ResponseWriter, _ *http.Request) {
	allowAnyPage(w.Header())
	w.Header().Set("Access-Control-Allow-Headers", "Authorization, Content-Type, Idempotency-Key, "+proof.Header)
	w.Header().Set("Access-Control-Max-Age", "7200")
	w.WriteHeader(http.StatusNoContent)
}

// serve authenticates before it reads a byte of the body.
func (a *api) serve(authenticate authenticator, h handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		c := &call{writer: w, request: r, buffer: buffers.Get().(*bytes.Buffer)}
		defer recycle(c.buffer)
		var err error
		if c.caller, err = authenticate(r, bearer(r)); err == nil {
			err = h(c)
		}
		if err != nil {
			a.fail(c, err)
		}
	}
}

func bearer(r *http.Request) string {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}
