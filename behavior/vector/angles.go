package vector

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// Angles compare the directions in which a probe and an owner depart from the population,
// once one person's variation is made even. Directions outlast a day better than distances.
type Angles struct {
	// Mean is the cosine with the owner's mean direction, and Nearest the mean of those with the nearest few samples.
	Mean, Nearest float64
	// Standard is how far Mean stands out, in standard deviations, from the cohort's
	// cosines with the probe and with the owner. It is 0 with no cohort.
	Standard float64
	// ProbeLength and OwnerLength are the root mean square departures themselves.
	ProbeLength, OwnerLength float64
}

// anglesOf measures placed points. The centre is the mean of the owner's.
func anglesOf(point, centre []float64, own, others [][]float64) Angles {
	if len(point) == 0 {
		return Angles{}
	}
	heading := make([]float64, len(point))
	for _, p := range own {
		floats.AddScaled(heading, 1/lengthOf(p), p)
	}
	cosines := func(p []float64, points ...[]float64) []float64 {
		all, length := make([]float64, len(points)), lengthOf(p)
		for i, other := range points {
			all[i] = floats.Dot(p, other) / (length * lengthOf(other))
		}
		return all
	}
	root := math.Sqrt(float64(len(point)))
	a := Angles{
		Mean: cosines(point, heading)[0], Nearest: meanOfBest(cosines(point, own...), nearestOwn),
		ProbeLength: lengthOf(point) / root, OwnerLength: lengthOf(centre) / root,
	}
	if len(others) > 1 {
		const leastDeviation = 0.01
		for _, side := range [][]float64{point, heading} {
			mean, deviation := stat.MeanStdDev(cosines(side, others...), nil)
			a.Standard += (a.Mean - mean) / max(leastDeviation, deviation) / 2
		}
	}
	return a
}

// lengthOf is never 0, so that a point at the origin has a cosine of 0 with any other.
func lengthOf(point []float64) float64 { return math.Sqrt(floats.Dot(point, point) + 1e-12) }

// Cosines returns the cosine of each probe with the owner's vector beside it, as in Angles.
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
