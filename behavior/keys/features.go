package keys

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/tacit/tacit/behavior/vector"
)

// The features of an entry. None depends on which keys were pressed. Pressures, sizes
// and most times are logarithms, so that their units do not matter.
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
	// leans has, for each column from hold to size, its slope across the keyboard. That shows
	// the typing hand: a thumb falls short of far keys, and lies flatter on them.
	leans = shakeSize + shakes
	// firmness is pressure over size.
	firmnessMean      = leans + size - hold + 1
	firmnessDeviation = firmnessMean + 1
	// middles has one feature for each column from hold to size: the median, or for a touch's place the deviation.
	middles = firmnessDeviation + 1
	// flightLeast is the shortest time from a release to the next press. Two thumbs make it negative.
	flightLeast = middles + size - hold + 1
	// reaches has three features: how the gap, and each coordinate of the touch, follow the way from the key before.
	reaches  = flightLeast + 1
	features = reaches + 3
)

// features measures an entry whose touches are centred.
func (e *entry) features() vector.Vector {
	v := make(vector.Vector, 0, features)
	s := vector.Summarise(logs(e.column(gap)))
	v = append(v, s.Mean, s.Min, s.Median, s.Deviation)
	var middle [columns]float64
	for c := hold; c <= size; c++ {
		if c == touchX || c == touchY {
			s = vector.Summarise(e.column(c))
			v, middle[c] = append(v, s.Mean), s.Deviation
		} else {
			s = vector.Summarise(logs(e.column(c)))
			v, middle[c] = append(v, s.Mean, s.Deviation, s.Min, s.Max), s.Median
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
		v = append(v, e.slope(c, e.sides))
	}
	firmness := make([]float64, len(e.presses))
	for i, p := range e.presses {
		firmness[i] = logarithm(p[pressure]) - logarithm(p[size])
	}
	s = vector.Summarise(firmness)
	v = append(v, s.Mean, s.Deviation)
	v = append(v, middle[hold:size+1]...)
	v = append(v, e.shortestFlight())
	return append(v, e.reach()...)
}

// reach measures what a long way between two keys costs in time, and how far the touch falls short.
func (e *entry) reach() []float64 {
	far, across, down := vector.Missing(len(e.sides)), vector.Missing(len(e.sides)), vector.Missing(len(e.sides))
	for i := 1; i < len(e.sides); i++ {
		across[i], down[i] = e.sides[i]-e.sides[i-1], e.depths[i]-e.depths[i-1]
		far[i] = math.Hypot(across[i], down[i])
	}
	return []float64{e.slope(gap, far), e.slope(touchX, across), e.slope(touchY, down)}
}

func (e *entry) shortestFlight() float64 {
	flights := make([]float64, len(e.presses)-1)
	for i := range flights {
		flights[i] = e.presses[i+1][gap] - e.presses[i][hold]
	}
	return vector.Summarise(flights).Min
}

// slope is how a column changes with a length on the keyboard, given for each press.
func (e *entry) slope(c int, along []float64) float64 {
	// narrow is a variance of the lengths below which a slope is not believed.
	const narrow = 0.02
	var lengths, values []float64
	for i, length := range along {
		if value := e.presses[i].linear()[c]; !math.IsNaN(length + value) {
			lengths, values = append(lengths, length), append(values, value)
		}
	}
	if len(lengths) < fewestPresses {
		return math.NaN()
	}
	return stat.Covariance(lengths, values, nil) / (stat.Variance(lengths, nil) + narrow)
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
	for c, first := range map[int]int{pressure: pressureMean, size: sizeMean} {
		least, most := first+pressureLeast-pressureMean, first+pressureMost-pressureMean
		if !slices.ContainsFunc(own, func(v vector.Vector) bool { return v[least] < probe[most] || v[most] > probe[least] }) {
			blank(probe[first : most+1])
			blank(probe[firmnessMean : firmnessDeviation+1])
			probe[middles+c-hold] = math.NaN()
		}
	}
}
