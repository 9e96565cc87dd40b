package audio

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/floats"
)

func TestPowerSpectrumIsThePlainTransform(t *testing.T) {
	random, frame := rand.New(rand.NewPCG(1, 1)), make([]float64, frameSamples)
	for i := range frame {
		frame[i] = random.Float64()
	}
	var got [bins]float64
	powerSpectrum(&got, frame)
	floats.AddConst(-floats.Sum(frame)/frameSamples, frame)
	hann.Transform(frame)
	plain := fourier.NewFFT(frameSamples).Coefficients(nil, frame)
	for k := 1; k < bins; k++ {
		if want := cmplx.Abs(plain[k]); math.Abs(math.Sqrt(got[k])-want) > 1e-9 {
			t.Fatalf("bin %d has the size %v, not %v", k, math.Sqrt(got[k]), want)
		}
	}
}
