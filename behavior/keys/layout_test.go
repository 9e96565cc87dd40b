package keys

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat"
)

func TestTheKeyboardTakesTheDigitOut(t *testing.T) {
	for want, pitch := range map[int]float64{1: 0, 9: 250} {
		random, typed := rand.New(rand.NewPCG(1, 0)), &entry{}
		for i := range 1800 {
			column, row := float64(i%3), float64(i/3%3)
			typed.presses = append(typed.presses, press{
				gap: 300, hold: 80 + row*pitch/10, pressure: 1, size: 1,
				touchX: 60 + column*pitch + 10*random.NormFloat64(), touchY: 40 + row*pitch + 10*random.NormFloat64(),
			})
		}
		k := learnKeyboard([][]*entry{{typed}}, random)
		centred := k.centred(typed)
		touches, holds := stat.StdDev(centred.column(touchX), nil), centred.features()[holdDeviation]
		if len(k.Centres) != want || math.Abs(touches-10) > 1 || holds > 0.03 {
			t.Errorf("%d keys, want %d; touches spread by %.0f and holds by %.2f", len(k.Centres), want, touches, holds)
		}
	}
}
