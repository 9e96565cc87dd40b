package pickup

import "github.com/tacit/tacit/internal/signal"

// The caps, in nats.
const (
	floor   = -3
	ceiling = 2
)

// sensors is a set of sensors that pickups are compared on. Distances differ
// between the sets, so each has calibrations of its own.
type sensors struct {
	scale, cohortScale string
	channels           int
	// typicalSpread is the log distance between two pickups by one person.
	typicalSpread float64
}

var (
	accelOnly = &sensors{scale: "accelerometer", cohortScale: "accelerometer+cohort", channels: 3, typicalSpread: 0}
	withGyro  = &sensors{scale: "gyroscope", cohortScale: "gyroscope+cohort", channels: 6, typicalSpread: 0.2}
)

// in reports whether a template has these sensors.
func (s *sensors) in(t template) bool { return s == accelOnly || t.hasGyro() }

func priors() map[string]signal.Calibration {
	return map[string]signal.Calibration{
		accelOnly.scale:       {Bias: 0.2, Weights: []float64{-3, 1.3}},
		accelOnly.cohortScale: {Bias: 0, Weights: []float64{-4, 0.8, 3.2}},
		withGyro.scale:        {Bias: 1, Weights: []float64{-4, 1.7}},
		withGyro.cohortScale:  {Bias: 0, Weights: []float64{-5, 1, 4}},
	}
}
