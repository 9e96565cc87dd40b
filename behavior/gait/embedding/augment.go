package embedding

import (
	"math"
	"math/rand/v2"

	"github.com/tacit/tacit/behavior/gait/walk"
)

// The standard deviations by which a training example differs from its walk.
const (
	// In radians: the errors in the walker's frame.
	headingJitter = 0.5
	tiltJitter    = 0.15
	// In natural logarithms: the error in the stride's time, the walker's change of
	// pace, and each axis's change of size.
	speedJitter = 0.015
	paceJitter  = 0.02
	scaleJitter = 0.1
	// As a share of the sensor's root mean square.
	noise = 0.2
)

// withoutGyro is the share of examples that lose their gyroscope.
const withoutGyro = 0.25

// augment fills x with a random cut of a walk, as it might have been on another occasion.
func augment(x []float32, w Walk, rng *rand.Rand) {
	if rng.Float64() < withoutGyro {
		w.Gyro = walk.Channels{}
	}
	jitter := func(deviation float64) float64 { return deviation * rng.NormFloat64() }
	v := view{
		start: rng.Float64() * (walk.WindowMS/w.StrideMS - float64(trainedFrames)/strideFrames),
		speed: math.Exp(jitter(speedJitter)),
		pace:  math.Exp(jitter(paceJitter)),
	}
	// Forward and backward cannot be told apart reliably, so half are turned about.
	turn := rotation(walk.Forward, walk.Sideways, math.Pi*float64(rng.IntN(2))+jitter(headingJitter)).
		times(rotation(walk.Vertical, walk.Forward, jitter(tiltJitter))).
		times(rotation(walk.Vertical, walk.Sideways, jitter(tiltJitter)))
	for sensor := range v.mix {
		var scale matrix
		for axis := range scale {
			scale[axis][axis] = math.Exp(jitter(scaleJitter))
		}
		v.mix[sensor] = scale.times(turn)
	}
	w.render(x, v)
	for i := range x {
		if c := i % channels; c < gyroChannel || c < strideChannel && w.Gyro[0] != nil {
			x[i] += float32(jitter(noise))
		}
	}
}

// rotation turns one axis toward another.
func rotation(from, to int, radians float64) matrix {
	m := identity
	sin, cos := math.Sincos(radians)
	m[from][from], m[from][to], m[to][from], m[to][to] = cos, -sin, sin, cos
	return m
}

func (a matrix) times(b matrix) (product matrix) {
	for i := range a {
		for j := range b {
			product[i][j] = a[i][0]*b[0][j] + a[i][1]*b[1][j] + a[i][2]*b[2][j]
		}
	}
	return product
}
