package fusion

import (
	"math"

	"github.com/tacit/tacit/internal/evidence"
)

// A session's trust is one value over all of the user's devices. It rises a
// little with each window that matches the owner, and falls with each that does not.
const (
	// SessionStart is more than one fall above SessionLock, so a single bad window never locks a new session.
	SessionStart = 0.97
	// SessionLock is the trust below which a session locks.
	SessionLock    = 0.8
	sessionCeiling = 1
)

// GateSessionLocked is the gate of the record that a lock leaves.
const GateSessionLocked = "session_locked"

// Pace is how far one window can move a session's trust.
type Pace struct{ Rise, Fall float64 }

// paces is by the kind of device. docs/sessions.md has the measurements behind them.
var paces = map[evidence.Kind]Pace{
	evidence.Phone:  {Rise: 0.05, Fall: 0.16},
	evidence.Tablet: {Rise: 0.05, Fall: 0.16},
	evidence.Watch:  {Rise: 0.05, Fall: 0.10},
}

// PaceOf returns the pace for a kind of device, which is a phone unless stated.
func PaceOf(kind evidence.Kind) Pace {
	if pace, ok := paces[kind]; ok {
		return pace
	}
	return paces[evidence.Phone]
}

// Move returns the trust after a window with a score. Each step is scaled by how
// sure the score is, so a window that says little changes little.
func (p Pace) Move(trust, score float64) float64 {
	sure := math.Tanh(score / 2) // the owner's probability less the impostor's
	if sure >= 0 {
		return min(sessionCeiling, trust+p.Rise*sure)
	}
	return max(0, trust+p.Fall*sure)
}
