package pickup

import "github.com/tacit/tacit/internal/signal"

// The caps, in nats. A match is worth little, since a thief may move much as the
// owner does. A mismatch is worth less while the templates are too few to show
// the owner's range.
const (
	floor         = -3
	learningFloor = -0.5
	ceiling       = 2
)

// sensors is a set of sensors that pickups are compared on. Distances differ
// between the sets, so each has calibrations of its own.
type sensors struct {
	scale, cohortScale, learntScale string
	channels                        int
	// typicalSpread is the log distance between two pickups by one person:
	// halfway between real lifts of a phone and real turns of a wrist.
	typicalSpread float64
}

var (
	accelOnly = &sensors{scale: "accelerometer", cohortScale: "accelerometer+cohort", learntScale: "accelerometer+learnt", channels: 3, typicalSpread: 0}
	withGyro  = &sensors{scale: "gyroscope", cohortScale: "gyroscope+cohort", learntScale: "gyroscope+learnt", channels: 6, typicalSpread: 0.35}
)

// in reports whether a template has these sensors.
func (s *sensors) in(t template) bool { return s == accelOnly || t.hasGyro() }

// priors weigh the distance to the owner's templates, their spread and the
// distance to the cohort.
//
// Every public recording comes from one sitting, which flatters. Fits to them
// give the distance a weight of -7 to -10 alone and -12 to -17 beside a cohort;
// the priors take about a third of that. They also put the point of indifference
// further out than those fits do, by 0.2 in log distance for a wrist and 0.05
// for a phone, since an owner's movement drifts from day to day.
func priors() map[string]signal.Calibration {
	return map[string]signal.Calibration{
		accelOnly.scale:       {Bias: 1.35, Weights: []float64{-3, 1.35}},
		accelOnly.cohortScale: {Bias: 0.5, Weights: []float64{-4, 0.8, 3.2}},
		withGyro.scale:        {Bias: 2.4, Weights: []float64{-3.5, 1.6}},
		withGyro.cohortScale:  {Bias: 0.5, Weights: []float64{-4.5, 0.9, 3.6}},
		accelOnly.learntScale: {Bias: 0.4, Weights: []float64{-1, -0.7, -2, 0.6, 0.7, 1.2, 0.9, 1.5}},
		withGyro.learntScale:  {Bias: 0.7, Weights: []float64{-0.9, -0.7, -2, 0.4, 0.9, 1.1, 0.9, 2.2}},
	}
}
