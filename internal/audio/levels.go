package audio

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// Levels is a recording's mean spectrum, whatever its gain: for each band, the
// steps by which it lies under the loudest. It has all Bands, or only the LowBands
// if the recording lacks the rest.
type Levels []byte

// stepDB is half of what a band's level varies by chance between two breaths.
const stepDB = 0.4

func levelsOf(decibels []float64) Levels {
	levels, top := make(Levels, len(decibels)), slices.Max(decibels)
	for i, level := range decibels {
		levels[i] = byte(min(math.MaxUint8, math.Round((top-level)/stepDB)))
	}
	return levels
}

// Whole reports whether the levels have one of their two lengths, which the other methods need.
func (l Levels) Whole() bool { return len(l) == LowBands || len(l) == Bands }

// Decibels returns each band's level above the mean of the low bands.
func (l Levels) Decibels() []float64 {
	levels := make([]float64, len(l))
	for i, steps := range l {
		levels[i] = -stepDB * float64(steps)
	}
	floats.AddConst(-stat.Mean(levels[:LowBands], nil), levels)
	return levels
}

const (
	lowCoefficients, highCoefficients = 18, 7
	// LowFeatures is how many features come from the low bands, and Features how many there are.
	LowFeatures = lowCoefficients + LowBands
	Features    = lowCoefficients + highCoefficients + Bands
	// neighbours is how many bands to each side a band is measured against.
	neighbours = 4
)

// The first coefficient of the low bands would be their mean, which is zero.
var lowCosines, highCosines = cosines(LowBands)[1 : 1+lowCoefficients], cosines(Bands - LowBands)[:highCoefficients]

// cosines returns the rows of the orthonormal DCT-II.
func cosines(n int) [][]float64 {
	rows := make([][]float64, n)
	for k := range rows {
		for i := range n {
			rows[k] = append(rows[k], math.Cos(math.Pi*float64(k)*(float64(i)+0.5)/float64(n)))
		}
		floats.Scale(1/floats.Norm(rows[k], 2), rows[k])
	}
	return rows
}

// Features describes the low bands, then the high ones, which are NaN if there are
// none. Recordings can so be compared on the range that they share. Each range has its
// broad shape, as mel-frequency cepstral coefficients, then each band's level above
// its neighbours'.
func (l Levels) Features() []float64 {
	levels := l.Decibels()
	features := describe(make([]float64, 0, Features), levels[:LowBands], lowCosines)
	if len(levels) == LowBands {
		return append(features, slices.Repeat([]float64{math.NaN()}, Features-LowFeatures)...)
	}
	return describe(features, levels[LowBands:], highCosines)
}

func describe(features, levels []float64, cosines [][]float64) []float64 {
	for _, row := range cosines {
		features = append(features, floats.Dot(row, levels))
	}
	for i, level := range levels {
		features = append(features, level-stat.Mean(levels[max(0, i-neighbours):min(len(levels), i+1+neighbours)], nil))
	}
	return features
}
