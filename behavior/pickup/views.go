package pickup

import (
	"math"

	"github.com/tacit/tacit/behavior/dtw"
)

// A pickup is compared in three views, which fail in different ways.
const (
	// forceView keeps size and pose, which tell most within one sitting.
	forceView = iota
	// shapeView drops each axis's mean and size, which drift from day to day.
	shapeView
	// rhythmView is the slope of each axis at unit size: when it speeds and turns.
	rhythmView
	viewCount
)

const (
	// viewFrames is the length of every view. Twice as many measured no better.
	viewFrames = storedFrames / 2
	// accelWeight makes 1.5 m/s² weigh as 1 rad/s. Half that weight measured
	// slightly worse.
	accelWeight = 2.0 / 3
	// quietSize and quietSlope, in weighted units, keep an axis that hardly moves
	// from having its noise scaled up.
	quietSize  = 0.05
	quietSlope = 0.03
	// closest is the least distance that counts, so that its log stays finite. Two
	// real pickups are several times further apart.
	closest = 0.03
)

// warp lets a part of the movement come up to 3/8 of its length early or late.
var warp = dtw.Warp{Band: viewFrames * 3 / 8, Penalty: 0.05}

// views is a template made ready for comparison.
type views [viewCount][viewFrames]dtw.Frame

// load derives the views of a template's first 3 or 6 channels.
func (v *views) load(t template, channels int) {
	*v = views{}
	for c := range channels {
		levels, base, step := t.track(c)
		if c < 3 {
			base, step = base*accelWeight, step*accelWeight
		}
		var value, slope [viewFrames]float32
		var mean, variance, steepness float32
		for i := range value {
			value[i] = base + step/2*float32(int(levels[2*i])+int(levels[2*i+1]))
			mean += value[i] / viewFrames
		}
		for i := range slope {
			slope[i] = (value[min(i+1, viewFrames-1)] - value[max(i-1, 0)]) / 2
			variance += (value[i] - mean) * (value[i] - mean) / viewFrames
			steepness += slope[i] * slope[i] / viewFrames
		}
		perSize, perSlope := 1/(sqrt(variance)+quietSize), 1/(sqrt(steepness)+quietSlope)
		for i := range value {
			v[forceView][i][c] = value[i]
			v[shapeView][i][c] = (value[i] - mean) * perSize
			v[rhythmView][i][c] = slope[i] * perSlope
		}
	}
}

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// gallery is a list of pickups packed into lanes.
type gallery [viewCount]dtw.Templates

func (g *gallery) size() int { return g[0].Len() }

func (g *gallery) reset() {
	for view := range g {
		g[view].Reset()
	}
}

func (g *gallery) add(v *views) {
	for view := range g {
		g[view].Add(v[view][:])
	}
}

// logDistances appends the probe's distance from each pickup: the mean of the
// views' log distances.
func (g *gallery) logDistances(dst []float64, probe *views) []float64 {
	n := g.size()
	byView := make([]float32, 0, viewCount*64)
	for view := range g {
		byView = warp.Distances(byView, probe[view][:], &g[view])
	}
	for k := range n {
		product := 1.0
		for view := range viewCount {
			product *= float64(max(byView[view*n+k], closest))
		}
		dst = append(dst, math.Log(product)/viewCount)
	}
	return dst
}
