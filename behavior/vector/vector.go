// Package vector compares samples that are fixed lists of measurements, as those
// of typing, swipes, heart rate and breathing are. Distance needs no training. A
// Model is learnt from a population and then judges people whom it has never seen.
package vector

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// Vector is one sample's measurements. NaN marks one that is missing.
type Vector []float64

// Missing returns a vector with none of its measurements.
func Missing(width int) Vector { return slices.Repeat(Vector{math.NaN()}, width) }

// Column appends to values one measurement of each vector that has it.
func Column(values []float64, vectors []Vector, feature int) []float64 {
	for _, v := range vectors {
		if !math.IsNaN(v[feature]) {
			values = append(values, v[feature])
		}
	}
	return values
}

// Mean returns each measurement's mean over the vectors that have it. There must be a vector.
func Mean(vectors []Vector) Vector {
	mean, values := Missing(len(vectors[0])), make([]float64, 0, len(vectors))
	for j := range mean {
		if values = Column(values[:0], vectors, j); len(values) > 0 {
			mean[j] = stat.Mean(values, nil)
		}
	}
	return mean
}

// pick returns the chosen measurements, with the missing ones taken from fallback, or else 0.
func (v Vector) pick(chosen []int, fallback Vector) []float64 {
	picked := make([]float64, len(chosen))
	for i, j := range chosen {
		switch {
		case !math.IsNaN(v[j]):
			picked[i] = v[j]
		case fallback != nil && !math.IsNaN(fallback[j]):
			picked[i] = fallback[j]
		}
	}
	return picked
}

// shared lists the measurements that both vectors have.
func shared(a, b Vector) []int {
	both := make([]int, 0, len(a))
	for j := range a {
		if !math.IsNaN(a[j] + b[j]) {
			both = append(both, j)
		}
	}
	return both
}

// meanOfBest returns the mean of the highest few scores, which it reorders.
func meanOfBest(scores []float64, few int) float64 {
	slices.Sort(scores)
	return stat.Mean(scores[max(0, len(scores)-few):], nil)
}
