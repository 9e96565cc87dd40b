package train

import (
	"slices"

	"github.com/tacit/tacit/internal/signal"
)

// mostDiscount leaves every signal some say, since a thief may beat the others.
const mostDiscount = 0.75

// Discounts returns the share to take off each signal so that their sum is calibrated
// too, as it is not when they err together. A row is one trial's scores, with 0 for an
// abstention, and people is how many owners the rows come from.
func Discounts(owners, impostors [][]float64, people int) ([]float64, error) {
	all := trials{owners: owners, impostors: impostors, people: people}
	fitted, err := all.calibrate(signal.Calibration{Weights: slices.Repeat([]float64{1}, len(owners[0]))})
	discounts := make([]float64, len(fitted.Weights))
	for i, weight := range fitted.Weights {
		discounts[i] = max(0, min(mostDiscount, 1-weight))
	}
	return discounts, err
}
