package keys

import (
	"encoding/binary"
	"errors"
	"math"

	"github.com/x448/float16"

	"github.com/tacit/tacit/behavior/motion"
	"github.com/tacit/tacit/internal/signal"
)

// The columns of a press. Those from tiltX on are the motion at that moment.
const (
	gap  = iota // ms since the press before
	hold        // ms
	touchX
	touchY
	pressure
	size
	tiltX // m/s²
	tiltY
	tiltZ
	turnX // rad/s
	turnY
	turnZ
	columns
)

// press is one key press. NaN marks what the platform did not give.
type press [columns]float64

// shakes is the number of measures of how much the device moved: for each sensor,
// the deviation of each axis and of the length.
const shakes = 8

// entry is one typed code.
type entry struct {
	posture posture
	shake   [shakes]float64
	presses []press
	// sides says, once the entry is centred, how far across a keyboard of several
	// keys each press was, from 0 to 1, and depths how far down in the same unit. Neither is stored.
	sides, depths []float64
	// tail is what a model derived from the rest, and may be empty.
	tail []byte
}

// A stored entry is the version, the stance, the grip and the number of presses, then
// the shakes and the presses as little-endian IEEE 754 halves, then the tail.
const (
	version     = 1
	headerBytes = 4
	valueBytes  = 2
)

func (e *entry) encode() []byte {
	data := []byte{version, byte(e.posture.stance), byte(e.posture.grip), byte(len(e.presses))}
	add := func(values []float64) {
		for _, v := range values {
			data = binary.LittleEndian.AppendUint16(data, float16.Fromfloat32(float32(v)).Bits())
		}
	}
	add(e.shake[:])
	for i := range e.presses {
		add(e.presses[i][:])
	}
	return append(data, e.tail...)
}

var errDamaged = errors.New("a stored typing sample is damaged, or from a later release")

// decode reads a value that was too large to store as missing.
func decode(data []byte) (*entry, error) {
	if len(data) < headerBytes || data[0] != version {
		return nil, errDamaged
	}
	e, count := &entry{posture: posture{motion.Stance(data[1]), grip(data[2])}}, int(data[3])
	data = data[headerBytes:]
	if e.posture.stance > motion.Walking || e.posture.grip > twoHands ||
		count < fewestPresses || count > mostPresses || len(data) < valueBytes*(shakes+count*columns) {
		return nil, errDamaged
	}
	fill := func(values []float64) {
		for i := range values {
			values[i], data = float64(float16.Frombits(binary.LittleEndian.Uint16(data)).Float32()), data[valueBytes:]
			if math.IsInf(values[i], 0) {
				values[i] = math.NaN()
			}
		}
	}
	fill(e.shake[:])
	e.presses = make([]press, count)
	for i := range e.presses {
		fill(e.presses[i][:])
	}
	e.tail = data
	return e, nil
}

func decodeAll(samples []signal.Sample) (entries []*entry, err error) {
	entries = make([]*entry, len(samples))
	for i, s := range samples {
		if entries[i], err = decode(s.Data); err != nil {
			return nil, err
		}
	}
	return entries, nil
}

// column returns the values that the presses have in one column.
func (e *entry) column(c int) []float64 {
	values := make([]float64, 0, len(e.presses))
	for i := range e.presses {
		if v := e.presses[i][c]; !math.IsNaN(v) {
			values = append(values, v)
		}
	}
	return values
}

func (e *entry) hasMotion() bool { return !math.IsNaN(e.shake[0]) }

// withoutMotion returns a copy that keeps, of the motion, only the posture.
func (e *entry) withoutMotion() *entry {
	less := &entry{posture: e.posture, presses: append([]press(nil), e.presses...)}
	blank(less.shake[:])
	for i := range less.presses {
		blank(less.presses[i][tiltX:])
	}
	return less
}

func blank(values []float64) {
	for i := range values {
		values[i] = math.NaN()
	}
}
