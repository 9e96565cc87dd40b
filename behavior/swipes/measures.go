package swipes

import (
	"math"
	"slices"

	"github.com/tacit/tacit/behavior/vector"
)

// The measurements of a stroke, in the order in which they are stored. Places are
// signed square roots of pixels. Times, lengths, speeds and rates are logarithms.
const (
	// Hold posture: where the finger reaches, and the arc that its joints allow.
	startX = iota
	startY
	endX
	endY
	leastX
	mostX
	leastY
	mostY
	chord
	length
	detour
	upright
	slant
	tilt
	bow
	landingAngle
	// Hold posture: the extremes of speed.
	meanSpeed
	medianSpeed
	leastSpeed
	mostSpeed
	mostSpeedX
	mostSpeedY
	firstSpeed
	lastSpeed
	// Hand motion: how the speed changes.
	speedRise
	speedPeakAt
	acceleration
	turning
	roughness
	quarterAt
	halfAt
	threeQuartersAt
	// Hand motion: timing, from the finger's landing to its lifting.
	duration
	flick
	drag
	lead
	jump
	trail
	windUp
	windDown
	fling
	paused
	// How a stroke follows the one before.
	gap
	hop
	// Pressure and size each begin a contact's measurements, and shaking the accelerometer's.
	pressure
	size    = pressure + contactWidth
	shaking = size + contactWidth
	width   = shaking + shakingWidth
)

const (
	// flickMS and dragMS are the times that mark a stroke as a flick or as a drag.
	flickMS, dragMS = 150, 1000
	// flingMS is the end of a stroke that sets a page coasting.
	flingMS = 50
	// longestGapMS is the wait beyond which a stroke does not follow the one before.
	longestGapMS = 20_000
)

// logAbove is a logarithm that flattens out below least, where a measurement is mostly noise.
func logAbove(least, x float64) float64 { return math.Log(least + x) }

func signedRoot(x float64) float64 { return math.Copysign(math.Sqrt(math.Abs(x)), x) }

// measure returns what the screen shows of a stroke.
func (k *stroke) measure() vector.Vector {
	v := vector.Missing(width)
	path := k.measureShape(v)
	k.measureSpeed(v, path)
	k.measureTiming(v)
	k.measureContact(v[pressure:size], func(p point) float64 { return p.pressure })
	k.measureContact(v[size:shaking], func(p point) float64 { return p.size })
	return v
}

// measureShape also returns the stroke's length.
func (k *stroke) measureShape(v vector.Vector) (path float64) {
	first, last := k.points[0], k.points[len(k.points)-1]
	whole, reach := first.to(last), max(1, first.distance(last))
	least, most := first, first
	var area, turned float64
	for i, p := range k.points[1:] {
		least.x, least.y, most.x, most.y = min(least.x, p.x), min(least.y, p.y), max(most.x, p.x), max(most.y, p.y)
		step := k.points[i].distance(p)
		path, area = path+step, area+step*first.to(p).cross(whole)/reach
		if i > 0 {
			turned += math.Abs(k.points[i-1].to(k.points[i]).angle(k.points[i].to(p)))
		}
	}
	v[startX], v[startY], v[endX], v[endY] = signedRoot(first.x), signedRoot(first.y), signedRoot(last.x), signedRoot(last.y)
	v[leastX], v[leastY], v[mostX], v[mostY] = signedRoot(least.x), signedRoot(least.y), signedRoot(most.x), signedRoot(most.y)
	v[chord], v[length], v[detour] = math.Sqrt(reach), math.Log(path), logAbove(0.002, max(0, 1-reach/path))
	v[upright], v[slant] = math.Abs(whole.y)/reach, whole.x*whole.y/(reach*reach)
	v[tilt], v[turning] = math.Asinh(10*v[slant]), logAbove(0.01, turned/float64(len(k.points)-2))

	// A thumb's arc bulges to the same side whichever way it is drawn.
	way := 1.0
	if d := k.direction(); d == leftward || d == upward {
		way = -1
	}
	v[bow] = way * math.Asinh(50*area/(path*path))
	v[landingAngle] = way * math.Asinh(5*k.points[len(k.points)-2].to(last).angle(whole))
	return path
}

func (k *stroke) measureSpeed(v vector.Vector, path float64) {
	first, steps := k.points[0], len(k.points)-1
	moving := k.points[steps].t - first.t
	speeds, logs := make([]float64, steps), make([]float64, steps)
	var fastestX, fastestY, covered, changes, jolts float64
	peak, quarters := 0, 1
	for i, p := range k.points[1:] {
		from := k.points[i]
		step, ms := from.distance(p), p.t-from.t
		speeds[i], logs[i] = step/ms, math.Log(step/ms)
		fastestX, fastestY = max(fastestX, math.Abs(p.x-from.x)/ms), max(fastestY, math.Abs(p.y-from.y)/ms)
		if speeds[i] > speeds[peak] {
			peak = i
		}
		if i > 0 {
			changes += math.Abs(speeds[i] - speeds[i-1])
		}
		if i > 1 {
			jolts += math.Abs(logs[i] - 2*logs[i-1] + logs[i-2])
		}
		for ; quarters < 4 && covered+step >= path*float64(quarters)/4; quarters++ {
			v[quarterAt+quarters-1] = (from.t - first.t + ms*(path*float64(quarters)/4-covered)/step) / moving
		}
		covered += step
	}
	toPeak := k.points[peak+1].t - first.t
	v[meanSpeed], v[mostSpeed], v[firstSpeed], v[lastSpeed] = math.Log(path/moving), logs[peak], logs[0], logs[steps-1]
	v[mostSpeedX], v[mostSpeedY] = logAbove(0.01, fastestX), logAbove(0.01, fastestY)
	v[speedRise], v[speedPeakAt] = logAbove(1e-4, (speeds[peak]-speeds[0])/toPeak), toPeak/moving
	v[acceleration], v[roughness] = logAbove(1e-4, changes/moving), logAbove(0.02, jolts/float64(max(1, steps-2)))
	slices.Sort(logs)
	v[leastSpeed], v[medianSpeed] = logs[0], logs[steps/2]
}

func (k *stroke) measureTiming(v vector.Vector) {
	first, last, ms := k.points[0], k.points[len(k.points)-1], k.up.t-k.down.t
	v[duration], v[flick], v[drag], v[paused] = math.Log(ms), math.Exp(-ms/flickMS), math.Exp(-dragMS/ms), math.Sqrt(k.pausedMS/ms)
	v[lead], v[trail], v[jump] = logAbove(5, first.t-k.down.t), logAbove(5, k.up.t-last.t), logAbove(1, k.down.distance(first))

	// The finger is under way while it is a tenth of its reach from both ends.
	setOff, arrived, flung := k.up, k.down, k.down
	near := k.reach() / 10
	for _, p := range k.points {
		if p.t < setOff.t && p.distance(k.down) >= near {
			setOff = p
		}
		if p.distance(k.up) >= near {
			arrived = p
		}
		if k.up.t-p.t >= flingMS {
			flung = p
		}
	}
	v[windUp], v[windDown] = logAbove(5, setOff.t-k.down.t), logAbove(5, k.up.t-arrived.t)
	v[fling] = logAbove(0.02, flung.distance(k.up)/k.reach())
}

// measureSuccession notes how soon a stroke followed another, and how near to it it began.
func (k *stroke) measureSuccession(v vector.Vector, before *stroke) {
	if wait := k.down.t - before.up.t; wait >= 0 && wait <= longestGapMS {
		v[gap], v[hop] = logAbove(20, wait), logAbove(0.02, before.down.distance(k.down)/k.reach())
	}
}
