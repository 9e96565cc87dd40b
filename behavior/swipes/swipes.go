// Package swipes tells the owner from an impostor by how they draw a finger across
// the screen. A sample is the mean, over a few strokes, of measurements of how the
// device is held and how the hand moves.
package swipes

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tacit/tacit/behavior/vector"
	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/signal"
)

// Name is the signal's name.
const Name = "swipes"

// kind is that of every sample, since one sample holds strokes in any direction.
const kind = "touch"

const (
	readySamples = 3
	keptSamples  = 10
	// enoughStrokes is the fewest whose mean is steady enough for a trained model.
	enoughStrokes = 4
	// mostStrokes bounds the work on one recording. More of one sitting add little.
	mostStrokes = 16
)

// Signal is the swipes signal. The zero value has no trained model.
type Signal struct {
	norms *norms
	model *vector.Model
}

var (
	_ signal.Learner     = Signal{}
	_ signal.Pooler      = Signal{}
	_ signal.Reducer     = Signal{}
	_ signal.Illustrator = Signal{}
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
		Firmness:      firmness,
	}
}

// Extract returns one sample of the latest strokes.
func (Signal) Extract(e *evidence.Evidence) ([]signal.Sample, signal.Absence) {
	if e == nil || len(e.Swipes) == 0 {
		return nil, signal.Absence{Cause: "no_swipes", Reason: "No swipes were recorded."}
	}
	strokes := latestStrokes(e.Swipes)
	if len(strokes) == 0 {
		return nil, signal.Absence{Cause: "no_strokes", Reason: "Each touch was too short or too long to be a stroke."}
	}
	source := evidence.Phone
	if e.Device != nil {
		source = cmp.Or(e.Device.Kind, source)
	}
	var felt signal.Span
	var s sample
	for i := range strokes {
		k := &strokes[i]
		v := k.measure()
		if i > 0 {
			k.measureSuccession(v, &strokes[i-1])
		}
		if k.measureShaking(v[shaking:], e.Stream(source, evidence.Accelerometer)) {
			if felt.Source == "" {
				felt = signal.Span{Source: source, FromMS: k.down.t, ToMS: k.up.t}
			}
			felt.FromMS, felt.ToMS = min(felt.FromMS, k.down.t), max(felt.ToMS, k.up.t)
		}
		d := k.direction()
		s[d] = s[d].plus(average{1, v})
	}
	return []signal.Sample{{Kind: kind, Data: s.encode(), Motion: felt}}, signal.Absence{}
}

// latestStrokes cleans the last swipes that are strokes, and returns them in order.
func latestStrokes(swipes evidence.Swipes) (strokes []stroke) {
	for i := len(swipes) - 1; i >= 0 && len(strokes) < mostStrokes; i-- {
		if k, ok := clean(&swipes[i]); ok {
			strokes = append(strokes, k)
		}
	}
	slices.Reverse(strokes)
	return strokes
}

// Explain says how the strokes compare with the owner's earlier ones.
func (Signal) Explain(match signal.Match, score float64) string {
	n, _ := match.Detail.(counts)
	caution := ""
	if n.few() {
		caution = " So few strokes count for little."
	}
	return fmt.Sprintf("The way of swiping, over %s, %s the owner's over %s on this device.%s",
		strokesInWords(n.probe), signal.Likeness(score), strokesInWords(n.own), caution)
}

func strokesInWords(n int) string {
	if n == 1 {
		return "one stroke"
	}
	return fmt.Sprintf("%d strokes", n)
}
