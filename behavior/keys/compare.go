package keys

import (
	"errors"
	"math"
	"slices"

	"github.com/tacit/tacit/behavior/vector"
	"github.com/tacit/tacit/internal/signal"
)

// fewestAlike is the least of the owner's samples that stand for a stance.
const fewestAlike = 2

// Cohort prepares other people's samples. Only a trained model uses them.
func (s Signal) Cohort(people [][]signal.Sample) (signal.Cohort, error) {
	_, vectors, err := s.measure(slices.Concat(people...))
	if err != nil || s.model == nil {
		return nil, err
	}
	return s.model.across.Cohort([][]vector.Vector{vectors}), nil
}

// measure returns the centred entries of samples, and their features.
func (s Signal) measure(samples []signal.Sample) ([]*entry, []vector.Vector, error) {
	entries, err := decodeAll(samples)
	var known keyboard
	if s.model != nil {
		known = s.model.keyboard
	}
	vectors := make([]vector.Vector, len(entries))
	for i, e := range entries {
		entries[i] = known.centred(e)
		vectors[i] = entries[i].features()
	}
	return entries, vectors, err
}

// comparison is a probe beside the owner's samples.
type comparison struct {
	probe     *entry
	own       []*entry
	measured  vector.Vector
	all, same []vector.Vector
	// withMotion is whether both sides have motion.
	withMotion bool
}

// Compare measures a probe against all of the owner's samples, and against those
// in its stance if there are enough. The Detail is for Explain.
func (s Signal) Compare(probe signal.Sample, own []signal.Sample, others signal.Cohort) (signal.Match, error) {
	if len(own) == 0 {
		return signal.Match{}, errors.New("there is no typing sample to compare with")
	}
	entries, vectors, err := s.measure(append([]signal.Sample{probe}, own...))
	if err != nil {
		return signal.Match{}, err
	}
	c := comparison{probe: entries[0], own: entries[1:], measured: vectors[0], all: vectors[1:]}
	c.same = alike(c.probe, c.own, c.all)
	c.withMotion = c.probe.hasMotion() && slices.ContainsFunc(c.own, (*entry).hasMotion)
	dropConstants(c.measured, c.all)

	match := signal.Match{Kind: probe.Kind, Scale: probe.Kind, Detail: detail{c.probe.posture, len(own), len(c.same)}}
	if c.withMotion {
		match.Scale += plusMotion
	}
	match.Features = []float64{c.distance()}
	if s.model == nil {
		return match, nil
	}
	cohort, _ := others.(*vector.Cohort)
	across, err := s.model.across.Compare(c.measured, c.all, cohort)
	within := across
	if err == nil && len(c.same) >= fewestAlike {
		within, err = s.model.within.Compare(c.measured, c.same, nil)
	}
	tails, tailsErr := s.model.across.Tails(c.measured, c.all)
	match.Scale += plusModel
	match.Features = append(match.Features, soften(tails), soften(across.PLDA), soften(across.Nearest), soften(within.PLDA), s.model.likeness(&c))
	if cohort != nil {
		match.Scale += plusCohort
		match.Features = append(match.Features, across.ProbeCohort, across.OwnerCohort)
	}
	return match, errors.Join(err, tailsErr)
}

// soften shrinks a large log-likelihood ratio. A new grip moves an owner further
// than a normal distribution allows.
func soften(ratio float64) float64 { return math.Asinh(ratio / 2) }

// distance is the scorer that needs no training.
func (c *comparison) distance() float64 {
	distance, _ := vector.Distance(c.measured, c.all, usual[:])
	if len(c.same) >= fewestAlike {
		within, _ := vector.Distance(c.measured, c.same, usual[:])
		distance = (distance + within) / 2
	}
	return distance
}

// likeness is the network's measure of a probe against the owner's samples.
func (m *model) likeness(c *comparison) float64 {
	own := make([]embedding, 0, len(c.own))
	for _, e := range c.own {
		if e.hasMotion() || !c.withMotion {
			own = append(own, m.embedding(e, c.withMotion))
		}
	}
	return m.embedding(c.probe, c.withMotion).likeness(own...)
}
