package evaluate

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// Suggest returns the highest approval threshold, in hundredths, that leaves at most the
// given share of owners' logins unapproved. Its error says why the trials can show none.
func (r *Results) Suggest(stepUpRate float64) (*Suggestion, error) {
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
	switch {
	case !r.contest(decisionColumn, staged).decisive():
		return nil, fmt.Errorf("it takes %d people, with %d trials", MinPeople, MinTrials)
	case stopped < 1:
		return nil, fmt.Errorf("so small a share takes %.0f owner trials to see, and there are %d; ask for a larger one, or wait for more logins", math.Ceil(1/stepUpRate), len(scores))
	case math.IsInf(scores[stopped], -1):
		return nil, errors.New("gates alone stop more owners than that")
	}
	approve := math.Floor(100*scores[stopped]) / 100
	return &Suggestion{stepUpRate, approve, r.approved(approve, ThiefElsewhere), r.approved(approve, ThiefAtHome)}, nil
}

// approved returns the share of a scenario's trials that a threshold approves.
func (r *Results) approved(threshold float64, scenario Scenario) float64 {
	var approved, all float64
	for _, t := range r.Trials {
		if t.Scenario == scenario {
			if all++; !t.Gated && t.Total >= threshold {
				approved++
			}
		}
	}
	return approved / max(1, all)
}
