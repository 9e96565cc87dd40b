package fusion

// Policy sets the thresholds of the outcomes, in natural-log likelihood ratios.
type Policy struct {
	Version string
	// Approve is the lowest score that is approved.
	Approve float64
	// Deny is the highest score that can be denied.
	Deny float64
	// StepUpWithoutProfile gates users of whom nothing has been learnt.
	StepUpWithoutProfile bool
}

// DefaultPolicy approves when the evidence is not against the owner, and can
// deny when it is about 90 times likelier from an impostor.
func DefaultPolicy() Policy {
	return Policy{Version: "default-1", Approve: 0, Deny: -4.5}
}

// denyingConduct is the most that behaviour may score in a denied login: about
// six times likelier from an impostor. No policy can waive it.
const denyingConduct = -1.75

// Case is everything that is known about one login.
type Case struct {
	Profile      State
	ModelVersion string
	Findings     []Finding
	Gates        []Gate
	// Conduct is the part of the findings' sum that comes from comparing the
	// person's behaviour with the owner's. The rest is circumstance: place,
	// travel, trust, the device and whatever was absent.
	Conduct float64
}

// Decide applies the policy. Without a profile only gates count, and
// circumstance alone never denies. A score that is not a number is a step-up.
func (p Policy) Decide(c Case) Decision {
	d := Decision{
		Deniable:      c.Conduct <= denyingConduct,
		Profile:       c.Profile,
		PolicyVersion: p.Version,
		ModelVersion:  c.ModelVersion,
		Signals:       c.Findings,
		Gates:         append([]Gate{}, c.Gates...),
	}
	for _, finding := range c.Findings {
		if finding.Score != nil {
			d.Score += *finding.Score
		}
	}
	if c.Profile == None && p.StepUpWithoutProfile {
		d.Gates = append(d.Gates, Gate{GateNoProfile, "Nothing has been learnt about this user, and the policy asks for a step-up."})
	}
	d.Outcome = p.Outcome(d.Score, c.Profile, len(d.Gates) > 0, d.Deniable)
	return d
}

// Outcome applies the thresholds alone.
func (p Policy) Outcome(score float64, profile State, gated, deniable bool) Outcome {
	switch {
	case score <= p.Deny && deniable:
		return Deny
	case !gated && (profile == None || score >= p.Approve):
		return Approve
	}
	return StepUp
}
