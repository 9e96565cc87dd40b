package swipes

import (
	"math"

	"github.com/tacit/tacit/behavior/vector"
)

// The measurements of a contact's pressure, or of its size. Only the first two
// depend on the platform's units: the rest are relative to the mean.
const (
	meanLevel = iota
	mostLevel
	leastLevel
	levelRange
	// levelRise is the paper's rate of change, from the start to the peak.
	levelRise
	levelPeakAt
	levelChurn
	downLevel
	upLevel
	// levelCourse begins the levels at evenly spaced points of the stroke.
	levelCourse
	contactWidth = levelCourse + coursePoints
)

const coursePoints = 5

// measureContact leaves v missing if the platform gave no level, which a browser shows by zeros.
func (k *stroke) measureContact(v vector.Vector, level func(point) float64) {
	first, steps := k.points[0], len(k.points)-1
	peak, least, sum, churn := first, level(first), level(first), 0.0
	for i, p := range k.points[1:] {
		least, sum, churn = min(least, level(p)), sum+level(p), churn+math.Abs(level(p)-level(k.points[i]))
		if level(p) > level(peak) {
			peak = p
		}
	}
	if sum == 0 {
		return
	}
	mean, moving, toPeak := sum/float64(len(k.points)), k.points[steps].t-first.t, peak.t-first.t
	v[meanLevel], v[mostLevel] = math.Log(mean), math.Log(level(peak))
	v[leastLevel], v[levelRange] = least/mean, logAbove(0.01, (level(peak)-least)/mean)
	v[levelRise], v[levelPeakAt] = logAbove(1e-4, (level(peak)-level(first))/mean/max(leastStepMS, toPeak)), toPeak/moving
	v[levelChurn] = logAbove(2e-5, churn/mean/moving)
	v[downLevel], v[upLevel] = logAbove(0.05, level(k.down)/mean), logAbove(0.05, level(k.up)/mean)
	for i := range coursePoints {
		v[levelCourse+i] = level(k.points[min(steps, i*len(k.points)/(coursePoints-1))]) / mean
	}
}
