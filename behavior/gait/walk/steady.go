package walk

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/spatial/r3"
)

// steadying returns a rotation for each frame of acceleration, which turns the way up
// during the stride around it to that of the whole window. A wrist turns and a phone
// slips within a window, but the swing of each stride averages out, and so is kept.
func (c Channels) steadying(strideFrames int) []r3.Rotation {
	frames := len(c[0])
	up, rotations := c.sum(0, frames), make([]r3.Rotation, frames)
	for i := range rotations {
		from := max(0, min(i-strideFrames/2, frames-strideFrames))
		here := c.sum(from, from+strideFrames)
		rotations[i] = r3.Rotation{Real: 1}
		if axis := r3.Cross(here, up); axis != (r3.Vec{}) {
			rotations[i] = r3.NewRotation(math.Atan2(r3.Norm(axis), r3.Dot(here, up)), axis)
		}
	}
	return rotations
}

func (c Channels) sum(from, to int) r3.Vec {
	return r3.Vec{X: floats.Sum(c[0][from:to]), Y: floats.Sum(c[1][from:to]), Z: floats.Sum(c[2][from:to])}
}

// rotate turns each frame in place.
func (c Channels) rotate(rotations []r3.Rotation) {
	for i, r := range rotations {
		v := r.Rotate(r3.Vec{X: c[0][i], Y: c[1][i], Z: c[2][i]})
		c[0][i], c[1][i], c[2][i] = v.X, v.Y, v.Z
	}
}
