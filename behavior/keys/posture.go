package keys

import (
	"math"

	"github.com/tacit/tacit/behavior/motion"
	"github.com/tacit/tacit/behavior/vector"
)

// grip is how many hands type. Its values are stored.
type grip byte

const (
	unknownGrip grip = iota
	oneHand
	twoHands
)

// posture is how a code was typed.
type posture struct {
	stance motion.Stance
	grip   grip
}

// grip guesses the hands from the timing. Two thumbs rest longer on a key than one
// finger does, and are quick between the halves of the keyboard but slow within one.
func (e *entry) grip() grip {
	holds, gaps := vector.Summarise(e.column(hold)), vector.Summarise(logs(e.column(gap)))
	switch odds := 3.63*math.Log(holds.Mean) + 2.74*gaps.Deviation - 17.39; {
	case math.IsNaN(odds):
		return unknownGrip
	case odds > 0:
		return twoHands
	default:
		return oneHand
	}
}

// String words a posture to follow "the typing", or is empty if it is unknown.
func (p posture) String() string {
	if p.stance == motion.UnknownStance || p.stance == motion.Flat {
		return [...]string{"", " with the device lying flat"}[p.stance]
	}
	words := " while still"
	if p.stance == motion.Walking {
		words = " while walking"
	}
	return words + [...]string{"", " (probably with one hand)", " (probably with two hands)"}[p.grip]
}

// alike returns the items whose entries were typed in the probe's stance.
func alike[T any](probe *entry, entries []*entry, items []T) (same []T) {
	for i, e := range entries {
		if e.posture.stance == probe.posture.stance {
			same = append(same, items[i])
		}
	}
	return same
}
