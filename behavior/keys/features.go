package keys

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/tacit/tacit/behavior/vector"
)

// The features of an entry. None depends on which keys were pressed. Times, pressures
// and sizes are logarithms, so that their units do not matter.
const (
	gapMean = iota
	gapLeast
	gapMedian
	gapDeviation
	holdMean
	holdDeviation
	holdLeast
	holdMost
	xMean
	yMean
	pressureMean
	pressureDeviation
	pressureLeast
	pressureMost
	sizeMean
	sizeDeviation
	sizeLeast
	sizeMost
	// tiltMean and turnMean have three axes each.
	tiltMean
	turnMean  = tiltMean + 3
	shakeSize = turnMean + 3
	// leans has one feature for each column from hold to size.
	leans = shakeSize + shakes
	// firmness is pressure over size.
	firmnessMean      = leans + size - hold + 1
	firmnessDeviation = firmnessMean + 1
	features          = firmnessDeviation + 1
)

// features measures an entry whose touches are centred.
func (e *entry) features() vector.Vector {
	v := make(vector.Vector, 0, features)
	s := vector.Summarise(logs(e.column(gap)))
	v = append(v, s.Mean, s.Min, s.Median, s.Deviation)
	for c := hold; c <= size; c++ {
		if c == touchX || c == touchY {
			v = append(v, stat.Mean(e.column(c), nil))
		} else {
			s = vector.Summarise(logs(e.column(c)))
			v = append(v, s.Mean, s.Deviation, s.Min, s.Max)
		}
	}
	for c := tiltX; c < columns; c++ {
		v = append(v, stat.Mean(e.column(c), nil))
	}
	for _, shake := range e.shake {
		const noise = 0.01 // m/s² or rad/s
		v = append(v, math.Log(math.Abs(shake)+noise))
	}
	for c := hold; c <= size; c++ {
		v = append(v, e.lean(c))
	}
	firmness := make([]float64, len(e.presses))
	for i, p := range e.presses {
		firmness[i] = logarithm(p[pressure]) - logarithm(p[size])
	}
	s = vector.Summarise(firmness)
	v = append(v, s.Mean, s.Deviation)
	return v
}

// lean is the slope of a column across the keyboard, which shows the typing hand:
// a thumb falls short of far keys, and lies flatter on them.
func (e *entry) lean(c int) float64 {
	// narrow is a variance of the sides below which a slope is not believed.
	const narrow = 0.02
	var sides, values []float64
	for i, side := range e.sides {
		if value := e.presses[i].linear()[c]; !math.IsNaN(side + value) {
			sides, values = append(sides, side), append(values, value)
		}
	}
	if len(sides) < fewestPresses {
		return math.NaN()
	}
	return stat.Covariance(sides, values, nil) / (stat.Variance(sides, nil) + narrow)
}

// logs replaces each value by its logarithm.
func logs(values []float64) []float64 {
	for i, v := range values {
		values[i] = logarithm(v)
	}
	return values
}

// logarithm is finite for any value but NaN.
func logarithm(v float64) float64 { return math.Log(max(v, 1e-6)) }

// dropConstants takes from a probe the pressure or size that has never varied. A
// browser makes those up where the screen cannot measure them, for thief and owner alike.
func dropConstants(probe vector.Vector, own []vector.Vector) {
	for _, first := range []int{pressureMean, sizeMean} {
		least, most := first+pressureLeast-pressureMean, first+pressureMost-pressureMean
		if !slices.ContainsFunc(own, func(v vector.Vector) bool { return v[least] < probe[most] || v[most] > probe[least] }) {
			blank(probe[first : most+1])
			blank(probe[firmnessMean:])
		}
	}
}
