package testbed

import (
	"net/http"
	"testing"
	"time"

	"github.com/tacit/tacit/api/wire"
)

// Fuzzed is one service for all of a fuzz target's inputs. Its client follows no redirect.
type Fuzzed struct {
	*Bed
	pending *Started
	users   int
}

// NewFuzzed starts a service for a fuzz target.
func NewFuzzed(f *testing.F, adjust ...func(*Bed)) *Fuzzed {
	b := New(f, adjust...)
	b.Bank.Client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &Fuzzed{Bed: b}
}

// Input makes failures those of one input's test.
func (b *Fuzzed) Input(t *testing.T) {
	transport := b.Bank.Client.Transport.(conforming)
	transport.t = t
	b.T, b.Bank.Client.Transport = t, transport
}

// Pending returns a pending verification. Once an input has ended it, the next is
// another user's on another day, so that no limit stands before the parsers.
func (b *Fuzzed) Pending() *Started {
	if b.pending == nil || Decode[wire.Verification](b.pending.Get()).Status != wire.StatusPending {
		b.users++
		b.Wait(24 * time.Hour)
		b.pending = b.Start(JSON{"user_id": Number(b.users), "phone": Number(b.users), "consent": true})
	}
	return b.pending
}

// Withstood fails the test if the service took the call for a fault of its own.
func (r Reply) Withstood() {
	r.t.Helper()
	if r.Status >= http.StatusInternalServerError {
		r.t.Fatalf("got %d: %s", r.Status, r.Body)
	}
}
