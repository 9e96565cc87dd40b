package swipes

import (
	"math"

	"github.com/tacit/tacit/behavior/motion"
	"github.com/tacit/tacit/behavior/vector"
	"github.com/tacit/tacit/internal/evidence"
)

// The accelerometer's measurements during a stroke. Each is of x, y and z in turn.
const (
	// holding is the middle of the extremes, in m/s²: the angle at which the device is held.
	holding = 3 * iota
	// swaying is the log of the gap between the extremes.
	swaying
	// jolting is the log of the paper's rate of change, from the start to the peak.
	jolting
	shakingWidth
)

const (
	// settleMS, to either side of a stroke, takes in the push of landing and the recoil of lifting.
	settleMS = 60
	// longestShakeMS is as much of a stroke's motion as is read.
	longestShakeMS = 1000
	// sensorNoise, in m/s², is a step of the accelerometer as browsers round it.
	sensorNoise = 0.1
)

// measureShaking reports whether the accelerometer, which may be nil, ran throughout the stroke.
func (k *stroke) measureShaking(v vector.Vector, accelerometer *evidence.Stream) bool {
	if accelerometer == nil || len(accelerometer.T) == 0 {
		return false
	}
	until := min(k.up.t, k.down.t+longestShakeMS)
	if accelerometer.T[0] > k.down.t || accelerometer.T[len(accelerometer.T)-1] < until {
		return false
	}
	frames, err := motion.Resample(accelerometer, k.down.t-settleMS, until+settleMS)
	if err != nil {
		return false
	}
	for axis := range 3 {
		least, peak := frames[0][axis], 0
		for i, frame := range frames {
			if least = min(least, frame[axis]); frame[axis] > frames[peak][axis] {
				peak = i
			}
		}
		most, seconds := frames[peak][axis], math.Max(1, float64(peak))*motion.StepMS/1000
		v[holding+axis], v[swaying+axis] = float64(least+most)/2, logAbove(sensorNoise, float64(most-least))
		v[jolting+axis] = logAbove(sensorNoise, float64(most-frames[0][axis])/seconds)
	}
	return true
}
