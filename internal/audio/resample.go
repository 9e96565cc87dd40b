package audio

import (
	"math"

	"gonum.org/v1/gonum/dsp/window"
	"gonum.org/v1/gonum/floats"
)

const (
	// workingHz is the rate that every recording is brought to, so that all read alike.
	workingHz = 16_000
	// lobes is the filter's reach to each side, in samples at the lower rate. It
	// keeps all that is under topHz, and lets nothing fold into it.
	lobes = 14
	// phases is the number of places between two samples for which the filter is worked out.
	phases = 160
)

// resample brings samples to the working rate with a windowed sinc.
func resample(samples []float64, rateHz int) []float64 {
	if rateHz == workingHz {
		return samples
	}
	step := max(1, float64(rateHz)/workingHz)
	reach := int(math.Ceil(lobes * step))
	taper := window.NewValues(window.Hamming, 2*reach+1)
	var filters [phases][]float64
	out := make([]float64, int64(len(samples))*workingHz/int64(rateHz))
	for i := range out {
		place := int(int64(i) * int64(rateHz) * phases / workingHz)
		centre, phase := place/phases, place%phases
		if filters[phase] == nil {
			filters[phase] = sinc(taper, float64(reach)+float64(phase)/phases, step)
		}
		from, to := max(0, centre-reach), min(len(samples), centre+reach+1)
		out[i] = floats.Dot(samples[from:to], filters[phase][from-centre+reach:to-centre+reach])
	}
	return out
}

// sinc returns a low-pass filter of unit gain whose zeros are a step apart.
func sinc(taper []float64, centre, step float64) []float64 {
	filter := make([]float64, len(taper))
	for i := range filter {
		filter[i] = taper[i]
		if x := math.Pi * (float64(i) - centre) / step; x != 0 {
			filter[i] *= math.Sin(x) / x
		}
	}
	floats.Scale(1/floats.Sum(filter), filter)
	return filter
}
