// Package signal is the shape that every learnt signal shares: extract a small
// sample from the evidence, compare it with the user's stored samples, and
// explain the result. Storage, calibration and the choice of a cohort are done
// once, for all signals, by package scoring.
package signal

import (
	"gonum.org/v1/gonum/floats"

	"github.com/tacit/tacit/internal/evidence"
)

// Signal is one way of telling the owner from an impostor. Its methods are safe
// for concurrent use.
type Signal interface {
	// Traits returns the signal's constants.
	Traits() Traits
	// Extract reduces valid evidence to at most one sample per source and take. When it
	// returns none, the Absence says why.
	Extract(*evidence.Evidence) ([]Sample, Absence)
	// Cohort prepares other people's samples of one kind, grouped by person,
	// for Compare. It runs once per model, off the request path.
	Cohort(people [][]Sample) (Cohort, error)
	// Compare measures a probe against the owner's samples of the same kind,
	// oldest first and at least one. The cohort is nil if the model has none
	// of that kind.
	Compare(probe Sample, own []Sample, cohort Cohort) (Match, error)
	// Explain puts a match and its calibrated score in one sentence.
	Explain(match Match, score float64) string
}

// Traits are a signal's constants.
type Traits struct {
	// Name is the signal's name in the API and in score files.
	Name string
	// PerDevice is set when samples are compared only within one device.
	PerDevice bool
	// Occasional is set when a sample depends on what the user happens to be doing,
	// such as walking. Having nothing to compare then costs nothing, however rare.
	Occasional bool
	// Ready is how many samples the signal needs before it counts as learnt.
	Ready int
	// Keep is the most samples that a profile holds, over all kinds.
	Keep int
	// Floor and Ceiling cap the score, in natural-log likelihood ratios.
	Floor, Ceiling float64
	// LearningFloor, if set, replaces Floor until the signal is ready. It suits a
	// signal whose first samples show only part of what is normal for the owner.
	LearningFloor float64
	// Untrained is set when other customers are no stand-in for an impostor, so
	// that training takes no cohort and leaves the priors as they are.
	Untrained bool
	// Priors hold, for each Match.Scale, the calibration that applies until one
	// is fitted, and that a fit on few people is shrunk toward.
	Priors map[string]Calibration
	// Firmness adds to the priors' pull, in multiples of the usual one. It suits a
	// signal whose fit on a few dozen people is mostly chance.
	Firmness float64
}

// Calibration turns a match's features into a natural-log likelihood ratio:
// Bias plus the weighted sum.
type Calibration struct {
	Bias    float64
	Weights []float64
}

// Apply weighs features, which must be as many as the weights.
func (c Calibration) Apply(features []float64) float64 {
	return c.Bias + floats.Dot(c.Weights, features)
}

// Sample is what a signal keeps of one recording.
type Sample struct {
	// Kind names the samples that this one can be compared with, such as
	// "phone/natural/table".
	Kind string
	// Data is the signal's own compact encoding. It is stored, so every later
	// release must read it.
	Data []byte
	// Motion is the stretch of motion that the sample's score rests on, if any. It
	// is not stored. No two signals are paid for one stretch: see Reducer.
	Motion Span
}

// Span is a stretch of one device's motion, in milliseconds on the evidence's clock.
type Span struct {
	Source       evidence.Kind
	FromMS, ToMS float64
}

// Overlaps reports whether two spans share any motion.
func (s Span) Overlaps(other Span) bool {
	return s.Source == other.Source && max(s.FromMS, other.FromMS) < min(s.ToMS, other.ToMS)
}

// Absence says why there is no sample.
type Absence struct {
	// Cause is a short stable word such as "still". An owner's habit of each
	// cause is counted, so that a rare one weighs against a login.
	Cause string
	// Reason is a sentence for an analyst.
	Reason string
}

// Cohort is a signal's own prepared form of other people's samples.
type Cohort any

// Match is the result of a comparison, before calibration.
type Match struct {
	// Kind is the probe's kind.
	Kind string
	// Scale names the calibration that Features belong to, such as
	// "gyroscope+cohort". Matches with one scale have the same features.
	Scale string
	// Features are the measurements that calibration weighs.
	Features []float64
	// Doubtful is set if the probe could well be an impostor's, however it scores.
	// Learning it would let the next one in, so an approval alone does not teach it.
	Doubtful bool
	// Detail is whatever else the signal's Explain needs.
	Detail any
}

// Fingerprinter is a Signal whose recordings can be replayed. A fingerprint
// holds a recording's fine detail rather than its shape.
type Fingerprinter interface {
	// Fingerprint returns at most 256 bytes per sample, and nothing for a
	// recording too plain to tell from another, such as a phone lying still.
	Fingerprint(*evidence.Evidence) [][]byte
	// Replays reports whether two fingerprints come from one recording, even
	// if it was shifted, rescaled or had a little noise added.
	Replays(probe, stored []byte) bool
}

// OnePass is a Fingerprinter that finds its samples and fingerprints by the same search.
type OnePass interface {
	// ExtractAndFingerprint returns what Extract and Fingerprint would.
	ExtractAndFingerprint(*evidence.Evidence) ([]Sample, Absence, [][]byte)
}

// Grouper is a Signal whose samples of one kind fall into groups, such as
// places. A full profile gives up a sample of its largest group.
type Grouper interface {
	// Groups returns a group number for each sample, given oldest first.
	Groups(own []Sample) []int
}

// Bordered is a Signal whose kinds shade into each other, so that two like
// recordings can fall on either side of a border. Its Compare is given the
// owner's samples that neighbour the probe along with those of the probe's kind.
type Bordered interface {
	// Neighbours reports whether a stored sample of another kind is close
	// enough to the probe to be compared with it.
	Neighbours(probe, stored Sample) bool
}

// Pooler is a Signal whose samples add up, so that a session can gather a little
// from each window until there is enough to judge.
type Pooler interface {
	// Pool returns one sample for two of one kind.
	Pool(earlier, later Sample) Sample
	// Enough reports whether a sample is worth judging by itself.
	Enough(Sample) bool
}

// Likeness words a score for a sentence such as "The stride is like the owner's".
func Likeness(score float64) string {
	// Within this many nats of zero, the odds move by less than a third.
	const telling = 0.25
	switch {
	case score >= telling:
		return "is like"
	case score <= -telling:
		return "is unlike"
	default:
		return "is neither clearly like nor unlike"
	}
}
