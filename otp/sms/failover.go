package sms

import (
	"context"
	"sync/atomic"
	"time"
)

// Failover sends through First, and through Second when First is down.
type Failover struct {
	First, Second Sender
	Now           func() time.Time
	// restUntil is when First is next preferred, in Unix nanoseconds.
	restUntil atomic.Int64
}

// rest is how long a gateway that failed is passed over.
const rest = 30 * time.Second

// Send gives the message to the other gateway only if the one before certainly
// did not take it. After an unsure attempt, it is later messages that move over.
func (f *Failover) Send(ctx context.Context, m Message) Result {
	order := []Sender{watched{f}, f.Second}
	if f.Now().UnixNano() < f.restUntil.Load() {
		order[0], order[1] = order[1], order[0]
	}
	before := order[0].Send(ctx, m)
	if before.Outcome != NotTaken && before.Outcome != Misconfigured {
		return before
	}
	result := order[1].Send(ctx, m)
	if result.Outcome == Misconfigured && before.Outcome == NotTaken {
		before, result = result, before // one of them may yet take it
	}
	result.Before = &before
	return result
}

// watched is First, resting after any failure that is not the message's own fault.
type watched struct{ *Failover }

func (w watched) Send(ctx context.Context, m Message) Result {
	result := w.First.Send(ctx, m)
	if result.Outcome != Accepted && result.Outcome != Rejected {
		w.restUntil.Store(w.Now().Add(rest).UnixNano())
	}
	return result
}
