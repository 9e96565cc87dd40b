package embedding

import (
	"math"

	"github.com/tacit/tacit/behavior/gait/walk"
)

// Walk is a window's sketch, as the network reads it.
type Walk struct {
	// Accel and Gyro are a walk.Sketch's channels. Gyro's may be nil.
	Accel, Gyro walk.Channels
	// StrideMS is the time of a stride, and positive.
	StrideMS float64
}

// A frame of input is the accelerometer's axes, the gyroscope's or zeros, and the
// stride's time. Every stride takes the same number of frames, so that pace
// changes one channel rather than all of them.
const (
	gyroChannel   = 3
	strideChannel = 6
	channels      = 7
	strideFrames  = 24
	// usualStrideMS and strideSpread centre and scale the logarithm of a stride's
	// time: most adults take 1 to 1.3 s.
	usualStrideMS = 1100
	strideSpread  = 0.2
)

// view is a way of reading a walk.
type view struct {
	// start is the first frame's time in the sketch, in strides.
	start float64
	// speed multiplies the rate at which the sketch is read, and pace
	// the stride's reported time.
	speed, pace float64
	// mix holds, for each sensor, the matrix that its axes are multiplied by.
	mix [2]matrix
}

type matrix [3][3]float64

var (
	identity   = matrix{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}
	asRecorded = view{speed: 1, pace: 1, mix: [2]matrix{identity, identity}}
)

// render fills x with frames. Past the end of the sketch, the last stride repeats.
func (w Walk) render(x []float32, v view) {
	clear(x)
	const first, last = 1, walk.SketchFrames - 3
	stride := w.StrideMS * walk.SketchRateHz / 1000
	gains := [2]float64{gain(w.Accel), gain(w.Gyro)}
	pace := float32(math.Log(v.pace*w.StrideMS/usualStrideMS) / strideSpread)
	for i := range len(x) / channels {
		at := first + stride*(v.start+v.speed*float64(i)/strideFrames)
		at -= stride * math.Ceil(max(0, at-last)/stride)
		at = max(first, min(at, last))
		frame := x[i*channels:][:channels]
		for sensor, c := range [...]walk.Channels{w.Accel, w.Gyro} {
			if c[0] == nil {
				continue
			}
			a, b, c := cubic(c[0], at), cubic(c[1], at), cubic(c[2], at)
			for axis, row := range v.mix[sensor] {
				frame[sensor*gyroChannel+axis] = float32(gains[sensor] * (row[0]*a + row[1]*b + row[2]*c))
			}
		}
		frame[strideChannel] = pace
	}
}

// gain brings a sensor's root mean square to one.
func gain(c walk.Channels) float64 {
	// least, in the sensor's unit, is a sketch's resolution.
	const least = 0.01
	if c[0] == nil {
		return 0
	}
	return math.Sqrt(3) / max(least, math.Hypot(walk.RMS(c[0]), math.Hypot(walk.RMS(c[1]), walk.RMS(c[2]))))
}

// cubic interpolates by Catmull and Rom, and needs two values on each side.
func cubic(x []float64, at float64) float64 {
	i := int(at)
	t, a, b, c, d := at-float64(i), x[i-1], x[i], x[i+1], x[i+2]
	return b + t/2*(c-a+t*(2*a-5*b+4*c-d+t*(3*(b-c)+d-a)))
}
