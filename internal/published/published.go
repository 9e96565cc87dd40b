// Package published is the recipe of "Implicit Secondary Authentication for
// Sustainable SMS Authentication", equations 1 to 12, with none of Tacit's
// improvements. It is the baseline that Tacit is measured against, and never
// decides a login. Its scores are negated so that higher means more like the
// owner; they are not likelihood ratios.
//
// Where the paper is silent, these choices were made:
//
//   - The placement classifier is Tacit's. A placement with fewer than three
//     traces uses the user's first three of any placement.
//   - Traces of unequal length are averaged over the shortest.
//   - A peak is the first step of 0.01 or more between neighbouring samples.
//     Without a gyroscope, the accelerometer's y axis stands in.
//   - Two samples cost their absolute difference. The behaviour score sums the
//     cumulative distances of equation 10, as the text says, without the
//     division by path length in equation 9.
//   - The access points registered are the three with the highest total level
//     above -100 dBm over the nine captures, and the Bluetooth device likewise.
//     A missing position is 0°, 0°, as is the position that matches nothing.
//   - The autoencoder divides its five inputs by 100 and has one tanh layer of
//     three units, trained by Adam from a fixed seed.
//   - A login with only one of the two scores is judged on that one.
//   - The threshold is the product of the worst behaviour and the worst
//     environment among the captures that were registered. No error rate that
//     Tacit publishes depends on it.
package published

import (
	"fmt"
	"slices"

	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/capture"
	"github.com/tacit/tacit/internal/evidence"
)

// The two scores go by the names of the signals that replace them.
const (
	behaviourName   = "pickup"
	environmentName = "place"
)

// Recipe is the paper's scheme. It is safe for concurrent use.
type Recipe struct{ signals []string }

// New returns the whole recipe, or just one of its scores if only names it.
func New(only string) (Recipe, error) {
	switch only {
	case "":
		return Recipe{[]string{behaviourName, environmentName}}, nil
	case behaviourName, environmentName:
		return Recipe{[]string{only}}, nil
	}
	return Recipe{}, fmt.Errorf("the published recipe has no signal %q; its signals are %s and %s", only, behaviourName, environmentName)
}

// Recording is what the recipe reads of one capture.
type Recording struct {
	movement     *movement
	surroundings *evidence.Evidence
}

// At returns the recording as if it were made in the surroundings of another.
func (r Recording) At(home Recording) Recording { return Recording{r.movement, home.surroundings} }

// Profile is a registered user.
type Profile struct {
	behaviour   *behaviourModel
	environment *environmentModel
}

// Signals names the scores that the recipe reports.
func (r Recipe) Signals() []string { return r.signals }

// Extract keeps what the recipe's scores need.
func (r Recipe) Extract(c *capture.Capture) (kept Recording) {
	if slices.Contains(r.signals, behaviourName) {
		kept.movement = movementOf(c.Evidence)
	}
	if slices.Contains(r.signals, environmentName) {
		kept.surroundings = surroundingsOf(c.Evidence)
	}
	return kept
}

// Enrol registers a user from their earliest recordings.
func (Recipe) Enrol(recordings []Recording) (p Profile, err error) {
	var movements []*movement
	var places []*evidence.Evidence
	for _, r := range recordings {
		if r.movement != nil {
			movements = append(movements, r.movement)
		}
		if r.surroundings != nil {
			places = append(places, r.surroundings)
		}
	}
	if len(movements) > 0 {
		p.behaviour = registerBehaviour(movements)
	}
	if len(places) > 0 {
		p.environment, err = registerEnvironment(places)
	}
	return p, err
}

// Judge applies equation 12. A login with neither score is a step-up.
func (Recipe) Judge(probe Recording, p Profile) fusion.Decision {
	d := fusion.Decision{Outcome: fusion.StepUp, Profile: fusion.Ready}
	score, threshold := 1.0, 1.0
	if distance, ok := p.behaviour.score(probe.movement); ok {
		score, threshold = distance, p.behaviour.worst
		d.Signals = append(d.Signals, fusion.Scored(behaviourName, -distance, "The summed DTW distance from the mean trace, negated."))
	}
	if p.environment != nil && probe.surroundings != nil {
		confidence := p.environment.score(probe.surroundings)
		score, threshold = score*(1-confidence), threshold*(1-p.environment.worst)
		d.Signals = append(d.Signals, fusion.Scored(environmentName, confidence, "The autoencoder's confidence in the place."))
	}
	if len(d.Signals) > 0 {
		if d.Score, d.Outcome = -score, fusion.Deny; score <= threshold {
			d.Outcome = fusion.Approve
		}
	}
	return d
}
