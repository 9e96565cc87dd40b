package place

import (
	"math"

	"github.com/tacit/tacit/environment/travel"
)

const (
	// nearM is the gap between two fixes' circles at which they are as likely
	// to be different places as one: a few streets.
	nearM = 300
	// vagueM is the joint radius at which agreeing fixes count for half.
	vagueM = 500
	// extraRadiusM is the most by which a probe's radius is believed to exceed
	// the known fix's, so that claiming a vague fix does not hide distance.
	extraRadiusM = 1000
)

// proximity is how a fix relates to the nearest known one. Near and far run from
// 0 to 1, and both are small when vague fixes overlap.
type proximity struct {
	compared  bool
	metres    float64
	near, far float64
}

func proximityTo(probe travel.Fix, own []scan) proximity {
	best := proximity{far: math.Inf(1)}
	for _, s := range own {
		if !probe.Known() || !s.fix.Known() {
			continue
		}
		metres := probe.Metres(s.fix)
		radii := float64(s.fix.AccuracyM) + float64(min(probe.AccuracyM, s.fix.AccuracyM+extraRadiusM))
		overlap := rollOff(max(0, metres-radii) / nearM)
		p := proximity{true, metres, overlap * rollOff(radii/vagueM), 1 - overlap}
		if p.near-p.far > best.near-best.far {
			best = p
		}
	}
	if !best.compared {
		return proximity{}
	}
	return best
}

// rollOff falls from 1 at x = 0, through a half at x = 1, toward 0.
func rollOff(x float64) float64 { return 1 / (1 + x*x) }
