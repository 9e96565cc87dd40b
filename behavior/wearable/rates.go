package wearable

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/tacit/tacit/behavior/vector"
)

// The measurements, of the readings' logarithms.
const (
	meanRate = iota
	medianRate
	lowestRate
	lowerQuartile
	upperQuartile
	highestRate
	deviation
	quartileRange
	skew
	kurtosis
	meanChange
	medianChange
	heartWidth
)

// fewestForSpread is the least readings that show more than a level.
const fewestForSpread = 5

// series returns the logarithm of each reading, and that of the size of each change from one to the next.
func series(samples ...[]byte) (rates, changes []float64) {
	// leastChange, as a share, is about what rounding to whole beats hides.
	const leastChange = 0.02
	for _, readings := range samples {
		for i, bpm := range readings {
			if rates = append(rates, math.Log(float64(bpm))); i > 0 {
				changes = append(changes, math.Log(leastChange+math.Abs(rates[len(rates)-1]-rates[len(rates)-2])))
			}
		}
	}
	return rates, changes
}

func measureHeart(readings []byte) vector.Vector {
	rates, changes := series(readings)
	v, s, c := vector.Missing(heartWidth), vector.Summarise(rates), vector.Summarise(changes)
	v[meanRate], v[medianRate] = s.Mean, s.Median
	if len(readings) >= fewestForSpread {
		v[lowestRate], v[lowerQuartile], v[upperQuartile], v[highestRate] = s.Min, s.Q1, s.Q3, s.Max
		v[deviation], v[quartileRange], v[skew], v[kurtosis] = s.Deviation, s.Q3-s.Q1, s.Skew, s.Kurtosis
		v[meanChange], v[medianChange] = c.Mean, c.Median
	}
	return v
}

// quantity is something that each reading shows.
type quantity struct {
	// anyone is its distribution among adults in daily life, a little widened.
	anyone distuv.Normal
	// blur is the width of the kernel that smooths the owner's values.
	blur float64
}

var (
	rate   = quantity{distuv.Normal{Mu: math.Log(79), Sigma: 0.22}, 0.05}
	change = quantity{distuv.Normal{Mu: math.Log(0.07), Sigma: 0.9}, 0.3}
)

// likeRate scores how much likelier a reading and a change are among the owner's than among anyone's.
func likeRate(own [][]byte) func(probe []byte) float64 {
	ownRates, ownChanges := series(own...)
	rateRatio, changeRatio := rate.ratio(ownRates), change.ratio(ownChanges)
	return func(probe []byte) (sum float64) {
		rates, changes := series(probe)
		for _, x := range rates {
			sum += rateRatio(x)
		}
		for _, x := range changes {
			sum += changeRatio(x)
		}
		// Readings are far from independent, so they count by their mean, and for less if they are few.
		return sum / float64(max(len(rates), windowReadings))
	}
}

// ratio returns the log-likelihood ratio of a value, given the owner's. It rounds
// values to a fraction of the blur, and works each out once.
func (q quantity) ratio(own []float64) func(x float64) float64 {
	// unseen is the share of the time in which the owner may be like anyone, as on an
	// unusual day. A rare value, from a run or a sensor's fault, gains no more than that loses.
	const unseen = 0.5
	step, known := q.blur/4, map[int]float64{}
	return func(x float64) float64 {
		cell := int(math.Round(x / step))
		if _, ok := known[cell]; !ok && len(own) > 0 {
			x = step * float64(cell)
			var density float64
			for _, value := range own {
				z := (x - value) / q.blur
				density += math.Exp(-z * z / 2)
			}
			density /= float64(len(own)) * q.blur * math.Sqrt(2*math.Pi)
			known[cell] = math.Log(min(1/unseen, unseen+(1-unseen)*density/q.anyone.Prob(x)))
		}
		return known[cell]
	}
}
