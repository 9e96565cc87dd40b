// Package otp is the life of a one-time code, as a pure state machine. The
// clock and randomness are passed in, and the caller stores the result.
package otp

import (
	"crypto/rand"
	"crypto/subtle"
	"fmt"
	"io"
	"log/slog"
	"math"
	"math/big"
	"time"

	"github.com/tacit/tacit/internal/refusal"
	"github.com/tacit/tacit/internal/typed"
)

// Code is a one-time code. It prints as hidden; convert it to a string to use it.
type Code string

func (Code) String() string { return "[a code]" }

// LogValue hides the code from structured logs.
func (c Code) LogValue() slog.Value { return slog.StringValue(c.String()) }

// Status is where a verification stands. Every status but Pending is final.
type Status string

// The statuses. The three after Pending follow a right code.
const (
	Pending  Status = "pending"
	Approved Status = "approved"
	StepUp   Status = "step_up"
	Denied   Status = "denied"
	Failed   Status = "failed"
	Expired  Status = "expired"
	Canceled Status = "canceled"
)

// Decided reports whether the code was right.
func (s Status) Decided() bool { return s == Approved || s == StepUp || s == Denied }

// Challenge is one code and its state.
type Challenge struct {
	Code Code
	// Status stays Pending when time runs out; StatusAt allows for that.
	Status   Status
	Expires  time.Time
	Sends    int
	LastSent time.Time
}

// Issue makes a code that has not been sent. It may wait one life to be sent,
// and then has its whole life.
func Issue(rules Rules, random io.Reader, now time.Time) (Challenge, error) {
	n, err := rand.Int(random, big.NewInt(int64(math.Pow10(rules.Digits))))
	if err != nil {
		return Challenge{}, fmt.Errorf("drawing a code: %w", err)
	}
	code := Code(fmt.Sprintf("%0*d", rules.Digits, n.Int64()))
	return Challenge{Code: code, Status: Pending, Expires: now.Add(rules.Life)}, nil
}

// StatusAt returns the status at a time.
func (c *Challenge) StatusAt(now time.Time) Status {
	if c.Status == Pending && !now.Before(c.Expires) {
		return Expired
	}
	return c.Status
}

// Open refuses a challenge that is no longer pending.
func (c *Challenge) Open(now time.Time) error {
	status := c.StatusAt(now)
	if status == Pending {
		return nil
	}
	refused := refusal.New(refusal.NotPending, "the verification is no longer pending")
	refused.Status = string(status)
	return refused
}

// NextSend returns the time from which the code may be sent again.
func (c *Challenge) NextSend(rules Rules) time.Time {
	if c.Sends == 0 {
		return time.Time{}
	}
	return c.LastSent.Add(rules.ResendAfter)
}

// clockSlack lets a resend that is on time by one node's clock pass on another's.
const clockSlack = 2 * time.Second

// Send records that the code goes out. The first send starts its life; a resend
// repeats the code and does not extend it, so the first SMS stays good.
func (c *Challenge) Send(rules Rules, now time.Time) error {
	if err := c.Open(now); err != nil {
		return err
	}
	if next := c.NextSend(rules); now.Add(clockSlack).Before(next) {
		return refusal.Wait(refusal.TooSoon, next, "the code was asked for a moment ago, and is still good")
	}
	if c.Sends == 0 {
		c.Expires = now.Add(rules.Life)
	}
	c.Sends++
	c.LastSent = now
	return nil
}

// Cancel ends a pending challenge.
func (c *Challenge) Cancel(now time.Time) error {
	if err := c.Open(now); err != nil {
		return err
	}
	c.End(Canceled)
	return nil
}

// End gives the challenge a final status and forgets its code.
func (c *Challenge) End(status Status) { c.Status, c.Code = status, "" }

// Guessable refuses when no guess may be made, and changes nothing.
func (c *Challenge) Guessable(guesses *Guesses, now time.Time) error {
	// The challenge on which the block began also says when the block ends.
	if status := c.StatusAt(now); status == Pending || status == Failed {
		if err := guesses.Allow(now); err != nil {
			return err
		}
	}
	if err := c.Open(now); err != nil {
		return err
	}
	if c.Sends == 0 {
		return refusal.New(refusal.NotSent, "the code has not been sent yet")
	}
	return nil
}

// Check judges one guess. A wrong guess is a result to store, not an error, so
// that no rollback refunds it. A right one ends the challenge as Denied until the
// caller's decision says better, so that a code is accepted once whatever follows.
func (c *Challenge) Check(rules Rules, guesses *Guesses, guess string, now time.Time) (right bool, err error) {
	if err := c.Guessable(guesses, now); err != nil {
		return false, err
	}
	guesses.Count(rules, now)
	if subtle.ConstantTimeCompare([]byte(typed.Digits(guess)), []byte(c.Code)) == 1 {
		*guesses = Guesses{}
		c.End(Denied)
		return true, nil
	}
	if guesses.Left(rules, now) == 0 {
		c.End(Failed)
	}
	return false, nil
}
