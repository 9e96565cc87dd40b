package audio

import (
	"math"
	"math/bits"
)

// Print is the chance flutter in a recording's loudest second, which no one can
// breathe twice (after Haitsma and Kalker, ISMIR 2002). For each frame it has a
// little-endian uint32, whose bits say whether a band gained on its neighbour. Gain
// and a change of tone cancel out.
type Print []byte

const (
	printFrames, frameBytes = 32, 4
	// The bits come from every other band from printBand on, about 0.4 to 3 kHz, and
	// from frames printLag apart, which share few samples.
	printBand, printLag = 24, 3
	// leastOverlap is the fewest frames on which two prints are judged.
	leastOverlap = 8
	// leastAgreement is in standard deviations of what independent bits would show.
	leastAgreement = 9.5
)

func printOf(frames []spectrum, loudest int) Print {
	count := min(printFrames, len(frames)-printLag)
	if count < leastOverlap {
		return nil
	}
	first := max(0, min(loudest-count/2, len(frames)-printLag-count))
	p := make(Print, 0, frameBytes*count)
	for t := first; t < first+count; t++ {
		before, after := &frames[t], &frames[t+printLag]
		var word uint32
		for bit := range 8 * frameBytes {
			if b := printBand + 2*bit; after[b]-after[b+2] > before[b]-before[b+2] {
				word |= 1 << bit
			}
		}
		p = le.AppendUint32(p, word)
	}
	return p
}

// Repeats reports whether two prints come from one recording.
func (p Print) Repeats(other Print) bool { return p.agreement(other) >= leastAgreement }

// agreement is how far the bits agree beyond chance, at the best shift.
func (p Print) agreement(other Print) (best float64) {
	n, m := len(p)/frameBytes, len(other)/frameBytes
	for shift := -n; shift < m; shift++ {
		var compared, differing int
		for t := max(0, -shift); t < min(n, m-shift); t++ {
			// Frames of silence have no bits set, and are alike in any recording.
			if a, b := le.Uint32(p[frameBytes*t:]), le.Uint32(other[frameBytes*(t+shift):]); a != 0 && b != 0 {
				compared, differing = compared+8*frameBytes, differing+bits.OnesCount32(a^b)
			}
		}
		if compared >= 8*frameBytes*leastOverlap {
			best = max(best, float64(compared-2*differing)/math.Sqrt(float64(compared)))
		}
	}
	return best
}
