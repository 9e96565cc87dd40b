package motion

import (
	"errors"
	"iter"
	"slices"

	"github.com/tacit/tacit/internal/evidence"
)

const (
	// StepMS is the interval between frames: 50 Hz, several times the fastest
	// voluntary movement of a hand.
	StepMS = 20
	// MaxGapMS is the longest silence that is bridged. Android's slowest
	// standard rate is 200 ms, and this lets it lose one reading.
	MaxGapMS = 500
)

// ErrGap means that a sensor was silent for longer than [MaxGapMS].
var ErrGap = errors.New("the sensor's readings have a long gap")

// Run is a stretch of time in which a sensor reported without a long gap.
type Run struct {
	FromMS, ToMS float64
	Readings     int
}

// Runs splits a stream at its long gaps.
func Runs(s *evidence.Stream) iter.Seq[Run] {
	return func(yield func(Run) bool) {
		first := 0
		for i, t := range s.T {
			if i+1 < len(s.T) && s.T[i+1]-t <= MaxGapMS {
				continue
			}
			if !yield(Run{FromMS: s.T[first], ToMS: t, Readings: i + 1 - first}) {
				return
			}
			first = i + 1
		}
	}
}

// Resample returns a frame for every [StepMS] from fromMS to toMS. Each is the
// mean, over its interval, of the line through the readings, so that a fast
// sensor's vibration is averaged away rather than aliased. It returns [ErrGap]
// if a long gap, or a long wait before or after the stream, falls in that time.
func Resample(s *evidence.Stream, fromMS, toMS float64) (Series, error) {
	n := len(s.T)
	if n == 0 || s.T[0]-fromMS > MaxGapMS || toMS-s.T[n-1] > MaxGapMS {
		return nil, ErrGap
	}
	out := make(Series, int((toMS-fromMS)/StepMS)+1)
	now := fromMS - StepMS/2
	next, _ := slices.BinarySearch(s.T, now)
	for i := range out {
		end := fromMS + (float64(i)+0.5)*StepMS
		var x, y, z float32
		for now < end {
			for next < n && s.T[next] <= now {
				next++
			}
			// The line runs from reading a to reading b, and is level outside the stream.
			a, b, until, along := max(next-1, 0), min(next, n-1), end, float32(0)
			if next < n && s.T[next] < end {
				until = s.T[next]
			}
			switch gap := s.T[b] - s.T[a]; {
			case gap > MaxGapMS && s.T[b] <= fromMS:
				along = 1
			case gap > MaxGapMS && s.T[a] < toMS:
				return nil, ErrGap
			case gap > 0 && gap <= MaxGapMS:
				along = float32(((now+until)/2 - s.T[a]) / gap)
			}
			share := float32((until - now) * (1.0 / StepMS))
			x += share * (s.X[a] + along*(s.X[b]-s.X[a]))
			y += share * (s.Y[a] + along*(s.Y[b]-s.Y[a]))
			z += share * (s.Z[a] + along*(s.Z[b]-s.Z[a]))
			now = until
		}
		out[i][0], out[i][1], out[i][2] = x, y, z
	}
	return out, nil
}
