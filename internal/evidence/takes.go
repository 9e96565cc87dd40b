package evidence

import (
	"iter"
	"math"
	"slices"

	"github.com/tacit/tacit/internal/input"
)

const (
	maxCues = 3
	// cueLeadMS is the rest before a cue that shows where the phone was kept.
	cueLeadMS = 1000
	// cueGapMS is the least time in which a phone can be picked up and put down again.
	cueGapMS = 2000
)

func (c *Capture) validateCues() error {
	switch {
	case len(c.Cues) > maxCues:
		return tooMany("cues", maxCues)
	case len(c.Cues) > 0 && c.Mode != Prompted:
		return input.Invalid("cues", "need mode prompted beside them")
	}
	for i, cue := range c.Cues {
		if i > 0 && cue < c.Cues[i-1]+cueGapMS {
			return input.Invalid(input.Index("cues", i), "must be at least %d ms after the cue before it", cueGapMS)
		}
		if err := checkTime(input.Index("cues", i), cue); err != nil {
			return err
		}
	}
	return nil
}

// Takes yields the evidence once for each cue, with only the motion from just
// before that cue until just before the next. Without cues it yields the whole.
func (e *Evidence) Takes() iter.Seq[*Evidence] {
	return func(yield func(*Evidence) bool) {
		if e.Mode() != Prompted || len(e.Capture.Cues) == 0 {
			yield(e)
			return
		}
		bounds := append(slices.Clone(e.Capture.Cues), math.Inf(1))
		for i := range e.Capture.Cues {
			take := *e
			take.Motion = make(Streams, len(e.Motion))
			for j, s := range e.Motion {
				from, _ := slices.BinarySearch(s.T, bounds[i]-cueLeadMS)
				to, _ := slices.BinarySearch(s.T, bounds[i+1]-cueLeadMS)
				take.Motion[j] = Stream{s.Source, s.Sensor, s.T[from:to], s.X[from:to], s.Y[from:to], s.Z[from:to]}
			}
			if !yield(&take) {
				return
			}
		}
	}
}
