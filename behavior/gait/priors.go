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

// typicalSpread is the log distance between two strides by one person.
const typicalSpread = -2.0

// priors weigh the distance to the owner's strides, their spread, the probe's
// unevenness and the strides' rarity in the cohort. They are set for walks on different days.
// Fits within one sitting weigh the distance over twice as heavily, and would accuse
// one owner in six the next day.
func priors() map[string]signal.Calibration {
	alone := signal.Calibration{Bias: -3, Weights: []float64{-5.2, 0.4, 1}}
	beside := signal.Calibration{Bias: -2.3, Weights: []float64{-5.3, 0.4, 1, 0.8}}
	return map[string]signal.Calibration{
		accelOnly.scale: alone, accelOnly.cohortScale: beside,
		withGyro.scale: alone, withGyro.cohortScale: beside,
	}
}
