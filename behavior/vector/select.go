package vector

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// informationBins is how many equally likely bins a measurement is counted in.
const informationBins = 6

// information returns the mutual information, in nats, between a ranked measurement
// and who made it, times the share of samples that have it.
func information(people [][]Vector, feature int) float64 {
	var within, present, samples float64
	everyone := make([]float64, informationBins)
	for _, person := range people {
		own := make([]float64, informationBins)
		for _, z := range Column(nil, person, feature) {
			own[min(informationBins-1, int(informationBins*distuv.UnitNormal.CDF(z)))]++
		}
		floats.Add(everyone, own)
		n := floats.Sum(own)
		within, present, samples = within+n*entropy(own), present+n, samples+float64(len(person))
	}
	return (present*entropy(everyone) - within) / samples
}

func entropy(counts []float64) float64 {
	total := math.Max(1, floats.Sum(counts))
	return stat.Entropy(floats.ScaleTo(make([]float64, len(counts)), 1/total, counts))
}

// mostInformative lists, in order of position, up to so many of the candidates.
func mostInformative(people [][]Vector, candidates []int, most int) []int {
	worth := map[int]float64{}
	for _, j := range candidates {
		worth[j] = information(people, j)
	}
	best := slices.SortedStableFunc(slices.Values(candidates), func(a, b int) int { return cmp.Compare(worth[b], worth[a]) })
	return slices.Sorted(slices.Values(best[:min(most, len(best))]))
}
