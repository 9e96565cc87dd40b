package wearable

import (
	"fmt"
	"math"
	"slices"

	"github.com/tacit/tacit/behavior/vector"
	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/signal"
)

// Heart is the heart-rate signal. The zero value needs no training. A sample is the
// latest readings, a byte each, in beats a minute.
type Heart struct{ learner[Heart] }

var (
	_ signal.Learner = Heart{}
	_ signal.Pooler  = Heart{}
)

const (
	// windowReadings is the paper's window, and mostReadings what a sample holds.
	windowReadings, mostReadings = 10, 30
	// heartCap, in nats, is low because mood and coffee move a pulse as far as a change of person does.
	heartCap = 0.5
)

var heart = &method{
	recipe:  vector.Recipe{Shrink: 0.05, Independent: 3, Judge: vector.SVM, Select: heartWidth / 2},
	whole:   func(readings []byte) bool { return len(readings) > 0 && !slices.Contains(readings, 0) },
	measure: measureHeart,
	width:   heartWidth,
	simple:  likeRate,
	learnt: func(s vector.Scores, standing func() float64) []float64 {
		return []float64{s.PLDA, s.Judge, standing()}
	},
}

// Traits returns the signal's constants.
func (Heart) Traits() signal.Traits {
	return signal.Traits{
		Name: "heart", Occasional: true, Ready: 5, Keep: 20, Floor: -heartCap, Ceiling: heartCap,
		// People differ so little that it takes thousands to improve on the priors.
		Firmness: 2000,
		Priors: map[string]signal.Calibration{
			simpleScale: {Bias: 0, Weights: []float64{0.8}},
			learntScale: {Bias: -0.05, Weights: []float64{0, 0, 0.35}},
		},
	}
}

// Extract returns the latest readings. Their kind is the wearer's context, since walking raises anyone's pulse.
func (Heart) Extract(e *evidence.Evidence) ([]signal.Sample, signal.Absence) {
	if e.HeartRate == nil || len(e.HeartRate.BPM) == 0 {
		return nil, signal.Absence{Cause: "no_heart_rate", Reason: "The evidence has no heart rate."}
	}
	var readings []byte
	for _, bpm := range latest(e.HeartRate.BPM) {
		readings = append(readings, byte(min(math.MaxUint8, math.Round(float64(bpm)))))
	}
	return []signal.Sample{{Kind: contextOf(e), Data: encode(readings)}}, signal.Absence{}
}

func latest[T any](readings []T) []T { return readings[max(0, len(readings)-mostReadings):] }

// Pool joins two samples' readings.
func (Heart) Pool(earlier, later signal.Sample) signal.Sample {
	later.Data = encode(latest(slices.Concat(bodyOf(earlier.Data), bodyOf(later.Data))))
	return later
}

// Enough reports whether a sample fills a window.
func (Heart) Enough(s signal.Sample) bool { return len(bodyOf(s.Data)) >= windowReadings }

func (Heart) method() *method { return heart }

// With returns the signal under a model that Learn fitted.
func (s Heart) With(parameters []byte) (signal.Learner, error) {
	err := s.load(parameters)
	return s, err
}

// Explain says how the heart rate compares with the owner's.
func (Heart) Explain(match signal.Match, score float64) string {
	return fmt.Sprintf("The heart rate while %s %s the owner's %s.", match.Kind, signal.Likeness(score), earlier(match.Detail, "recording"))
}
