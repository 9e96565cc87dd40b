package simulate

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/tacit/tacit/api/wire"
	"github.com/tacit/tacit/internal/evidence"
)

// Bank calls the bank API as an integration would, and types its customers' codes for them.
type Bank struct {
	URL, Key string
	Client   *http.Client
	Gateway  *Gateway
}

// Call makes one request, and reads a successful reply into result unless that is nil.
func (b *Bank) Call(ctx context.Context, method, path string, body, result any) error {
	var data []byte
	if body != nil {
		var err error
		if data, err = json.Marshal(body); err != nil {
			return err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, b.URL+path, bytes.NewReader(data))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+b.Key)
	request.Header.Set("Content-Type", "application/json")
	reply, err := b.Client.Do(request)
	if err != nil {
		return err
	}
	defer reply.Body.Close()
	switch data, err = io.ReadAll(reply.Body); {
	case err == nil && reply.StatusCode/100 != 2:
		return fmt.Errorf("%s %s: %s: %s", method, path, reply.Status, data)
	case err != nil || result == nil:
		return err
	}
	return json.Unmarshal(data, result)
}

// Login starts a verification, waits for its SMS, and checks the code with the evidence.
func (b *Bank) Login(ctx context.Context, start wire.StartRequest, recorded *evidence.Evidence) (*wire.Verification, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	var started, decided wire.Verification
	if err := b.Call(ctx, http.MethodPost, "/v1/verifications", start, &started); err != nil {
		return nil, err
	}
	code, err := b.Gateway.Code(ctx, started.ID)
	if err != nil {
		return nil, err
	}
	check := wire.CheckRequest{Code: code, Evidence: recorded, Transaction: start.Transaction}
	return &decided, b.Call(ctx, http.MethodPost, "/v1/verifications/"+started.ID+"/check", check, &decided)
}

// Feedback gives a verdict on a login.
func (b *Bank) Feedback(ctx context.Context, verification string, verdict wire.Verdict) error {
	return b.Call(ctx, http.MethodPost, "/v1/verifications/"+verification+"/feedback", wire.FeedbackRequest{Verdict: verdict}, nil)
}
