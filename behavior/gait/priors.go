package gait

import "github.com/tacit/tacit/internal/signal"

// The caps, in nats. A mismatch is worth less while the samples are too few to
// show the owner's range.
const (
	floor         = -4.5
	learningFloor = -1
	ceiling       = 3
)

// sensors is a set of sensors that strides are compared on. Distances differ
// between the sets, so each has calibrations of its own.
type sensors struct {
	scale, cohortScale string
	count              int
}

var (
	accelOnly = &sensors{scale: "accelerometer", cohortScale: "accelerometer+cohort", count: 1}
	withGyro  = &sensors{scale: "gyroscope", cohortScale: "gyroscope+cohort", count: 2}
)

// in reports whether a shape has these sensors.
func (s *sensors) in(h *shape) bool { return len(h.strides) >= s.count }

// priors weigh the distance to the owner's strides and the distance to the cohort's.
func priors() map[string]signal.Calibration {
	return map[string]signal.Calibration{
		accelOnly.scale:       {Bias: -5.5, Weights: []float64{-4}},
		accelOnly.cohortScale: {Bias: -0.5, Weights: []float64{-4, 4}},
		withGyro.scale:        {Bias: -5.5, Weights: []float64{-4}},
		withGyro.cohortScale:  {Bias: -0.5, Weights: []float64{-4, 4}},
	}
}
