package simulate

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"sync"

	"github.com/go-json-experiment/json"

	"github.com/tacit/tacit/otp/sms"
)

// Gateway is a receiver for the SMS webhook that keeps messages instead of sending them.
// The zero value is ready to use.
type Gateway struct {
	// OnMessage, if set, sees each message as it arrives.
	OnMessage func(sms.Payload)

	mu       sync.Mutex
	messages map[string][]sms.Payload // by verification
	arrived  chan struct{}
}

func (g *Gateway) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var message sms.Payload
	if err := json.UnmarshalRead(r.Body, &message); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	if g.OnMessage != nil {
		g.OnMessage(message)
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.messages == nil {
		g.messages = map[string][]sms.Payload{}
	}
	g.messages[message.Verification] = append(g.messages[message.Verification], message)
	if g.arrived != nil {
		close(g.arrived)
		g.arrived = nil
	}
	w.WriteHeader(http.StatusNoContent)
}

// Messages returns what has arrived for a verification.
func (g *Gateway) Messages(verification string) []sms.Payload {
	messages, _ := g.look(verification)
	return messages
}

func (g *Gateway) look(verification string) ([]sms.Payload, <-chan struct{}) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.arrived == nil {
		g.arrived = make(chan struct{})
	}
	return slices.Clone(g.messages[verification]), g.arrived
}

var codeForm = regexp.MustCompile(`\d{6,}`)

// Code waits for a verification's first message, and reads the code in it.
func (g *Gateway) Code(ctx context.Context, verification string) (string, error) {
	for {
		messages, arrived := g.look(verification)
		if len(messages) > 0 {
			return codeForm.FindString(messages[0].Text), nil
		}
		select {
		case <-arrived:
		case <-ctx.Done():
			return "", fmt.Errorf("no SMS arrived: %w", ctx.Err())
		}
	}
}
