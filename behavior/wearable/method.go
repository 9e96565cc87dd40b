package wearable

import (
	"errors"
	"maps"
	"slices"

	"github.com/tacit/tacit/behavior/vector"
	"github.com/tacit/tacit/internal/signal"
)

// method is how one of the signals turns samples into a match.
type method struct {
	recipe vector.Recipe
	// whole reports whether a sample's body can be read, and measure reads it as a vector of this width.
	whole   func(body []byte) bool
	measure func(body []byte) vector.Vector
	width   int
	// simple is the scorer that needs no training. Higher is more alike.
	simple func(probe []byte, own [][]byte) float64
	// learnt picks the features that a model adds, with a cohort.
	learnt func(vector.Scores) []float64
}

// The scales. A model is used only beside a cohort of the probe's kind.
const (
	simpleScale = "simple"
	learntScale = "learnt"
)

func (m *method) bodies(samples []signal.Sample) ([][]byte, error) {
	bodies := make([][]byte, len(samples))
	for i, s := range samples {
		if bodies[i] = bodyOf(s.Data); !m.whole(bodies[i]) {
			return nil, errors.New("a stored sample is damaged, or from a later release")
		}
	}
	return bodies, nil
}

func (m *method) vectors(bodies [][]byte) []vector.Vector {
	vectors := make([]vector.Vector, len(bodies))
	for i, body := range bodies {
		vectors[i] = m.measure(body)
	}
	return vectors
}

// groups measures each person's samples. One person in two contexts is two
// groups, since those are never compared.
func (m *method) groups(people [][]signal.Sample) ([][]vector.Vector, error) {
	var groups [][]vector.Vector
	for _, samples := range people {
		bodies, err := m.bodies(samples)
		if err != nil {
			return nil, err
		}
		byKind := map[string][]vector.Vector{}
		for i, s := range samples {
			byKind[s.Kind] = append(byKind[s.Kind], m.measure(bodies[i]))
		}
		for _, kind := range slices.Sorted(maps.Keys(byKind)) {
			groups = append(groups, byKind[kind])
		}
	}
	return groups, nil
}

func (m *method) learn(people [][]signal.Sample, seed uint64, progress func(float64)) ([]byte, error) {
	groups, err := m.groups(people)
	if err != nil {
		return nil, err
	}
	model, err := vector.Learn(m.recipe, groups, seed)
	if err != nil {
		return nil, err
	}
	progress(1)
	return model.Encode()
}

func (m *method) cohort(model *vector.Model, people [][]signal.Sample) (signal.Cohort, error) {
	groups, err := m.groups(people)
	if err != nil || model == nil {
		return nil, err
	}
	return model.Cohort(groups), nil
}

// compare gives the number of the owner's samples as the Detail.
func (m *method) compare(model *vector.Model, probe signal.Sample, own []signal.Sample, others signal.Cohort) (signal.Match, error) {
	if len(own) == 0 {
		return signal.Match{}, errors.New("there is no sample to compare with")
	}
	bodies, err := m.bodies(append([]signal.Sample{probe}, own...))
	if err != nil {
		return signal.Match{}, err
	}
	match := signal.Match{Kind: probe.Kind, Scale: simpleScale, Features: []float64{m.simple(bodies[0], bodies[1:])}, Detail: len(own)}
	cohort, _ := others.(*vector.Cohort)
	if model == nil || cohort == nil {
		return match, nil
	}
	scores, err := model.Compare(m.measure(bodies[0]), m.vectors(bodies[1:]), cohort)
	match.Scale, match.Features = learntScale, append(match.Features, m.learnt(scores)...)
	return match, err
}
