package otp

import (
	"slices"
	"time"

	"github.com/tacit/tacit/internal/refusal"
)

// Quota limits the SMS to one recipient.
type Quota struct {
	// Unanswered is the most sends within Window whose code was never entered.
	Unanswered int
	Window     time.Duration
	// Daily is the most sends, answered or not, in the 24 hours from the first.
	Daily int
}

// Sends is the recent SMS to one recipient.
type Sends struct {
	// Unanswered is oldest first.
	Unanswered []Send
	DayEnds    time.Time
	Today      int
}

// Send is one SMS.
type Send struct {
	Verification string
	At           time.Time
}

// Allow refuses a send that the quota has no room for. The recipient is a noun
// for the message, such as "number".
func (s *Sends) Allow(quota Quota, recipient string, now time.Time) error {
	if now.Before(s.DayEnds) && s.Today >= quota.Daily {
		return refusal.Wait(refusal.TooManySends, s.DayEnds, "this %s has had its %d codes for the day", recipient, quota.Daily)
	}
	if over := len(s.Unanswered) - quota.Unanswered; over >= 0 {
		if free := s.Unanswered[over].At.Add(quota.Window); now.Before(free) {
			return refusal.Wait(refusal.TooManySends, free, "this %s has had %d codes that nobody entered", recipient, quota.Unanswered)
		}
	}
	return nil
}

// Add records a send.
func (s *Sends) Add(quota Quota, verification string, now time.Time) {
	if !now.Before(s.DayEnds) {
		s.DayEnds, s.Today = now.Add(24*time.Hour), 0
	}
	s.Today++
	s.Unanswered = slices.DeleteFunc(s.Unanswered, func(old Send) bool { return !now.Before(old.At.Add(quota.Window)) })
	s.Unanswered = append(s.Unanswered, Send{verification, now})
}

// Answered leaves a completed verification's sends counting toward the day alone.
func (s *Sends) Answered(verification string) {
	s.Unanswered = slices.DeleteFunc(s.Unanswered, func(send Send) bool { return send.Verification == verification })
}

// Refund takes back a send that certainly never went out. It still counts toward the day.
func (s *Sends) Refund(send Send) {
	s.Unanswered = slices.DeleteFunc(s.Unanswered, func(old Send) bool { return old.Verification == send.Verification && old.At.Equal(send.At) })
}
