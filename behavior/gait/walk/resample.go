package walk

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/tacit/tacit/behavior/motion"
	"github.com/tacit/tacit/internal/evidence"
)

const (
	// RateHz is the rate of a window's frames.
	RateHz = 40
	// FrameMS is the time between frames.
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
	knots := make([]knot, 0, end-first)
	last := span.FromMS
	for i := first; i < end; {
		var sum r3.Vec
		var ms, count float64
		for from := s.T[i]; i < end && s.T[i]-from < knotMS; i++ {
			if s.T[i]-last > motion.MaxGapMS {
				return axes, false
			}
			last, ms, count = s.T[i], ms+s.T[i]-span.FromMS, count+1
			sum = r3.Add(sum, r3.Vec{X: float64(s.X[i]), Y: float64(s.Y[i]), Z: float64(s.Z[i])})
		}
		knots = append(knots, knot{ms: ms / count, value: r3.Scale(1/count, sum)})
	}
	if span.ToMS-last > motion.MaxGapMS || len(knots) < 2 {
		return axes, false
	}
	fitSpline(knots)
	axes = sampleSpline(knots, min(int((span.ToMS-span.FromMS)/FrameMS)+1, WindowMS/FrameMS))
	for _, x := range axes {
		LowPass(x, cutoffHz)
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
