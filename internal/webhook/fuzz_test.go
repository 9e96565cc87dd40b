package webhook_test

import (
	"net/url"
	"testing"

	"github.com/tacit/tacit/internal/vault"
	"github.com/tacit/tacit/internal/webhook"
)

func FuzzSecret(f *testing.F) {
	f.Add(webhook.Secret(vault.Key{1}))
	f.Add("whsec_AAAA")
	f.Fuzz(func(t *testing.T, secret string) {
		endpoint, err := webhook.NewEndpoint(&url.URL{Scheme: "http", Host: "127.0.0.1"}, secret)
		if err != nil {
			return
		}
		if request, err := endpoint.Request(t.Context(), "1", []byte("{}")); err != nil || request.Header.Get("Webhook-Signature") == "" {
			t.Errorf("an accepted secret does not sign: %v", err)
		}
	})
}
