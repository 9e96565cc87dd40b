package otp

import (
	"time"

	"github.com/tacit/tacit/internal/refusal"
)

// Guesses counts one user's wrong codes in a row, over all of their
// verifications: a new code must not reset the count (NIST SP 800-63B-4 §3.1.3.2).
type Guesses struct {
	// Wrong is the count since the last block began, and Total since the last right code.
	Wrong, Total int
	// Blocks is how many there have been since the last right code.
	Blocks       int
	BlockedUntil time.Time
}

// never is the end of a block that only an unlock lifts.
var never = time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC)

// Locked reports whether the hard stop has been reached.
func (g *Guesses) Locked() bool { return g.BlockedUntil.Equal(never) }

// Allow refuses while the user is blocked.
func (g *Guesses) Allow(now time.Time) error {
	switch {
	case g.Locked():
		return refusal.Wait(refusal.Locked, now.Add(24*time.Hour), "too many wrong codes; no more are accepted until the bank unlocks the user or, in the Twilio Verify dialect, the number")
	case now.Before(g.BlockedUntil):
		return refusal.Wait(refusal.Blocked, g.BlockedUntil, "too many wrong codes; the user is blocked until %s",
			g.BlockedUntil.UTC().Format(time.RFC3339))
	}
	return nil
}

// Left returns how many guesses may still be made.
func (g *Guesses) Left(rules Rules, now time.Time) int {
	if now.Before(g.BlockedUntil) {
		return 0
	}
	return max(1, min(rules.Failures-g.Wrong, rules.HardStop-g.Total))
}

// Count records a wrong code. Each block lasts twice as long as the one before.
func (g *Guesses) Count(rules Rules, now time.Time) {
	g.Wrong++
	switch g.Total++; {
	case g.Total >= rules.HardStop:
		g.BlockedUntil = never
	case g.Wrong >= rules.Failures:
		g.BlockedUntil = now.Add(min(rules.LongestBlock, rules.Block<<min(g.Blocks, 12)))
		g.Wrong, g.Blocks = 0, g.Blocks+1
	}
}
