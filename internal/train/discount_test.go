package train

import (
	"math"
	"math/rand/v2"
	"testing"
)

// Two signals that say the same thing share one weight, and one that is independent keeps its own.
func TestSignalsThatErrTogetherAreDiscounted(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	rows := func(mean float64) (rows [][]float64) {
		for range 4000 { // a calibrated score's variance is twice its mean
			twin := mean + math.Sqrt2*random.NormFloat64()
			rows = append(rows, []float64{twin, twin, mean + math.Sqrt2*random.NormFloat64()})
		}
		return rows
	}
	got, err := Discounts(rows(1), rows(-1), 200)
	for i, want := range []float64{0.5, 0.5, 0} {
		if err != nil || math.Abs(got[i]-want) > 0.07 {
			t.Fatal(got, err)
		}
	}
}
