package swipes

import (
	"errors"
	"math"

	"github.com/tacit/tacit/behavior/vector"
	"github.com/tacit/tacit/internal/signal"
)

// sample is the mean of some strokes' measurements. It is stored as:
//
//	byte 0     the format, 1
//	byte 1     the number of strokes, up to 255
//	then the mean, as vector.Vector encodes it
type sample struct {
	strokes int
	mean    vector.Vector
}

const (
	sampleFormat = 1
	headerBytes  = 2
)

var errSample = errors.New("a swipes sample is damaged or of an unknown format")

func (s sample) encode() []byte {
	return s.mean.Encode([]byte{sampleFormat, byte(min(s.strokes, math.MaxUint8))}) //nolint:gosec // it is bounded
}

func decode(data []byte) (sample, error) {
	if len(data) < headerBytes || data[0] != sampleFormat || data[1] == 0 {
		return sample{}, errSample
	}
	mean, err := vector.Decode(data[headerBytes:], width)
	return sample{int(data[1]), mean}, err
}

// plus returns the mean of two samples, in which each stroke weighs the same.
func (s sample) plus(other sample) sample {
	if s.strokes == 0 {
		return other
	}
	sum := sample{s.strokes + other.strokes, make(vector.Vector, width)}
	share := float64(other.strokes) / float64(sum.strokes)
	for j, x := range s.mean {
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

// gather returns one person's samples as vectors, and their number of strokes. It
// pools neighbours that are not enough alone, so that each vector is about as steady as another.
func gather(samples []signal.Sample) (vectors []vector.Vector, strokes int, err error) {
	var pool, full sample
	for _, stored := range samples {
		s, err := decode(stored.Data)
		if err != nil {
			return nil, 0, err
		}
		if pool, strokes = pool.plus(s), strokes+s.strokes; pool.strokes >= enoughStrokes {
			vectors, full, pool = append(vectors, pool.mean), pool, sample{}
		}
	}
	if pool.strokes > 0 {
		vectors = append(vectors[:max(0, len(vectors)-1)], full.plus(pool).mean)
	}
	return vectors, strokes, nil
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
	return err == nil && s.strokes >= enoughStrokes
}

// Reduce takes the accelerometer out of a sample.
func (Signal) Reduce(stored signal.Sample) (signal.Sample, bool) {
	s, err := decode(stored.Data)
	if err != nil || math.IsNaN(s.mean[shaking]) {
		return stored, false
	}
	copy(s.mean[shaking:], vector.Missing(shakingWidth))
	return signal.Sample{Kind: stored.Kind, Data: s.encode()}, true
}
