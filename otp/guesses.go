package otp

import (
	"time"

	"github.com/tacit/tacit/internal/refusal"
)

// Guesses counts one user's wrong codes in a row, over all of their
// verifications: a new code must not reset the count (NIST SP 800-63B-4 §3.1.3.2).
type Guesses struct {
	// Wrong is the count since the last block began.
	Wrong        int
	BlockedUntil time.Time
}

// Allow refuses while the user is blocked.
func (g *Guesses) Allow(now time.Time) error {
	if now.Before(g.BlockedUntil) {
		return refusal.Wait(refusal.Blocked, g.BlockedUntil, "too many wrong codes; the user is blocked until %s",
			g.BlockedUntil.UTC().Format(time.RFC3339))
	}
	return nil
}

// Left returns how many guesses may still be made.
func (g *Guesses) Left(rules Rules, now time.Time) int {
	if g.Allow(now) != nil {
		return 0
	}
	return max(1, rules.Failures-g.Wrong)
}

func (g *Guesses) count(rules Rules, now time.Time) {
	if g.Wrong++; g.Wrong >= rules.Failures {
		g.Wrong, g.BlockedUntil = 0, now.Add(rules.Block)
	}
}
