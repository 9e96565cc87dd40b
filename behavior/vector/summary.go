package vector

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// Summary holds the statistics of a series. All are NaN for an empty one.
type Summary struct {
	Mean, Deviation          float64
	Min, Q1, Median, Q3, Max float64
	// Skew and Kurtosis, which is the excess over a normal distribution's, are 0 for a constant series.
	Skew, Kurtosis float64
}

// Summarise returns the statistics of values, leaving out any NaN.
func Summarise(values []float64) Summary {
	sorted := slices.DeleteFunc(slices.Clone(values), math.IsNaN)
	if len(sorted) == 0 {
		none := math.NaN()
		return Summary{none, none, none, none, none, none, none, none, none}
	}
	slices.Sort(sorted)
	s := Summary{
		Min: sorted[0], Q1: Quantile(sorted, 0.25), Median: Quantile(sorted, 0.5), Q3: Quantile(sorted, 0.75), Max: sorted[len(sorted)-1],
		Mean: stat.Mean(sorted, nil),
	}
	if s.Min == s.Max {
		return s
	}
	var second, third, fourth float64
	for _, x := range sorted {
		d := x - s.Mean
		second, third, fourth = second+d*d, third+d*d*d, fourth+d*d*d*d
	}
	n := float64(len(sorted))
	s.Deviation = math.Sqrt(second / n)
	s.Skew, s.Kurtosis = third/(second*s.Deviation), n*fourth/(second*second)-3
	return s
}

// Quantile interpolates between sorted values, of which there is at least one. Unlike
// gonum's, its median of an even number of values lies between the middle two.
func Quantile(sorted []float64, p float64) float64 {
	whole, part := math.Modf(p * float64(len(sorted)-1))
	i := int(whole)
	return sorted[i] + part*(sorted[min(i+1, len(sorted)-1)]-sorted[i])
}
