// Package keys tells the owner from an impostor by how they type a code: the rhythm,
// how each key is touched and how the device moves meanwhile. It never knows the digits.
package keys

import (
	"fmt"

	"github.com/tacit/tacit/internal/signal"
)

// Name is the signal's name.
const Name = "keys"

const (
	readySamples = 4
	keptSamples  = 15
)

// Signal is the typing signal. The zero value scores without training.
type Signal struct{ model *model }

var (
	_ signal.Learner = Signal{}
	_ signal.Reducer = Signal{}
)

// Traits returns the signal's constants.
func (Signal) Traits() signal.Traits {
	return signal.Traits{
		Name:          Name,
		PerDevice:     true,
		Occasional:    true,
		Ready:         readySamples,
		Keep:          keptSamples,
		Floor:         floor,
		LearningFloor: learningFloor,
		Ceiling:       ceiling,
		Priors:        priors(),
	}
}

// Reduce takes the motion out of a sample.
func (s Signal) Reduce(stored signal.Sample) (signal.Sample, bool) {
	e, err := decode(stored.Data)
	if err != nil || !e.hasMotion() {
		return stored, false
	}
	return s.Refresh(signal.Sample{Kind: stored.Kind, Data: e.withoutMotion().encode()}), true
}

// detail is what Explain needs of a comparison.
type detail struct {
	posture posture
	// earlier counts the owner's samples, and alike those in the probe's stance.
	earlier, alike int
}

// Explain says how the typing compares with the owner's earlier codes.
func (Signal) Explain(match signal.Match, score float64) string {
	d, _ := match.Detail.(detail)
	earlier := "one earlier code"
	if d.earlier > 1 {
		earlier = fmt.Sprintf("%d earlier codes", d.earlier)
	}
	if d.posture.String() != "" && d.alike == 0 {
		earlier += ", typed in another posture"
	}
	what := "typing"
	if match.Kind == timesOnly {
		what = "rhythm of the typing"
	}
	return fmt.Sprintf("The %s%s %s the owner's %s.", what, d.posture, signal.Likeness(score), earlier)
}
