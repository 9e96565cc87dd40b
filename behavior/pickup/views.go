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

	// turnView takes the place of shapeView under a learnt model, whose measures
	// already say what that does. It is the gyroscope, or else the accelerometer's slope.
	turnView = shapeView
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
	// fadeFrames is how long the rhythm takes to fade in and out under a learnt model.
	fadeFrames = 7
	// quietTurn, in rad/s, keeps a slow turn from having its noise scaled up.
	quietTurn = 0.1
	// slopeWeight brings the accelerometer's slope to about the size of a turn.
	slopeWeight = 1.5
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

// focus changes plain views to those of a learnt model. The ends of the rhythm fade,
// since where a movement is cut is uncertain. A turn is cut to the root of its speed,
// so that its direction counts for more than its peak.
func (v *views) focus(channels int) {
	force := &v[forceView]
	for i := range viewFrames {
		if fade := float32(min(i+2, viewFrames+1-i)) / fadeFrames; fade < 1 {
			for c := range channels {
				v[rhythmView][i][c] *= fade
			}
		}
		var turn dtw.Frame
		for c := range 3 {
			if turn[c] = force[i][3+c]; channels == 3 {
				turn[c] = slopeWeight * (force[min(i+1, viewFrames-1)][c] - force[max(i-1, 0)][c])
			}
		}
		scale := 1 / sqrt(magnitude(turn[:3])+quietTurn)
		v[turnView][i] = dtw.Frame{turn[0] * scale, turn[1] * scale, turn[2] * scale}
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

// distances holds a probe's distance from each pickup of a gallery.
type distances struct {
	raw  []float32 // view after view
	logs []float64
}

// from measures the probe from each pickup, and returns the means of the views' log distances.
func (d *distances) from(g *gallery, probe *views) []float64 {
	n := g.size()
	d.raw, d.logs = d.raw[:0], d.logs[:0]
	for view := range g {
		d.raw = warp.Distances(d.raw, probe[view][:], &g[view])
	}
	for k := range n {
		product := 1.0
		for view := range viewCount {
			product *= float64(max(d.raw[view*n+k], closest))
		}
		d.logs = append(d.logs, math.Log(product)/viewCount)
	}
	return d.logs
}

// in returns the log distances that from found in one view. The next call overwrites them.
func (d *distances) in(view int) []float64 {
	n := len(d.logs)
	for k, raw := range d.raw[view*n:][:n] {
		d.logs[k] = math.Log(float64(max(raw, closest)))
	}
	return d.logs
}
