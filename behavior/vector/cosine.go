package vector

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// lengthOf is never 0, so that a point at the origin has a cosine of 0 with any other.
func lengthOf(point []float64) float64 { return math.Sqrt(floats.Dot(point, point) + 1e-12) }

// Cosines returns the cosine of each probe with the owner's vector beside it, in PLDA's
// space. How a person departs from the population outlasts a day better than how far.
// There is at least one pair, and all are compared on the same measurements.
func (m *Model) Cosines(probes, own []Vector) ([]float64, error) {
	probes, own = m.rank(probes...), m.rank(own...)
	cosines, features := make([]float64, len(probes)), shared(Mean(probes), Mean(own))
	if len(features) == 0 {
		return cosines, nil
	}
	s, err := m.spaceOf(features)
	if err != nil {
		return nil, err
	}
	for i := range cosines {
		pair := s.place([]Vector{probes[i], own[i]}, nil)
		cosines[i] = floats.Dot(pair[0], pair[1]) / (lengthOf(pair[0]) * lengthOf(pair[1]))
	}
	return cosines, nil
}
