package vector

import (
	"math"
	"slices"
)

// priorSamples is how many of the owner's samples weigh as much as the usual spread.
const priorSamples = 4

// Departures returns how far each measurement of a probe is from the owner's
// median, in units of the owner's own spread. That is drawn toward usual, each
// measurement's typical mean absolute deviation within one person. A measurement
// is left missing if either side lacks it or its usual spread is not positive.
func Departures(probe Vector, own []Vector, usual []float64) Vector {
	departures, values := Missing(len(probe)), make([]float64, 0, len(own))
	for j, x := range probe {
		if values = Column(values[:0], own, j); len(values) == 0 || math.IsNaN(x) || !(usual[j] > 0) {
			continue
		}
		slices.Sort(values)
		median, spread := Quantile(values, 0.5), priorSamples*usual[j]
		for _, value := range values {
			spread += math.Abs(value - median)
		}
		departures[j] = (x - median) / (spread / float64(priorSamples+len(values)-1))
	}
	return departures
}

// Distance is the scorer that needs no training: a scaled Manhattan distance, in
// which a logarithm keeps one wild measurement from deciding. It is the mean over
// the measurements that could be compared, whose number it also returns.
func Distance(probe Vector, own []Vector, usual []float64) (distance float64, compared int) {
	for _, departure := range Departures(probe, own, usual) {
		if !math.IsNaN(departure) {
			distance += math.Log1p(math.Abs(departure))
			compared++
		}
	}
	return distance / float64(max(1, compared)), compared
}
