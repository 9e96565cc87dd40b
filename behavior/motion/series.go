// Package motion turns a motion sensor's uneven readings into even series, and
// finds in them when a device moved and where it was beforehand.
package motion

import "math"

// Gravity is standard gravity in m/s².
const Gravity = 9.80665

// Vec is one reading of three axes, in the device's frame: x to the right of
// the screen, y to its top and z out of it.
type Vec [3]float32

// Add returns v + w.
func (v Vec) Add(w Vec) Vec { return Vec{v[0] + w[0], v[1] + w[1], v[2] + w[2]} }

// Sub returns v - w.
func (v Vec) Sub(w Vec) Vec { return Vec{v[0] - w[0], v[1] - w[1], v[2] - w[2]} }

// Scale returns v times k.
func (v Vec) Scale(k float32) Vec { return Vec{v[0] * k, v[1] * k, v[2] * k} }

// Dot returns the scalar product of v and w.
func (v Vec) Dot(w Vec) float32 { return v[0]*w[0] + v[1]*w[1] + v[2]*w[2] }

// Norm returns the length of v.
func (v Vec) Norm() float32 { return length(v[0], v[1], v[2]) }

func length(x, y, z float32) float32 { return float32(math.Sqrt(float64(x*x + y*y + z*z))) }

// Angle returns the angle between v and w in degrees, or 90 if either is zero.
func (v Vec) Angle(w Vec) float64 {
	lengths := float64(v.Norm() * w.Norm())
	if lengths == 0 {
		return 90
	}
	return math.Acos(max(-1, min(1, float64(v.Dot(w))/lengths))) * 180 / math.Pi
}

// Series is one sensor's readings at even intervals.
type Series []Vec

// Mean returns the mean reading of a series that is not empty.
func (s Series) Mean() Vec {
	var sum Vec
	for _, v := range s {
		sum = sum.Add(v)
	}
	return sum.Scale(1 / float32(len(s)))
}

// Spread returns the root mean square distance of the readings from their mean.
func (s Series) Spread() float32 {
	mean := s.Mean()
	var sum float32
	for _, v := range s {
		d := v.Sub(mean)
		sum += d.Dot(d)
	}
	return float32(math.Sqrt(float64(sum / float32(len(s)))))
}

// Smooth returns the moving average over radius frames to either side. Beyond
// its ends, the series is taken to hold its first and last values.
func (s Series) Smooth(radius int) Series {
	out := make(Series, len(s))
	if len(s) == 0 {
		return out
	}
	last, share := len(s)-1, 1/float64(2*radius+1)
	var x, y, z float64
	for i := -radius; i <= radius; i++ {
		v := &s[max(0, min(i, last))]
		x, y, z = x+float64(v[0]), y+float64(v[1]), z+float64(v[2])
	}
	for i := range out {
		out[i][0], out[i][1], out[i][2] = float32(x*share), float32(y*share), float32(z*share)
		enters, leaves := &s[min(i+radius+1, last)], &s[max(i-radius, 0)]
		x += float64(enters[0]) - float64(leaves[0])
		y += float64(enters[1]) - float64(leaves[1])
		z += float64(enters[2]) - float64(leaves[2])
	}
	return out
}

// Stretch fills dst, of two frames or more, with the whole of s by linear
// interpolation. s must not be empty.
func (s Series) Stretch(dst Series) {
	step := float32(len(s)-1) / float32(len(dst)-1)
	for i := range dst {
		at := float32(i) * step
		k := int(at)
		dst[i] = s[k].Add(s[min(k+1, len(s)-1)].Sub(s[k]).Scale(at - float32(k)))
	}
}
