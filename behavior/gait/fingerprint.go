package gait

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/tacit/tacit/behavior/gait/walk"
	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/signal"
)

var _ signal.Fingerprinter = Signal{}

// fingerprint is how each stride of a window differs from the next, which is the
// part of a walk that its owner cannot repeat. It is timed in strides, keeps only
// signs and lies in the walker's frame, so neither speed, strength nor a turn
// disguises a recording. It leaves out the gyroscope, which could be dropped.
//
// It is stored as the format, 1, then these masks as little-endian uint64s.
type fingerprint struct {
	// rises and falls have, for each axis, a bit for each frame at which the next
	// stride is clearly higher, or clearly lower.
	rises, falls [3]uint64
}

const (
	printFormat = 1
	printBytes  = 1 + 6*8
	printFrames = 64
	// framesPerStride puts frames about 50 ms apart, and printCutoffHz leaves
	// nothing too quick for them.
	framesPerStride = 20
	printCutoffHz   = 6
	// driftHz takes out slow changes of posture, which two windows can share.
	driftHz = 1.2
	// clearShare, of an axis's root mean square difference, is a difference that a
	// little noise cannot reverse. It is at least leastClear, in m/s².
	clearShare = 0.4
	leastClear = 0.01
	// mostPrints bounds the windows of a long recording that are fingerprinted.
	// Noise can change which of them is the most regular.
	mostPrints = 3

	// maxShift is how far, in frames, two windows of one recording can be apart.
	maxShift = 24
	// A replay agrees in at least leastAlike clear differences, and each that it
	// contradicts takes contraryCost of those away. The closest of 330,000 pairs of
	// real windows by one person reached 55, and a replay typically reaches 117.
	leastAlike   = 56
	contraryCost = 6
)

// Fingerprint returns the fine detail of each source's most regular windows.
func (Signal) Fingerprint(e *evidence.Evidence) [][]byte {
	var prints [][]byte
	for _, source := range sources {
		spans, _ := walk.Locate(e, source)
		for _, span := range spans[:min(mostPrints, len(spans))] {
			if w := walk.Cut(e.Stream(source, evidence.Accelerometer), span); w != nil {
				prints = append(prints, fingerprintOf(w).encode())
			}
		}
	}
	return prints
}

func fingerprintOf(w *walk.Window) (f fingerprint) {
	length := w.StrideMS / walk.FrameMS
	for axis, channel := range w.Accel {
		x, drift := slices.Clone(channel), slices.Clone(channel)
		walk.LowPass(x, printCutoffHz)
		walk.LowPass(drift, driftHz)
		floats.Sub(x, drift)
		differences := make([]float64, 0, printFrames)
		for at := 0.0; len(differences) < printFrames && at+length < float64(len(x)-1); at += length / framesPerStride {
			differences = append(differences, between(x, at+length)-between(x, at))
		}
		threshold := max(leastClear, clearShare*walk.RMS(differences))
		for k, d := range differences {
			if d > threshold {
				f.rises[axis] |= 1 << k
			} else if d < -threshold {
				f.falls[axis] |= 1 << k
			}
		}
	}
	return f
}

func (f fingerprint) encode() []byte {
	data := append(make([]byte, 0, printBytes), printFormat)
	for axis := range 3 {
		data = binary.LittleEndian.AppendUint64(data, f.rises[axis])
		data = binary.LittleEndian.AppendUint64(data, f.falls[axis])
	}
	return data
}

func parseFingerprint(data []byte) (f fingerprint, ok bool) {
	if len(data) != printBytes || data[0] != printFormat {
		return f, false
	}
	for axis := range 3 {
		f.rises[axis] = binary.LittleEndian.Uint64(data[1+16*axis:])
		f.falls[axis] = binary.LittleEndian.Uint64(data[9+16*axis:])
	}
	return f, true
}

// Replays reports whether, at some shift, two windows' strides differ in the same ways.
func (Signal) Replays(probe, stored []byte) bool {
	p, pOK := parseFingerprint(probe)
	s, sOK := parseFingerprint(stored)
	return pOK && sOK && agreement(&p, &s) >= leastAlike
}

// agreement counts the clear differences that two fingerprints share at their
// best shift, less the cost of those that they contradict.
func agreement(p, s *fingerprint) int {
	best := math.MinInt
	for by := -maxShift; by <= maxShift; by++ {
		right, left := uint(max(by, 0))%64, uint(max(-by, 0))%64
		var alike, contrary [3]int
		for axis := range 3 {
			rises, falls := s.rises[axis]>>right<<left, s.falls[axis]>>right<<left
			alike[axis] = bits.OnesCount64(p.rises[axis]&rises | p.falls[axis]&falls)
			contrary[axis] = bits.OnesCount64(p.rises[axis]&falls | p.falls[axis]&rises)
		}
		// The windows may disagree by half a turn about which way is forward.
		same, opposite := alike[walk.Forward]+alike[walk.Sideways], contrary[walk.Forward]+contrary[walk.Sideways]
		best = max(best, alike[walk.Vertical]+max(same, opposite)-contraryCost*(contrary[walk.Vertical]+min(same, opposite)))
	}
	return best
}
