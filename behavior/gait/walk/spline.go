package walk

import "gonum.org/v1/gonum/spatial/r3"

// knot is a point of a natural cubic spline through all three axes. The axes share
// their times, so one solution of the tridiagonal system serves them all.
type knot struct {
	ms float64
	// value is the reading, and bend the spline's second derivative there.
	value, bend r3.Vec
	// carry is how much of the next knot's bend is still to be taken from this one's.
	carry float64
}

// fitSpline sets the bends of knots whose times rise, by the Thomas algorithm.
func fitSpline(knots []knot) {
	for i := 1; i < len(knots)-1; i++ {
		before, k, after := &knots[i-1], &knots[i], &knots[i+1]
		left, right := k.ms-before.ms, after.ms-k.ms
		turn := r3.Sub(r3.Scale(6/right, r3.Sub(after.value, k.value)), r3.Scale(6/left, r3.Sub(k.value, before.value)))
		pivot := 1 / (2*(left+right) - left*before.carry)
		k.carry, k.bend = right*pivot, r3.Scale(pivot, r3.Sub(turn, r3.Scale(left, before.bend)))
	}
	for i := len(knots) - 2; i > 0; i-- {
		knots[i].bend = r3.Sub(knots[i].bend, r3.Scale(knots[i].carry, knots[i+1].bend))
	}
}

// sampleSpline reads a fitted spline of two knots or more at every FrameMS from
// zero. It is level beyond its ends.
func sampleSpline(knots []knot, frames int) Channels {
	c := Channels{make([]float64, frames), make([]float64, frames), make([]float64, frames)}
	for i := range frames {
		ms := float64(i * FrameMS)
		for len(knots) > 2 && knots[1].ms <= ms {
			knots = knots[1:]
		}
		from, to := &knots[0], &knots[1]
		gap := to.ms - from.ms
		b := max(0, min((ms-from.ms)/gap, 1))
		a := 1 - b
		line := r3.Add(r3.Scale(a, from.value), r3.Scale(b, to.value))
		curve := r3.Add(r3.Scale(a*a*a-a, from.bend), r3.Scale(b*b*b-b, to.bend))
		v := r3.Add(line, r3.Scale(gap*gap/6, curve))
		c[0][i], c[1][i], c[2][i] = v.X, v.Y, v.Z
	}
	return c
}
