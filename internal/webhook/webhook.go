// Package webhook builds requests that are signed as Standard Webhooks.
package webhook

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	standard "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/tacit/tacit/internal/vault"
)

// Endpoint is a receiver that the operator has configured.
type Endpoint struct {
	url    *url.URL
	signer *standard.Webhook
}

const secretPrefix = "whsec_"

// Secret spells a key as a Standard Webhooks secret.
func Secret(key vault.Key) string { return secretPrefix + base64.StdEncoding.EncodeToString(key[:]) }

// NewEndpoint checks a receiver's secret, which the standard wants 24 to 64 bytes long.
func NewEndpoint(address *url.URL, secret string) (*Endpoint, error) {
	key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(secret, secretPrefix))
	if err != nil || len(key) < 24 || len(key) > 64 {
		return nil, errors.New("a webhook secret must be whsec_ followed by 24 to 64 bytes in base64")
	}
	signer, err := standard.NewWebhookRaw(key)
	return &Endpoint{address, signer}, err
}

// Request returns a POST of a JSON body. It is stamped by the system clock,
// which is what the receiver compares the stamp with.
func (e *Endpoint) Request(ctx context.Context, id string, body []byte) (*http.Request, error) {
	now := time.Now()
	signature, err := e.signer.Sign(id, now, body)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, e.url.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	if password, ok := e.url.User.Password(); ok {
		request.SetBasicAuth(e.url.User.Username(), password)
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "tacit")
	request.Header.Set(standard.HeaderWebhookID, id)
	request.Header.Set(standard.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	request.Header.Set(standard.HeaderWebhookSignature, signature)
	return request, nil
}

// WithoutURL strips the URL from an http.Client's error, since it may hold a token.
func WithoutURL(err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return wrapped.Err
	}
	return err
}
