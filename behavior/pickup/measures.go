package pickup

import (
	"math"

	"github.com/tacit/tacit/behavior/dtw"
	"github.com/tacit/tacit/behavior/vector"
)

// A pickup's measures need no alignment, so they hold where warping goes astray.
// Trained models depend on their order.
const (
	// trackMeasures describe each axis, and the magnitude of each sensor.
	trackMeasures = 8
	// pairMeasures describe each pair of axes.
	pairMeasures = 2
	// measureCount also counts the duration, and the first and last pose.
	measureCount = 1 + 2*3 + (dtw.Channels+2)*trackMeasures + dtw.Channels*(dtw.Channels-1)/2*pairMeasures
)

// measure appends the measures of a template whose plain views are loaded. Those
// of a gyroscope that is not among the channels are missing.
func (v *views) measure(m vector.Vector, t template, channels int) vector.Vector {
	force, rhythm, frames := &v[forceView], &v[rhythmView], max(1, float32(t[1]))
	end := len(m) + measureCount
	m = append(m, float64(frames))
	for axis := range 3 {
		m = append(m, float64(force[0][axis]), float64(force[viewFrames-1][axis]))
	}
	var track [viewFrames]float32
	for c := range channels {
		for i := range track {
			track[i] = force[i][c]
		}
		m = measureTrack(m, &track, frames)
		for other := range c {
			m = measurePair(m, rhythm, c, other)
		}
		if c%3 == 2 {
			for i := range track {
				track[i] = magnitude(force[i][c-2 : c+1])
			}
			m = measureTrack(m, &track, frames)
		}
	}
	for len(m) < end {
		m = append(m, math.NaN())
	}
	return m
}

// measureTrack appends a track's mean, variance and extremes, the size and extremes
// of its slope, and its roughness. Rates are in real time: the track lasted so many frames.
func measureTrack(m vector.Vector, track *[viewFrames]float32, frames float32) vector.Vector {
	var sum, squares, steepness, roughness, fall, rise float32
	least, most := track[0], track[0]
	before, here := track[0], track[0]
	for i := range track {
		after := track[min(i+1, viewFrames-1)]
		slope, bend, offset := after-before, after-2*here+before, here-track[0]
		sum, squares = sum+offset, squares+offset*offset
		steepness, roughness = steepness+slope*slope, roughness+bend*bend
		// The built-in min and max are slower, since they look for NaN.
		if here < least {
			least = here
		} else if here > most {
			most = here
		}
		if slope < fall {
			fall = slope
		} else if slope > rise {
			rise = slope
		}
		before, here = here, after
	}
	mean := sum / viewFrames
	return append(m, float64(track[0]+mean), float64(sqrt(max(0, squares/viewFrames-mean*mean))), float64(least), float64(most),
		float64(sqrt(steepness)/frames), float64(fall/frames), float64(rise/frames),
		float64(sqrt(roughness)/(sqrt(steepness)+quietSlope)/frames))
}

// measurePair appends how closely two axes move together, and which of them leads.
func measurePair(m vector.Vector, rhythm *[viewFrames]dtw.Frame, a, b int) vector.Vector {
	var together, lead, lastA, lastB float32
	for i := range rhythm {
		x, y := rhythm[i][a], rhythm[i][b]
		together, lead, lastA, lastB = together+x*y, lead+x*lastB-y*lastA, x, y
	}
	return append(m, float64(together), float64(lead))
}

func magnitude(axes []float32) float32 {
	return sqrt(axes[0]*axes[0] + axes[1]*axes[1] + axes[2]*axes[2])
}
