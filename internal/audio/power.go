package audio

import (
	"math"
	"math/cmplx"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/floats"
)

const bins = frameSamples / 2

// turns delays each frequency of the odd samples by one sample, and by a quarter turn.
var turns = func() (turns [bins]complex128) {
	for k := range turns {
		turns[k] = cmplx.Rect(1, -math.Pi*(float64(k)/bins+0.5))
	}
	return turns
}()

// powerSpectrum sets the power of a frame at each frequency above zero, after taking
// out its mean and tapering it. It transforms the even and odd samples together,
// as one complex series, which is several times quicker than gonum's real transform.
func powerSpectrum(powers *[bins]float64, frame []float64) {
	var packed [bins]complex128
	mean := floats.Sum(frame) / frameSamples
	for i := range packed {
		packed[i] = complex(hann[2*i]*(frame[2*i]-mean), hann[2*i+1]*(frame[2*i+1]-mean))
	}
	fourier.CoefficientsRadix4(packed[:])
	for k := 1; k < bins; k++ {
		a, b := packed[k], cmplx.Conj(packed[bins-k])
		c := a + b + turns[k]*(a-b)
		powers[k] = (real(c)*real(c) + imag(c)*imag(c)) / 4
	}
}
