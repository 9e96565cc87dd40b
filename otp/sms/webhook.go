package sms

import (
	"context"
	"net/http"
	"strconv"

	"github.com/go-json-experiment/json"

	"github.com/tacit/tacit/internal/webhook"
)

// Webhook posts each message to the operator's own gateway.
type Webhook struct {
	endpoint  *webhook.Endpoint
	transport http.RoundTripper
}

// NewWebhook returns a sender that posts to an endpoint.
func NewWebhook(endpoint *webhook.Endpoint) *Webhook {
	return &Webhook{endpoint, newTransport()}
}

// Payload is the body of the SMS webhook.
type Payload struct {
	ID           string `json:"id"`
	Verification string `json:"verification_id"`
	To           string `json:"to"`
	Text         string `json:"text"`
}

// Send posts the message.
func (w *Webhook) Send(ctx context.Context, m Message) Result {
	result := Result{Gateway: "webhook"}
	body, err := json.Marshal(Payload{m.ID, m.Verification, m.To, m.Text})
	var request *http.Request
	if err == nil {
		request, err = w.endpoint.Request(ctx, m.ID, body)
	}
	if err != nil {
		result.Outcome, result.Detail = Rejected, "the message could not be encoded"
		return result
	}
	try := attempt{ctx: ctx, transport: w.transport}
	reply, err := try.RoundTrip(request)
	if err != nil {
		return try.unanswered(result.Gateway)
	}
	defer reply.Body.Close()
	if result.Outcome = webhookOutcome(reply.StatusCode); result.Outcome != Accepted {
		result.Detail = "HTTP " + strconv.Itoa(reply.StatusCode)
	}
	return result
}

func webhookOutcome(status int) Outcome {
	switch {
	case status/100 == 2:
		return Accepted
	case status == http.StatusTooManyRequests, status == http.StatusServiceUnavailable, status == http.StatusRequestTimeout:
		return NotTaken
	case status == http.StatusBadRequest, status == http.StatusUnprocessableEntity:
		return Rejected
	case status/100 == 3, status/100 == 4:
		return Misconfigured
	default: // a 500, or a proxy's 502 or 504, can follow a message that went out
		return Unsure
	}
}
