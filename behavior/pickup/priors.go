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
	// ownWeights and rivalWeights weigh each view's log distance to the owner and to the
	// cohort under a learnt model. They are fixed, since the views move so closely
	// together that a fit on a few dozen people shares them out by chance.
	ownWeights, rivalWeights [viewCount]float64
}

// spreadWeight weighs the owner's spread beside those distances.
const spreadWeight = 0.9

var (
	accelOnly = &sensors{
		scale: "accelerometer", cohortScale: "accelerometer+cohort", learntScale: "accelerometer+learnt",
		channels: 3, typicalSpread: 0,
		ownWeights: [...]float64{1, 0.7, 2}, rivalWeights: [...]float64{0.6, 0.7, 1.2},
	}
	withGyro = &sensors{
		scale: "gyroscope", cohortScale: "gyroscope+cohort", learntScale: "gyroscope+learnt",
		channels: 6, typicalSpread: 0.35,
		ownWeights: [...]float64{0.9, 0.7, 2}, rivalWeights: [...]float64{0.4, 0.9, 1.1},
	}
)

// in reports whether a template has these sensors.
func (s *sensors) in(t template) bool { return s == accelOnly || t.hasGyro() }

// priors weigh the distance to the owner's templates, their spread and the
// distance to the cohort; or, under a learnt model, the views and the measures.
//
// Every public recording comes from one sitting, which flatters. Fits to them
// give the distance a weight of -7 to -10 alone and -12 to -17 beside a cohort;
// the priors take about a third of that. They also put the point of indifference
// further out than those fits do, by 0.2 in log distance for a wrist and 0.05
// for a phone, since an owner's movement drifts from day to day. Under a learnt
// model they take about half of the fitted weights.
func priors() map[string]signal.Calibration {
	return map[string]signal.Calibration{
		accelOnly.scale:       {Bias: 1.35, Weights: []float64{-3, 1.35}},
		accelOnly.cohortScale: {Bias: 0.5, Weights: []float64{-4, 0.8, 3.2}},
		withGyro.scale:        {Bias: 2.4, Weights: []float64{-3.5, 1.6}},
		withGyro.cohortScale:  {Bias: 0.5, Weights: []float64{-4.5, 0.9, 3.6}},
		accelOnly.learntScale: {Bias: 0.4, Weights: []float64{1, 1.5}},
		withGyro.learntScale:  {Bias: 0.3, Weights: []float64{1, 3.5}},
	}
}
