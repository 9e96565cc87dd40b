package gait

import (
	"encoding/binary"
	"errors"
	"math"

	"github.com/tacit/tacit/behavior/gait/walk"
)

// sample is a stored window of walking:
//
//	byte 0     the format, 1
//	byte 1     the number of sensors: 1, or 2 with a gyroscope
//	byte 2     the stride's time, in 1/160 s
//	byte 3     the window's regularity, in 1/255
//	then each sensor's mean stride
//	then the window's walk.Sketch
//	then a tail of any length, for what can be derived again from the sketch
//
// A mean stride is a scale, as a little-endian float32, then for each axis and
// harmonic two int8s. Times the scale, they are the weights of its cosine and
// sine, flattened: the harmonic has its own phase, and the square root of its size.
type sample []byte

const (
	sampleFormat = 1
	headerBytes  = 4
	scaleBytes   = 4
	strideBytes  = scaleBytes + 3*2*harmonics
	strideUnitMS = 1000.0 / 160
)

var errSample = errors.New("a gait sample is damaged or of an unknown format")

func encode(w *walk.Window) sample {
	strides := meanStride(w)
	s := sample{sampleFormat, byte(len(strides)), byte(math.Round(w.StrideMS / strideUnitMS)), byte(w.Regularity * math.MaxUint8)}
	for i := range strides {
		s = s.appendStride(&strides[i])
	}
	return append(s, w.Sketch()...)
}

func (s sample) appendStride(mean *stride) sample {
	largest := math.SmallestNonzeroFloat32
	for axis := range mean {
		for _, c := range mean[axis] {
			largest = max(largest, size(c))
		}
	}
	scale := math.Sqrt(largest) / math.MaxInt8
	s = binary.LittleEndian.AppendUint32(s, math.Float32bits(float32(scale)))
	for axis := range mean {
		for _, c := range mean[axis] {
			gain := 1 / (scale * math.Sqrt(max(size(c), math.SmallestNonzeroFloat32)))
			s = append(s, byte(int8(math.Round(real(c)*gain))), byte(int8(math.Round(imag(c)*gain))))
		}
	}
	return s
}

// check must pass before any other method is used.
func (s sample) check() error {
	if len(s) < headerBytes || s[0] != sampleFormat || s.sensors() < 1 || s.sensors() > 2 || s[2] == 0 || len(s) < s.tailAt() {
		return errSample
	}
	for sensor := range s.sensors() {
		if scale := s.scale(sensor); !(scale > 0 && scale < 1) {
			return errSample
		}
	}
	return nil
}

func (s sample) sensors() int        { return int(s[1]) }
func (s sample) strideMS() float64   { return float64(s[2]) * strideUnitMS }
func (s sample) regularity() float64 { return float64(s[3]) / math.MaxUint8 }
func (s sample) sketchAt() int       { return headerBytes + s.sensors()*strideBytes }
func (s sample) tailAt() int         { return s.sketchAt() + s.sensors()*walk.SketchSensorBytes }
func (s sample) sketch() walk.Sketch { return walk.Sketch(s[s.sketchAt():s.tailAt()]) }

func (s sample) scale(sensor int) float64 {
	return float64(math.Float32frombits(binary.LittleEndian.Uint32(s[headerBytes+sensor*strideBytes:])))
}

// flattened returns a sensor's mean stride as it is stored.
func (s sample) flattened(sensor int) (flat stride) {
	scale, weights := s.scale(sensor), s[headerBytes+sensor*strideBytes+scaleBytes:]
	for axis := range flat {
		for k := range harmonics {
			flat[axis][k] = complex(scale*float64(int8(weights[0])), scale*float64(int8(weights[1])))
			weights = weights[2:]
		}
	}
	return flat
}

// mean returns a sensor's mean stride in the sensor's unit.
func (s sample) mean(sensor int) stride {
	mean := s.flattened(sensor)
	for axis := range mean {
		for k, c := range mean[axis] {
			mean[axis][k] = c * complex(size(c), 0)
		}
	}
	return mean
}

// sway is the root mean square of the mean stride's level acceleration, in m/s².
func (s sample) sway() float64 {
	mean := s.mean(0)
	return math.Sqrt((mean[walk.Forward].dot(&mean[walk.Forward]) + mean[walk.Sideways].dot(&mean[walk.Sideways])) / 2)
}
