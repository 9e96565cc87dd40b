package fusion

import (
	"math"

	"github.com/tacit/tacit/internal/evidence"
)

// A session's trust is one value over all of the user's devices. It rises a
// little with each window that matches the owner, and falls with each that does not.
const (
	// SessionStart is more than one fall above SessionLock, so a single bad window never locks a new session.
	SessionStart = 0.95
	// SessionLock is the trust below which a session locks.
	SessionLock    = 0.8
	sessionCeiling = 1
	// matchingScore is the least score that counts as the owner's. It is a little over zero,
	// which caught more takeovers and locked no more owners within one day.
	matchingScore = 0.25
)

const (
	// GateSessionLocked is the gate of the record that a lock leaves.
	GateSessionLocked = "session_locked"
	// GateAfterLock stops a login from the device of a locked session, unless its behaviour speaks for the owner.
	GateAfterLock = "after_lock"
)

// Pace is how far one window can move a session's trust.
type Pace struct{ Rise, Fall float64 }

// paces is by the kind of device. Two falls lock a phone from any trust. A wrist tells
// people apart less well, so a watch takes three. docs/sessions.md has the measurements.
var paces = map[evidence.Kind]Pace{
	evidence.Phone:  {Rise: 0.1, Fall: 0.11},
	evidence.Tablet: {Rise: 0.1, Fall: 0.11},
	evidence.Watch:  {Rise: 0.1, Fall: 0.07},
}

// PaceOf returns the pace for a kind of device, which is a phone unless stated.
func PaceOf(kind evidence.Kind) Pace {
	if pace, ok := paces[kind]; ok {
		return pace
	}
	return paces[evidence.Phone]
}

// Move returns the trust after a window with a score. A match earns the rise times
// the probability that it is the owner, and anything else costs the whole fall.
func (p Pace) Move(trust, score float64) float64 {
	if score >= matchingScore {
		trust += p.Rise / (1 + math.Exp(-score))
	} else {
		trust -= p.Fall
	}
	return math.Round(1000*max(0, min(sessionCeiling, trust))) / 1000
}

// Typing, swipes, heart rate and breathing say too little for one window to move
// trust, so their scores add up in a lean.
const (
	// leanMemory is the share of the lean that outlasts each score. Scores of one sitting
	// err together, so a slight bias must never add up to a fall, however long it lasts.
	leanMemory = 0.7
	// A lean of leanAgainst is a fall, and one of leanFor a match.
	leanAgainst, leanFor = -3, 1.5
	// DoubtfulLean is the lean at which windows stop teaching.
	DoubtfulLean = -1
)

// Lean adds a weak score to a session's lean. Once that is strong enough, it moves
// the trust as one window would, and starts again.
func (p Pace) Lean(trust, lean, score float64) (newTrust, newLean float64) {
	if lean = leanMemory*lean + score; lean <= leanAgainst || lean >= leanFor {
		return p.Move(trust, lean), 0
	}
	return trust, lean
}
