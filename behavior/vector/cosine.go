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
		cosines[i] = cosine(pair[0], pair[1])
	}
	return cosines, nil
}

// Bearing is halfway between a probe's cosine with the owner's mean and that with their
// nearest vector, of which there is at least one.
func (m *Model) Bearing(probe Vector, own []Vector) (float64, error) {
	probe, own, mean, features := m.meet(probe, own)
	if len(features) == 0 {
		return 0, nil
	}
	s, err := m.spaceOf(features)
	if err != nil {
		return 0, err
	}
	points := s.place(append([]Vector{probe, mean}, own...), mean)
	for i, between := range s.between {
		// The axes along which people differ most are damped, so that two or three do not decide alone.
		damping := 1 / math.Sqrt(math.Sqrt(1+between))
		for _, point := range points {
			point[i] *= damping
		}
	}
	cosines := make([]float64, len(points)-1)
	for i := range cosines {
		cosines[i] = cosine(points[0], points[i+1])
	}
	return (cosines[0] + floats.Max(cosines[1:])) / 2, nil
}

func cosine(a, b []float64) float64 { return floats.Dot(a, b) / (lengthOf(a) * lengthOf(b)) }
