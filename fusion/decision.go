// Package fusion turns signal scores into one decision. Scores are natural-log
// likelihood ratios, owner against impostor, so they are added; gates stand
// outside the sum. Nothing here reads a clock or does I/O.
package fusion

// Outcome is the answer to a login whose code was right.
type Outcome string

// The outcomes.
const (
	Approve Outcome = "approve"
	StepUp  Outcome = "step_up"
	Deny    Outcome = "deny"
)

// State says how much is known of a user or of one of their devices.
type State string

// The states. Only a device can be revoked, and only a user can have none.
const (
	None     State = "none"
	Learning State = "learning"
	Ready    State = "ready"
	Revoked  State = "revoked"
)

// Gates lists the names of the gates.
var Gates = []string{
	GateUnknownDevice, GateMissingDevice, GateRevokedDevice, GateWithheldSensor, GateReplay,
	GateLowTrust, GateUnconfirmedNumber, GateSIMSwap, GateNoProfile, GateSignalFault, GateSessionLocked, GateAfterLock,
}

// Gate is a fact that makes the outcome a step-up at best, whatever the score.
type Gate struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

// The names of the gates.
const (
	GateNoProfile         = "no_profile"
	GateMissingDevice     = "missing_device"
	GateUnknownDevice     = "unknown_device"
	GateRevokedDevice     = "revoked_device"
	GateWithheldSensor    = "withheld_sensor"
	GateReplay            = "replay"
	GateLowTrust          = "low_trust"
	GateSignalFault       = "signal_fault"
	GateUnconfirmedNumber = "unconfirmed_number"
	GateSIMSwap           = "sim_swap"
)

// Finding is what one signal made of a login.
type Finding struct {
	Name string `json:"name"`
	// Score is nil if the signal abstained.
	Score  *float64 `json:"score"`
	Reason string   `json:"reason"`
}

// Scored returns the finding of a signal that has a score.
func Scored(name string, score float64, reason string) Finding {
	return Finding{Name: name, Score: &score, Reason: reason}
}

// Abstained returns the finding of a signal that has nothing to say.
func Abstained(name, reason string) Finding {
	return Finding{Name: name, Reason: reason}
}

// Decision is an outcome with everything needed to explain it later.
type Decision struct {
	Outcome       Outcome   `json:"outcome"`
	Score         float64   `json:"score"`
	Profile       State     `json:"profile"`
	PolicyVersion string    `json:"policy_version"`
	ModelVersion  string    `json:"model_version"`
	Signals       []Finding `json:"signals"`
	Gates         []Gate    `json:"gates"`
	// Deniable is whether behaviour was far enough against the login for any threshold to deny it.
	Deniable bool `json:"-" cbor:"deniable,omitzero"`
}

// Gated reports whether the named gate applied.
func (d Decision) Gated(name string) bool {
	for _, gate := range d.Gates {
		if gate.Name == name {
			return true
		}
	}
	return false
}
