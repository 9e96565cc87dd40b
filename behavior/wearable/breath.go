package wearable

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/tacit/tacit/behavior/vector"
	"github.com/tacit/tacit/internal/audio"
	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/signal"
)

// Breath is the breathing signal. The zero value needs no training. A sample is a
// recording's mean spectrum.
type Breath struct{ learner[Breath] }

var (
	_ signal.Learner       = Breath{}
	_ signal.Fingerprinter = Breath{}
)

// The caps, in nats, are low because much of the sound is the room and the microphone:
// a thief can share them, and the owner can leave them.
const (
	breathFloor, breathLearningFloor = -1, -0.5
	breathCeiling                    = 1
)

var breath = &method{
	recipe:  vector.Recipe{Shrink: 0.8, Judge: vector.SVM, Select: 20},
	whole:   func(body []byte) bool { return audio.Levels(body).Whole() },
	measure: func(body []byte) vector.Vector { return audio.Levels(body).Features() },
	width:   audio.Features,
	simple:  likeSound,
	learnt: func(s vector.Scores, _ func() float64) []float64 {
		return []float64{s.Nearest - s.ProbeCohort, s.Judge}
	},
}

// Traits returns the signal's constants.
func (Breath) Traits() signal.Traits {
	return signal.Traits{
		Name: "breath", PerDevice: true, Occasional: true, Ready: 3, Keep: 12,
		Floor: breathFloor, LearningFloor: breathLearningFloor, Ceiling: breathCeiling,
		// Fits on a dozen people varied by as much as the caps.
		Firmness: 200,
		// These are about half of what one sitting shows.
		Priors: map[string]signal.Calibration{
			simpleScale: {Bias: -2, Weights: []float64{5}},
			learntScale: {Bias: -0.55, Weights: []float64{0.1, 0.1}},
		},
	}
}

// Extract returns the spectrum of someone who kept still.
func (Breath) Extract(e *evidence.Evidence) ([]signal.Sample, signal.Absence) {
	switch {
	case e.Breath == nil || e.Breath.Summary == nil:
		return nil, signal.Absence{Cause: "no_audio", Reason: "The evidence has no recording of breathing."}
	case !e.Breath.Summary.Levels.Whole():
		return nil, signal.Absence{Cause: "silent", Reason: "The recording of breathing is silent, too faint for its bit depth, or under a quarter of a second long."}
	case contextOf(e) == moving:
		return nil, signal.Absence{Cause: moving, Reason: "The user was moving, which changes their breathing, so gait is judged in its place."}
	}
	return []signal.Sample{{Kind: still, Data: encode(e.Breath.Summary.Levels)}}, signal.Absence{}
}

// nearestBreaths is how many of the owner's breaths a probe is measured by.
const nearestBreaths = 3

// likeSound scores the mean correlation of a probe's fine structure with that of
// the owner's nearest breaths. It reads only the low bands, which every recording has.
func likeSound(own [][]byte) func(probe []byte) float64 {
	fine := func(body []byte) []float64 {
		return audio.Levels(body).Features()[audio.LowFeatures-audio.LowBands : audio.LowFeatures]
	}
	return func(body []byte) float64 {
		probe, correlations := fine(body), make([]float64, len(own))
		for i := range own {
			// A flat spectrum has no correlation.
			if r := stat.Correlation(probe, fine(own[i]), nil); !math.IsNaN(r) {
				correlations[i] = r
			}
		}
		slices.Sort(correlations)
		return stat.Mean(correlations[max(0, len(own)-nearestBreaths):], nil)
	}
}

func (Breath) method() *method { return breath }

// With returns the signal under a model that Learn fitted.
func (s Breath) With(parameters []byte) (signal.Learner, error) {
	err := s.load(parameters)
	return s, err
}

// Explain says how the breathing compares with the owner's.
func (Breath) Explain(match signal.Match, score float64) string {
	return fmt.Sprintf("The sound of breathing %s the owner's %s.", signal.Likeness(score), earlier(match.Detail, "recording"))
}

// Fingerprint returns the recording's fine detail, whatever the wearer was doing.
func (Breath) Fingerprint(e *evidence.Evidence) [][]byte {
	if e.Breath == nil || e.Breath.Summary == nil || len(e.Breath.Summary.Print) == 0 {
		return nil
	}
	return [][]byte{encode(e.Breath.Summary.Print)}
}

// Replays reports whether two fingerprints come from one recording.
func (Breath) Replays(probe, stored []byte) bool {
	return audio.Print(bodyOf(probe)).Repeats(bodyOf(stored))
}
