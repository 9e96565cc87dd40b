package vector

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"
)

// ranks maps one measurement to the normal score of its rank in the population,
// whatever its units and however long its tails. It is empty for a measurement
// that the population lacked or that never varied.
type ranks struct {
	// Values rise strictly, and Scores holds each one's normal score.
	Values, Scores []float64
}

const (
	// fewestValues is the least that a measurement's ranks are learnt from.
	fewestValues = 12
	// Knots stand at normal scores from -rankReach to rankReach, rankStep apart.
	rankReach, rankStep = 2.75, 0.25
)

func fitRanks(values []float64) (r ranks) {
	slices.Sort(values)
	if len(values) < fewestValues || values[0] == values[len(values)-1] {
		return r
	}
	for z := -rankReach; z <= rankReach; z += rankStep {
		value := values[int(distuv.UnitNormal.CDF(z)*float64(len(values)))]
		if len(r.Values) > 0 && value == r.Values[len(r.Values)-1] {
			continue
		}
		// Tied values share the middle of their ranks.
		first, _ := slices.BinarySearch(values, value)
		end, _ := slices.BinarySearch(values, math.Nextafter(value, math.Inf(1)))
		r.Values = append(r.Values, value)
		r.Scores = append(r.Scores, distuv.UnitNormal.Quantile(float64(first+end)/float64(2*len(values))))
	}
	if len(r.Values) < 2 {
		return ranks{}
	}
	return r
}

func (r ranks) score(x float64) float64 {
	if len(r.Values) == 0 || math.IsNaN(x) {
		return math.NaN()
	}
	i, _ := slices.BinarySearch(r.Values, x)
	i = max(1, min(i, len(r.Values)-1))
	share := max(0, min(1, (x-r.Values[i-1])/(r.Values[i]-r.Values[i-1])))
	return r.Scores[i-1] + share*(r.Scores[i]-r.Scores[i-1])
}

// rank returns vectors as normal scores.
func (m *Model) rank(vectors ...Vector) []Vector {
	ranked := make([]Vector, len(vectors))
	for i, v := range vectors {
		ranked[i] = make(Vector, len(v))
		for j, x := range v {
			ranked[i][j] = m.Ranks[j].score(x)
		}
	}
	return ranked
}
