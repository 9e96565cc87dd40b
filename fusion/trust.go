package fusion

import (
	"fmt"
	"math"
	"time"
)

// TrustName is the trust signal's name.
const TrustName = "trust"

// Offence is a reason to trust a user's next logins less. Values are stored.
type Offence uint8

// The offences, mildest first.
const (
	SteppedUp Offence = iota
	Denied
	Fraud
)

// Strike is one login's offence. It counts until it fades or is withdrawn.
type Strike struct {
	Time    time.Time
	Offence Offence
}

// GateTrust is the trust below which a login is gated.
const GateTrust = 0.48

// Trust runs from 0 to 1. The penalties are set so that three step-ups or two
// denials in a row reach the gate from any level, and one fewer from none.
const (
	neutralTrust  = 0.8
	highestTrust  = 0.9
	trustPerLogin = 0.01
	trustHalfLife = 7 * 24 * time.Hour
	// trustSlope is the score per unit of trust: one step-up costs 0.45, just
	// less than a known device earns.
	trustSlope = 3
	// trustCredit is the score of the highest trust. It is small because a
	// thief inherits it.
	trustCredit = 0.1
)

var penalties = [...]float64{SteppedUp: 0.15, Denied: 0.25, Fraud: 0.3}

// Penalty returns the trust that the strike still costs at a given time.
func (s Strike) Penalty(now time.Time) float64 {
	age := max(0, now.Sub(s.Time))
	return penalties[min(s.Offence, Fraud)] * math.Exp2(-float64(age)/float64(trustHalfLife))
}

// Trust judges a user's record over all their devices: how many logins were
// learnt, and the sum of their strikes' penalties at the time of this login.
func Trust(learnt int, penalty float64) (Finding, []Gate) {
	trust := max(0, min(highestTrust, neutralTrust+trustPerLogin*float64(learnt))-penalty)
	score := trustSlope * (trust - neutralTrust)
	if score > 0 {
		score = trustCredit * (trust - neutralTrust) / (highestTrust - neutralTrust)
	}
	reason := fmt.Sprintf("Trust is %.2f, with nothing recent against it.", trust)
	if penalty >= trustPerLogin {
		reason = fmt.Sprintf("Trust is %.2f, lowered by rejected or fraudulent logins that nobody has confirmed.", trust)
	}
	if trust < GateTrust {
		return Scored(TrustName, score, reason), []Gate{{GateLowTrust, reason}}
	}
	return Scored(TrustName, score, reason), nil
}

// TrustLevel returns the trust that gave a score of the trust signal.
func TrustLevel(score float64) float64 {
	if score > 0 {
		return neutralTrust + score*(highestTrust-neutralTrust)/trustCredit
	}
	return max(0, neutralTrust+score/trustSlope)
}
