// Package dtw measures how far apart two movements are once one has been
// warped in time to fit the other: multivariate dynamic time warping within a
// Sakoe-Chiba band.
//
// [Warp.Distance] is the plain definition. [Warp.Distances] gives the same
// figures for many templates at once, eight at a time where there is AVX2.
package dtw

import "math"

// Channels is the number of values in a frame: two sensors of three axes.
const Channels = 6

// Frame is one instant of a series. Unused channels are zero.
type Frame [Channels]float32

// Warp says how freely time may be bent.
type Warp struct {
	// Band is the furthest, in frames, that an alignment may leave the diagonal.
	Band int
	// Penalty is added for each step that advances only one of the series.
	Penalty float32
}

// stackFrames is the longest series whose working row needs no allocation.
const stackFrames = 64

var unreachable = float32(math.Inf(1))

// Distance returns the cost per frame of the cheapest alignment of a with b,
// where a pair of frames costs their Euclidean distance. The series must be
// finite, not empty and of one length.
func (w Warp) Distance(a, b []Frame) float32 {
	n := len(a)
	w.check(n, len(b))
	// row[j+1] is the cost of the best path to b[j]; row[0] is the way in.
	row := append(make([]float32, 0, stackFrames+1), 0)
	for range n {
		row = append(row, unreachable)
	}
	for i := range a {
		first, last := max(0, i-w.Band), min(n-1, i+w.Band)
		diagonal, left := row[first], unreachable
		row[first] = unreachable
		for j := first; j <= last; j++ {
			above, cost := row[j+1], euclidean(&a[i], &b[j])
			warped := cost + w.Penalty
			// Each cell waits for the one on its left, so that one is weighed last.
			left = min(min(diagonal+cost, above+warped), left+warped)
			row[j+1], diagonal = left, above
		}
	}
	return row[n] / float32(n)
}

// check guards the assembly's memory accesses as well as the definition.
func (w Warp) check(probeFrames, templateFrames int) {
	if probeFrames == 0 || probeFrames != templateFrames {
		panic("dtw: the series are empty or differ in length")
	}
	if w.Band < 0 {
		panic("dtw: the band is negative")
	}
}

func euclidean(a, b *Frame) float32 {
	d0, d1, d2, d3, d4, d5 := a[0]-b[0], a[1]-b[1], a[2]-b[2], a[3]-b[3], a[4]-b[4], a[5]-b[5]
	return float32(math.Sqrt(float64(d0*d0 + d1*d1 + d2*d2 + (d3*d3 + d4*d4 + d5*d5))))
}
