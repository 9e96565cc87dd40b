package gait

import (
	"math"
	"math/cmplx"

	"github.com/tacit/tacit/behavior/gait/walk"
)

// shape is a sample made ready for comparing.
type shape struct {
	// strides are flattened, and each has a length of one, shared equally among its
	// axes: the slight sideways movement says most about a person.
	strides []stride
	// logStride is the logarithm of the stride's time.
	logStride float64
}

func shapeOf(s sample) shape {
	h := shape{strides: make([]stride, s.sensors()), logStride: math.Log(s.strideMS())}
	for sensor := range h.strides {
		flat := s.mean(sensor)
		flat.flatten()
		for axis := range flat {
			gain := complex(1/math.Sqrt(3*flat[axis].dot(&flat[axis])+math.SmallestNonzeroFloat32), 0)
			for k, c := range flat[axis] {
				h.strides[sensor][axis][k] = c * gain
			}
		}
	}
	return h
}

// flatten takes the square root of each harmonic's size. The level axes have one size
// between them, which does not depend on the direction that was taken for forward.
func (s *stride) flatten() {
	for k := range harmonics {
		upright := size(s[walk.Vertical][k])
		level := size(complex(size(s[walk.Forward][k]), size(s[walk.Sideways][k])))
		for axis, whole := range [...]float64{walk.Vertical: upright, walk.Forward: level, walk.Sideways: level} {
			s[axis][k] *= complex(1/math.Sqrt(whole+math.SmallestNonzeroFloat32), 0)
		}
	}
}

// alignment is how one shape is delayed and turned about the vertical to fit another.
type alignment struct {
	phase float64
	// sin and cos are those of the turn, times a common factor.
	sin, cos float64
	// correlation is 1 for a perfect fit.
	correlation float64
}

// align finds the phase and heading at which b best fits a, on their first sensors.
// At each phase the best heading has a closed form, so only phases are searched.
func align(a, b *shape, sensors int) alignment {
	const f, s = walk.Forward, walk.Sideways
	var upright, along, across wave
	for sensor := range sensors {
		x, y := &a.strides[sensor], &b.strides[sensor]
		upright.addProduct(&x[walk.Vertical], &y[walk.Vertical])
		for k := range harmonics {
			yf, ys := cmplx.Conj(y[f][k]), cmplx.Conj(y[s][k])
			along[k] += x[f][k]*yf + x[s][k]*ys
			across[k] += x[s][k]*yf - x[f][k]*ys
		}
	}
	fit, cos, sin := upright.values(), along.values(), across.values()
	for p := range fit {
		fit[p] += math.Sqrt(cos[p]*cos[p] + sin[p]*sin[p])
	}
	best := alignment{phase: highest(&fit)}
	turns := delay(best.phase)
	best.cos, best.sin = along.dot(&turns), across.dot(&turns)
	best.correlation = (upright.dot(&turns) + size(complex(best.cos, best.sin))) / float64(sensors)
	return best
}

// logDistance measures two shapes on their first sensors.
func logDistance(a, b *shape, sensors int) float64 {
	const (
		// least is the distance that rounding alone can make.
		least = 0.005
		// paceWeight makes a stride that is 10% slower cost 0.04 of correlation.
		paceWeight = 0.4
	)
	return math.Log(least + max(0, 1-align(a, b, sensors).correlation) + paceWeight*math.Abs(a.logStride-b.logStride))
}
