package swipes

import (
	"encoding/binary"
	"errors"
	"math"

	"github.com/x448/float16"

	"github.com/tacit/tacit/behavior/vector"
	"github.com/tacit/tacit/internal/signal"
)

// average is the mean of some strokes' measurements. The zero value is of none.
type average struct {
	strokes int
	mean    vector.Vector
}

// plus returns the average of both, in which each stroke weighs the same.
func (a average) plus(other average) average {
	switch {
	case a.strokes == 0:
		return other
	case other.strokes == 0:
		return a
	}
	sum := average{a.strokes + other.strokes, make(vector.Vector, width)}
	share := float64(other.strokes) / float64(sum.strokes)
	for j, x := range a.mean {
		switch y := other.mean[j]; {
		case math.IsNaN(x):
			sum.mean[j] = y
		case math.IsNaN(y):
			sum.mean[j] = x
		default:
			sum.mean[j] = x + share*(y-x)
		}
	}
	return sum
}

// sample averages strokes by their direction. It is stored as:
//
//	byte 0     the format, 1
//	bytes 1-4  the number of strokes in each direction, up to 255
//	then the mean of each direction that has any, as little-endian 16-bit floats
type sample [directions]average

const (
	sampleFormat = 1
	headerBytes  = 1 + directions
	valueBytes   = 2
)

var errSample = errors.New("a swipes sample is damaged or of an unknown format")

func (s sample) encode() []byte {
	data := make([]byte, headerBytes)
	data[0] = sampleFormat
	for d, a := range s {
		data[1+d] = byte(min(a.strokes, math.MaxUint8)) //nolint:gosec // it is bounded
		for _, x := range a.mean {
			data = binary.LittleEndian.AppendUint16(data, float16.Fromfloat32(float32(x)).Bits())
		}
	}
	return data
}

// decode takes a value that was too large to store for missing.
func decode(data []byte) (s sample, err error) {
	if len(data) <= headerBytes || data[0] != sampleFormat {
		return s, errSample
	}
	values := data[headerBytes:]
	for d, strokes := range data[1:headerBytes] {
		if strokes == 0 {
			continue
		}
		if len(values) < width*valueBytes {
			return s, errSample
		}
		s[d] = average{int(strokes), vector.Missing(width)}
		for j := range width {
			if x := float16.Frombits(binary.LittleEndian.Uint16(values[valueBytes*j:])); x.IsFinite() {
				s[d].mean[j] = float64(x.Float32())
			}
		}
		values = values[width*valueBytes:]
	}
	if len(values) > 0 {
		return s, errSample
	}
	return s, nil
}

func (s sample) plus(other sample) sample {
	for d := range s {
		s[d] = s[d].plus(other[d])
	}
	return s
}

func (s sample) strokes() (n int) {
	for _, a := range s {
		n += a.strokes
	}
	return n
}

// overall is the mean over every direction.
func (s sample) overall() vector.Vector {
	var all average
	for _, a := range s {
		all = all.plus(a)
	}
	return all.mean
}

func total(samples []sample) (all sample) {
	for _, s := range samples {
		all = all.plus(s)
	}
	return all
}

func overalls(samples []sample) []vector.Vector {
	vectors := make([]vector.Vector, len(samples))
	for i, s := range samples {
		vectors[i] = s.overall()
	}
	return vectors
}

// gather decodes one person's samples. It pools neighbours that are not enough
// alone, so that each result is about as steady as another.
func gather(stored []signal.Sample) (samples []sample, err error) {
	var pool, last sample
	for _, one := range stored {
		s, err := decode(one.Data)
		if err != nil {
			return nil, err
		}
		if pool = pool.plus(s); pool.strokes() >= enoughStrokes {
			samples, last, pool = append(samples, pool), pool, sample{}
		}
	}
	if pool.strokes() > 0 {
		samples = append(samples[:max(0, len(samples)-1)], last.plus(pool))
	}
	return samples, nil
}

// Pool returns one sample of both samples' strokes. It leaves out an earlier one that is damaged.
func (Signal) Pool(earlier, later signal.Sample) signal.Sample {
	a, errEarlier := decode(earlier.Data)
	b, errLater := decode(later.Data)
	if errEarlier == nil && errLater == nil {
		later.Data = a.plus(b).encode()
	}
	return later
}

// Enough reports whether a sample has the strokes to be judged with full confidence.
func (Signal) Enough(stored signal.Sample) bool {
	s, err := decode(stored.Data)
	return err == nil && s.strokes() >= enoughStrokes
}

// Reduce takes the accelerometer out of a sample.
func (Signal) Reduce(stored signal.Sample) (signal.Sample, bool) {
	s, err := decode(stored.Data)
	if err != nil || math.IsNaN(s.overall()[shaking]) {
		return stored, false
	}
	for _, a := range s {
		if a.strokes > 0 {
			copy(a.mean[shaking:], vector.Missing(shakingWidth))
		}
	}
	return signal.Sample{Kind: stored.Kind, Data: s.encode()}, true
}
