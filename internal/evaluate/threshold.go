package evaluate

import (
	"math"
	"slices"
)

// Threshold returns the highest approval threshold, in hundredths, that leaves at most the
// given share of owners' logins unapproved, and the share of thieves, at home and elsewhere,
// that it approves. It is not ok if the trials are too few to show that share, or if gates
// alone stop more.
func (r *Results) Threshold(stepUpRate float64) (approve, falseAccepts float64, ok bool) {
	var scores []float64
	for _, t := range r.Trials {
		if t.Scenario == Owner && t.Gated {
			scores = append(scores, math.Inf(-1))
		} else if t.Scenario == Owner {
			scores = append(scores, t.Total)
		}
	}
	slices.Sort(scores)
	stopped := int(stepUpRate * float64(len(scores)))
	if !r.contest(decisionColumn, staged).decisive() || stopped < 1 || stopped >= len(scores) || math.IsInf(scores[stopped], -1) {
		return 0, 0, false
	}
	approve = math.Floor(100*scores[stopped]) / 100
	return approve, r.approved(approve, ThiefAtHome, ThiefElsewhere), true
}

// approved returns the share of some scenarios' trials that a threshold approves.
func (r *Results) approved(threshold float64, scenarios ...Scenario) float64 {
	var approved, all float64
	for _, t := range r.Trials {
		if slices.Contains(scenarios, t.Scenario) {
			if all++; !t.Gated && t.Total >= threshold {
				approved++
			}
		}
	}
	return approved / all
}
