package walk

import (
	"encoding/binary"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Sketch is a compact copy of a window, to be stored: 212 bytes for the
// accelerometer, and as many again if there was a gyroscope. A sensor is each
// axis's least and greatest value, as little-endian int16s in 1/100 of its unit,
// then a little-endian uint16 for each frame, with five bits an axis.
type Sketch []byte

const (
	// SketchFrames is the length of every sketch.
	SketchFrames = WindowMS * SketchRateHz / 1000
	// SketchRateHz is the rate of a sketch's frames.
	SketchRateHz = RateHz / 2
	// SketchSensorBytes is the room that each sensor takes.
	SketchSensorBytes = boundsBytes + 2*SketchFrames

	sketchCutoffHz = 9
	boundsBytes    = 3 * 4
	boundUnit      = 0.01
	levelBits      = 5
	topLevel       = 1<<levelBits - 1
)

// Sketch compresses the window. A short one is filled by repeating its last stride.
func (w *Window) Sketch() Sketch {
	s := w.appendSensor(make(Sketch, 0, 2*SketchSensorBytes), w.Accel)
	if w.HasGyro() {
		s = w.appendSensor(s, w.Gyro)
	}
	return s
}

func (w *Window) appendSensor(s Sketch, c Channels) Sketch {
	var frames [SketchFrames]uint16
	x := make([]float64, 0, 2*SketchFrames)
	for axis := range c {
		for x = append(x[:0], c[axis]...); len(x) < 2*SketchFrames; {
			x = append(x, x[len(x)-int(math.Round(w.StrideMS/FrameMS))])
		}
		LowPass(x, sketchCutoffHz)
		bound := func(v float64) float64 { return max(math.MinInt16, min(math.Floor(v/boundUnit), math.MaxInt16-1)) }
		low, high := bound(floats.Min(x)), bound(floats.Max(x))+1
		s = binary.LittleEndian.AppendUint16(s, uint16(int16(low)))
		s = binary.LittleEndian.AppendUint16(s, uint16(int16(high)))
		for i := range frames {
			level := (x[2*i]/boundUnit - low) / (high - low) * topLevel
			frames[i] |= uint16(max(0, min(level+0.5, topLevel))) << (levelBits * axis)
		}
	}
	for _, frame := range frames {
		s = binary.LittleEndian.AppendUint16(s, frame)
	}
	return s
}

// Channels returns SketchFrames frames of each sensor, in the window's axes and
// units. The series of a sensor that the sketch does not hold in full are nil.
func (s Sketch) Channels() (accel, gyro Channels) {
	var sensors [2]Channels
	for i, data := range slices.Collect(slices.Chunk(s, SketchSensorBytes)) {
		if i >= len(sensors) || len(data) < SketchSensorBytes {
			break
		}
		for axis := range sensors[i] {
			low := float64(int16(binary.LittleEndian.Uint16(data[4*axis:]))) * boundUnit
			high := float64(int16(binary.LittleEndian.Uint16(data[4*axis+2:]))) * boundUnit
			x := make([]float64, SketchFrames)
			for k := range x {
				level := binary.LittleEndian.Uint16(data[boundsBytes+2*k:]) >> (levelBits * axis) & topLevel
				x[k] = low + (high-low)*float64(level)/topLevel
			}
			sensors[i][axis] = x
		}
	}
	return sensors[0], sensors[1]
}
