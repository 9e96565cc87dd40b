// Package sms hands messages to gateways, and keeps the state of each delivery.
// Its one promise is that nobody gets two messages for one send: a message is
// tried again only when it is certain that the gateway did not take it.
package sms

import (
	"context"
	"time"
)

// Message is one SMS.
type Message struct {
	// ID is the same on every attempt at one send.
	ID           string
	Verification string
	// To is in E.164 form.
	To string
	// From is the Twilio sender for this country, or "" for the default one.
	From string
	Text string
	// Life is how long the code in it still works.
	Life time.Duration
}

// Sender is a gateway.
type Sender interface {
	// Send makes one attempt, within Timeout.
	Send(context.Context, Message) Result
}

// Timeout is how long a gateway has to answer.
const Timeout = 10 * time.Second

// Outcome is what is known after an attempt.
type Outcome int

// The outcomes. The zero value is the one that is always safe to assume.
const (
	// Unsure means that the gateway may have taken the message.
	Unsure Outcome = iota
	// Accepted means that the gateway took the message.
	Accepted
	// NotTaken means that it certainly did not, and may later.
	NotTaken
	// Rejected means that it will never take this message.
	Rejected
	// Misconfigured means that it will take nothing until the operator acts.
	Misconfigured
)

// Result is the end of one attempt.
type Result struct {
	Outcome Outcome
	// Gateway names the sender, and Reference is its own id for the message.
	Gateway, Reference string
	// Detail gives the cause of a failure. It holds no number, code or text.
	Detail string
	// Before is the same attempt's failure at the other gateway, if there was one.
	Before *Result
}
