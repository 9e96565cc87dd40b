package motion

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/tacit/tacit/internal/evidence"
)

// Stance is what a device's motion says of the person who is using its screen.
// Its values are stored.
type Stance byte

// The stances.
const (
	UnknownStance Stance = iota
	// Flat is a device that lies on a table.
	Flat
	// Still is a device in the hand of someone who sits or stands.
	Still
	// Walking is a device in the hand of someone who walks.
	Walking
)

const (
	// fewestReadings is the least that shows how much a device moves.
	fewestReadings = 3
	// stanceStepMS thins any sensor to about 5 Hz, the slowest that Android gives,
	// so that one set of weights serves every rate.
	stanceStepMS = 190
	// flatSway, in m/s², is more than taps slide a device along a table, and less
	// than they rock one in a hand.
	flatSway = 0.08
	// leastBounce, in m/s², is less than the gentlest steps give. Tilting gives none.
	leastBounce = 0.05
)

// Between returns the readings from fromMS to toMS that are at least apartMS
// apart. The stream may be nil.
func Between(s *evidence.Stream, fromMS, toMS, apartMS float64) (readings Series) {
	if s == nil {
		return nil
	}
	first, _ := slices.BinarySearch(s.T, fromMS)
	for i := first; i < len(s.T) && s.T[i] <= toMS; i++ {
		if s.T[i] >= fromMS {
			readings, fromMS = append(readings, Vec{s.X[i], s.Y[i], s.Z[i]}), s.T[i]+apartMS
		}
	}
	return readings
}

// Measure returns one measure of each reading.
func (s Series) Measure(of func(Vec) float32) []float64 {
	values := make([]float64, len(s))
	for i, v := range s {
		values[i] = float64(of(v))
	}
	return values
}

// Axis returns the readings along one axis.
func (s Series) Axis(axis int) []float64 { return s.Measure(func(v Vec) float32 { return v[axis] }) }

// StanceOf tells the stance from a second or more of motion. Either stream may be nil.
// Taps push a screen along its normal and tip it. Steps also sway it in its own
// plane and turn it about that normal, which a logistic regression weighs.
func StanceOf(accelerometer, gyroscope *evidence.Stream, fromMS, toMS float64) Stance {
	accel, gyro := Between(accelerometer, fromMS, toMS, stanceStepMS), Between(gyroscope, fromMS, toMS, stanceStepMS)
	if len(accel) < fewestReadings {
		return UnknownStance
	}
	gravity := accel.Mean()
	across, along := sway(accel.Axis(0)), sway(accel.Axis(1))
	if gravity.Angle(Vec{0, 0, 1}) < levelDegrees && max(across, along) < flatSway {
		return Flat
	}
	pitch := math.Atan2(float64(gravity[1]), float64(gravity[2]))
	ahead := Vec{0, float32(math.Cos(pitch)), float32(-math.Sin(pitch))}
	surge := stat.PopStdDev(accel.Measure(ahead.Dot), nil)
	bounce := stat.PopStdDev(accel.Measure(Vec.Norm), nil)
	odds := 5.11 + 1.95*level(across) + 3.42*level(along) - 1.95*level(surge)
	if n := len(gyro); n >= fewestReadings {
		turn := gyro.Axis(2)
		odds = 7 + 1.38*level(across) + 2.87*level(along) - 2.34*level(surge) +
			1.06*level(bounce) - 1.95*level(stat.PopStdDev(gyro.Measure(Vec.Norm), nil)) +
			5.76*level(floats.Norm(turn, 1)/float64(n)) -
			2.87*level(floats.Distance(turn[1:], turn[:n-1], 1)/float64(n-1))
	}
	if odds > 0 && bounce > leastBounce {
		return Walking
	}
	return Still
}

// level is the logarithm of an amount of motion, above a sensor's noise.
func level(amount float64) float64 { return math.Log(amount + 0.02) }

// sway is the mean distance of values from their median. It reorders them.
func sway(values []float64) float64 {
	slices.Sort(values)
	half := len(values) / 2
	return (floats.Sum(values[len(values)-half:]) - floats.Sum(values[:half])) / float64(len(values))
}
