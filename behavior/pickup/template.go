package pickup

import (
	"encoding/binary"
	"errors"
	"math"

	"github.com/tacit/tacit/behavior/motion"
)

// template is a stored pickup:
//
//	byte 0     the format, 1
//	byte 1     how long it lasted, in frames of 20 ms, which gives the tracks their time axis
//	then a track for each accelerometer axis and, if there was one, each gyroscope axis
//
// A track is its least and greatest value, as little-endian int16s in 1/100 of
// the sensor's unit, then 64 evenly spaced values as bytes between those two.
type template []byte

const (
	templateFormat = 1
	storedFrames   = 64
	headerBytes    = 2
	boundsBytes    = 4
	trackBytes     = boundsBytes + storedFrames
	sensorBytes    = 3 * trackBytes
	boundUnit      = 0.01
)

var errTemplate = errors.New("a pickup template is damaged or of an unknown format")

func (l *lift) encode() template {
	from, to := l.window()
	t := append(make(template, 0, headerBytes+2*sensorBytes), templateFormat, byte(to-from))
	t = t.appendSensor(l.accel[from:to])
	if l.gyro != nil {
		t = t.appendSensor(l.gyro[from:to])
	}
	return t
}

func (t template) appendSensor(series motion.Series) template {
	var frames [storedFrames]motion.Vec
	series.Stretch(frames[:])
	for axis := range 3 {
		least, most := frames[0][axis], frames[0][axis]
		for i := range frames {
			least, most = min(least, frames[i][axis]), max(most, frames[i][axis])
		}
		low, high := math.Floor(float64(least)/boundUnit), math.Floor(float64(most)/boundUnit)+1
		t = binary.LittleEndian.AppendUint16(t, uint16(int16(low)))
		t = binary.LittleEndian.AppendUint16(t, uint16(int16(high)))
		base, perUnit := float32(low*boundUnit), float32(math.MaxUint8/((high-low)*boundUnit))
		for i := range frames {
			t = append(t, byte((frames[i][axis]-base)*perUnit+0.5))
		}
	}
	return t
}

// check must pass before any other method is used.
func (t template) check() error {
	if len(t) != headerBytes+sensorBytes && !t.hasGyro() || t[0] != templateFormat {
		return errTemplate
	}
	return nil
}

func (t template) hasGyro() bool { return len(t) == headerBytes+2*sensorBytes }

// track returns one channel, whose values are base + step × level.
func (t template) track(channel int) (levels *[storedFrames]byte, base, step float32) {
	track := t[headerBytes+channel*trackBytes:]
	low := float32(int16(binary.LittleEndian.Uint16(track))) * boundUnit
	high := float32(int16(binary.LittleEndian.Uint16(track[2:]))) * boundUnit
	return (*[storedFrames]byte)(track[boundsBytes:]), low, (high - low) / math.MaxUint8
}

// pose returns the accelerometer's first reading.
func (t template) pose() (v motion.Vec) {
	for axis := range v {
		levels, base, step := t.track(axis)
		v[axis] = base + step*float32(levels[0])
	}
	return v
}
