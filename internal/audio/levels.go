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
	lowCoefficients, wholeCoefficients = 18, 40
	// LowFeatures is how many features come from the low bands.
	LowFeatures = lowCoefficients + LowBands
	// Features is how many there are in all.
	Features = lowCoefficients + wholeCoefficients + Bands
	// neighbours is how many bands to each side a band is measured against.
	neighbours = 4
)

// Coefficient 0, which is the mean level, is left out.
var lowCosines, wholeCosines = cosines(LowBands)[1 : 1+lowCoefficients], cosines(Bands)[1 : 1+wholeCoefficients]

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

// Features describes the low bands, then what needs the high ones too, which is NaN
// if there are none. Recordings can so be compared on the range that they share.
// Each part has a broad shape, as mel-frequency cepstral coefficients, then each of
// its bands' level above its neighbours'.
func (l Levels) Features() []float64 {
	levels := l.Decibels()
	features := describe(make([]float64, 0, Features), levels[:LowBands], lowCosines, 0)
	if len(levels) == LowBands {
		return append(features, slices.Repeat([]float64{math.NaN()}, Features-LowFeatures)...)
	}
	return describe(features, levels, wholeCosines, LowBands)
}

func describe(features, levels []float64, cosines [][]float64, firstBand int) []float64 {
	for _, row := range cosines {
		features = append(features, floats.Dot(row, levels))
	}
	for i := firstBand; i < len(levels); i++ {
		features = append(features, levels[i]-stat.Mean(levels[max(0, i-neighbours):min(len(levels), i+1+neighbours)], nil))
	}
	return features
}
