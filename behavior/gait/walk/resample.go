package walk

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/interp"

	"github.com/tacit/tacit/behavior/motion"
	"github.com/tacit/tacit/internal/evidence"
)

const (
	// RateHz is the rate of a window's frames, and FrameMS the time between them.
	RateHz  = 40
	FrameMS = 1000 / RateHz
	// cutoffHz keeps a stride's first twelve harmonics.
	cutoffHz = 14
	// knotMS is the time within which readings are averaged into one knot of the
	// spline. That merges repeated timestamps, and keeps a fast sensor's vibration
	// from aliasing. It is just under the interval of a 50 Hz sensor.
	knotMS = 16
)

// resample returns a stream's three axes over a span, filtered and at RateHz. It
// reports false if the stream does not cover the span.
func resample(s *evidence.Stream, span Span) (axes Channels, ok bool) {
	first, end := span.readings(s)
	var knots Channels
	times := make([]float64, 0, end-first)
	for axis := range knots {
		knots[axis] = make([]float64, 0, end-first)
	}
	last := span.FromMS
	for i := first; i < end; {
		var t, x, y, z, n float64
		for from := s.T[i]; i < end && s.T[i]-from < knotMS; i++ {
			t, x, y, z, n = t+s.T[i]-span.FromMS, x+float64(s.X[i]), y+float64(s.Y[i]), z+float64(s.Z[i]), n+1
			if s.T[i]-last > motion.MaxGapMS {
				return axes, false
			}
			last = s.T[i]
		}
		times = append(times, t/n)
		knots[0], knots[1], knots[2] = append(knots[0], x/n), append(knots[1], y/n), append(knots[2], z/n)
	}
	if span.ToMS-last > motion.MaxGapMS {
		return axes, false
	}

	frames := min(int((span.ToMS-span.FromMS)/FrameMS)+1, WindowMS/FrameMS)
	var spline interp.NaturalCubic
	for axis := range axes {
		if spline.Fit(times, knots[axis]) != nil {
			return axes, false
		}
		axes[axis] = make([]float64, frames)
		for i := range frames {
			axes[axis][i] = spline.Predict(float64(i * FrameMS))
		}
		LowPass(axes[axis], cutoffHz)
	}
	return axes, true
}

// LowPass filters frames at RateHz in place, with a second-order Butterworth
// filter run forward and then backward, so that nothing is delayed.
func LowPass(x []float64, hz float64) {
	// The bilinear transform of 1/(s² + √2 s + 1), warped to the cutoff.
	k := math.Tan(math.Pi * hz / RateHz)
	a0 := 1 + math.Sqrt2*k + k*k
	b, a1, a2 := k*k/a0, 2*(k*k-1)/a0, (1-math.Sqrt2*k+k*k)/a0
	for range 2 {
		x1, x2, y1, y2 := x[0], x[0], x[0], x[0]
		for i, v := range x {
			x[i] = b*(v+2*x1+x2) - a2*y2 - a1*y1
			x1, x2, y1, y2 = v, x1, x[i], y1
		}
		slices.Reverse(x)
	}
}
