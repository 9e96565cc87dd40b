package wearable

import (
	"errors"
	"maps"
	"slices"

	"gonum.org/v1/gonum/stat"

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
	// simple returns the scorer that needs no training, for an owner's samples. Higher is more alike.
	simple func(own [][]byte) func(probe []byte) float64
	// learnt picks the features under a model. standing, when called, works out by
	// how many deviations the simple scorer puts the probe above the cohort.
	learnt func(s vector.Scores, standing func() float64) []float64
}

// cohort is other people's samples, for the simple scorer and for the model.
type cohort struct {
	bodies   [][]byte
	prepared *vector.Cohort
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

func (c *cohort) standing(simple func([]byte) float64, probe []byte) float64 {
	// leastDeviation keeps an owner who is unlike everyone from having huge scores.
	const leastDeviation = 0.1
	scores := make([]float64, len(c.bodies))
	for i, body := range c.bodies {
		scores[i] = simple(body)
	}
	mean, deviation := stat.MeanStdDev(scores, nil)
	return (simple(probe) - mean) / max(leastDeviation, deviation)
}
