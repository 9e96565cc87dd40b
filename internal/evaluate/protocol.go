package evaluate

import (
	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/published"
)

// Protocol says which trials are made.
type Protocol struct {
	// Enrol is how many of each person's first confirmed logins are learnt.
	Enrol int
	// Probes is the most of each person's later logins that are tried.
	Probes int
	// Rivals is the most recordings of other people that are tried against each owner. Zero is all.
	Rivals int
	// AnySession also probes with the enrolment's own sessions when there are others.
	AnySession bool
	// Shuffle deals the recordings to people at random, after which nothing should tell them apart.
	Shuffle bool
	Seed    uint64
	Policy  fusion.Policy
	// Published, if set, is measured too, unless the recordings are shuffled.
	Published *published.Recipe
	// Progress, if set, is told the share of the trials that is done, one call at a time.
	Progress func(share float64)
}

// DefaultProtocol enrols five logins, and uses the default policy.
func DefaultProtocol() Protocol {
	return Protocol{Enrol: 5, Probes: 20, Rivals: 20, Seed: 1, Policy: fusion.DefaultPolicy()}
}

// Scenario says who made a trial's recording, and where.
type Scenario uint8

// The scenarios. A thief is another person's recording, presented on the owner's device.
const (
	Owner Scenario = iota
	// ThiefElsewhere keeps the surroundings in which the recording was made.
	ThiefElsewhere
	// ThiefAtHome has the surroundings of one of the owner's probes.
	ThiefAtHome
	// RealFraud is a login as the owner that was judged a fraud.
	RealFraud
)
