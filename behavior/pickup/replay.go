package pickup

import (
	"math/bits"
)

const (
	// maxShift is how far, in fingerprint frames, a disguise can move the centre.
	maxShift = 12
	// maxStretch is the largest change of speed that is undone.
	maxStretch = 0.15
	// replayResidual is the share of the jerk's energy that a replay may leave
	// unexplained. The closest of 66,000 pairs of real movements by one person
	// left 0.008, and noise of 0.1 m/s² typically leaves 0.0003.
	replayResidual = 0.005
	// A probe that is over noiseDrift times as noisy as the stored recording has
	// its extra noise excused, up to maxExcused of its energy, so that adding
	// noise to a replay widens the net that catches it.
	noiseDrift = 1.5
	maxExcused = 0.025
	// maxContrary is the share of steep slopes that may run opposite ways at the
	// best whole shift, for two fingerprints to be worth aligning finely.
	maxContrary = 0.12
)

// rounds are the steps of fine alignment. A round reads every stride-th frame,
// and gives up if it foresees a residual that later rounds would not bring down
// to replayResidual, so most pairs take only the first and cheapest.
var rounds = [...]struct {
	stride   int
	hopeless float32
}{{3, 0.1}, {2, 0.025}, {1, 0.012}, {1, 0}}

// Replays reports whether one fingerprint is the other, once shifted, stretched
// and scaled, to within noise. Two real pickups differ by far more than noise.
func (Signal) Replays(probe, stored []byte) bool {
	p, s := parseFingerprint(probe), parseFingerprint(stored)
	if p == nil || s == nil {
		return false
	}
	shift, ok := roughShift(p, s)
	if !ok {
		return false
	}
	a := alignment{shift: float32(shift)}
	excused := max(0, min(p.noise()-noiseDrift*s.noise(), maxExcused))
	for _, round := range rounds {
		residual, foreseen := a.refine(p, s, round.stride)
		if round.stride == 1 && residual-excused <= replayResidual {
			return true
		}
		if foreseen-excused > round.hopeless {
			break
		}
	}
	return false
}

// roughShift finds the whole number of frames by which s must be moved for its
// steep slopes to agree best with p's, and reports whether they then do agree.
func roughShift(p, s *fingerprint) (shift int, ok bool) {
	pRises, pFalls := p.slopes()
	sRises, sFalls := s.slopes()
	var bestAlike, bestContrary int
	for by := -maxShift; by <= maxShift; by++ {
		right, left := uint(max(by, 0))%64, uint(max(-by, 0))%64
		var alike, contrary int
		for axis := range 3 {
			rises, falls := sRises[axis]>>right<<left, sFalls[axis]>>right<<left
			alike += bits.OnesCount64(pRises[axis]&rises | pFalls[axis]&falls)
			contrary += bits.OnesCount64(pRises[axis]&falls | pFalls[axis]&rises)
		}
		if alike-contrary > bestAlike-bestContrary {
			shift, bestAlike, bestContrary = by, alike, contrary
		}
	}
	return shift, float32(bestContrary) < maxContrary*float32(bestAlike)
}

// alignment maps frame k of a probe to frame k + shift + stretch × (k − centre)
// of a stored fingerprint.
type alignment struct{ shift, stretch float32 }

// refine returns the share of the probe's energy that the stored fingerprint
// leaves unexplained at the best gain, and improves the alignment by one
// Gauss-Newton step, after which it foresees a smaller share.
func (a *alignment) refine(p, s *fingerprint, stride int) (residual, foreseen float32) {
	// Sums of products of the probe (p), the stored jerk (s) and its slope (d),
	// some weighted by the distance from the centre (u).
	var pp, ps, ss, dd, ddu, dduu, dp, dpu, ds, dsu float32
	pFirst, pEnd := p.span()
	sFirst, sEnd := s.span()
	shared := 0
	for k := pFirst; k < pEnd; k += stride {
		u := float32(k - printFrames/2)
		at := float32(k) + a.shift + a.stretch*u
		j := int(at + 0.5)
		if j <= sFirst || j >= sEnd-1 {
			continue
		}
		shared += stride
		x := at - float32(j)
		var kdd, kdp, kds float32
		for axis := range 3 {
			// A parabola through three stored frames gives the value and its slope.
			stored := s.levels(axis)
			before, here, after := float32(int8(stored[j-1])), float32(int8(stored[j])), float32(int8(stored[j+1]))
			tilt, bend := (after-before)/2, after+before-2*here
			value, slope := here+x*(tilt+x*bend/2), tilt+x*bend
			probe := float32(int8(p.levels(axis)[k]))
			pp, ps, ss = pp+probe*probe, ps+probe*value, ss+value*value
			kdd, kdp, kds = kdd+slope*slope, kdp+slope*probe, kds+slope*value
		}
		dd, ddu, dduu = dd+kdd, ddu+kdd*u, dduu+kdd*u*u
		dp, dpu, ds, dsu = dp+kdp, dpu+kdp*u, ds+kds, dsu+kds*u
	}
	if shared < fewestFrames*2/3 || ps <= 0 {
		return 1, 1
	}
	residual = 1 - ps/pp*ps/ss
	foreseen = residual
	if determinant := dd*dduu - ddu*ddu; determinant > 0 {
		perGain := sqrt(ss / pp)
		pull, pullU := dp*perGain-ds, dpu*perGain-dsu
		shift, stretch := (pull*dduu-pullU*ddu)/determinant, (pullU*dd-pull*ddu)/determinant
		a.shift, a.stretch = a.shift+clamp(shift, 1), clamp(a.stretch+stretch, maxStretch)
		foreseen -= (shift*pull + stretch*pullU) / ss
	}
	return residual, foreseen
}

func clamp(x, limit float32) float32 { return max(-limit, min(x, limit)) }
