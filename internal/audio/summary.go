package audio

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// Summary is all that is kept of a recording. It is stored, so its fields keep their names and meaning.
type Summary struct {
	// Levels is empty if the recording is silent, or too brief to measure.
	Levels Levels
	// Print is empty if the recording is too brief to tell from another.
	Print Print
}

// Levels is a recording's mean spectrum, whatever its gain: for each band, the
// steps by which it lies under the loudest. It has all Bands, or only the LowBands
// if the recording lacks the rest.
type Levels []byte

const (
	// stepDB is half of what a band's level varies by chance between two breaths.
	stepDB = 0.4
	// fewestFrames of sound take 0.22 s.
	fewestFrames = 4
	// clearDB is how far bands must be above the rounding noise to show anything else.
	clearDB = 6
	// gapDB, under the loudest frame, is padding or a muted microphone rather than a quiet room.
	gapDB = 45
	// cliffDB, from the last low bands to the last high ones, is a filter's doing, as in
	// a telephone's sound that was saved at a higher rate.
	cliffDB = 25
	// edgeBands is how many bands the level at the end of a range is taken from.
	edgeBands = 4
)

// Summarise reduces a WAV file. An error completes a sentence that starts with the file.
func Summarise(wav []byte) (*Summary, error) {
	samples, f, err := read(wav)
	if err != nil {
		return nil, err
	}
	noise := f.roundingNoise()
	frames := spectrogram(resample(trim(samples), f.rateHz), noise/100)
	clear := decibels(noise) + clearDB
	loudness := make([]float64, len(frames))
	for t := range frames {
		loudness[t] = stat.Mean(frames[t][:LowBands], nil)
	}
	var mean spectrum
	count, loudest := 0, floats.Max(append(loudness, math.Inf(-1)))
	for t := range frames {
		if loudness[t] > loudest-gapDB {
			floats.Add(mean[:], frames[t][:])
			count++
		}
	}
	floats.Scale(1/float64(count), mean[:])
	if count < fewestFrames || stat.Mean(mean[:LowBands], nil) < clear {
		return &Summary{}, nil
	}
	heard := mean[:]
	low, high := stat.Mean(mean[LowBands-edgeBands:LowBands], nil), stat.Mean(mean[Bands-edgeBands:], nil)
	if f.rateHz < workingHz || high < max(clear, low-cliffDB) {
		heard = mean[:LowBands]
	}
	levels, top := make(Levels, len(heard)), slices.Max(heard)
	for i, level := range heard {
		levels[i] = byte(min(math.MaxUint8, math.Round((top-level)/stepDB)))
	}
	return &Summary{levels, printOf(frames, floats.MaxIdx(loudness))}, nil
}

// trim drops the zeros that a recorder gives before and after its microphone is on.
func trim(samples []float64) []float64 {
	for len(samples) > 0 && samples[0] == 0 {
		samples = samples[1:]
	}
	for len(samples) > 0 && samples[len(samples)-1] == 0 {
		samples = samples[:len(samples)-1]
	}
	return samples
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

var lowCosines, highCosines = cosines(LowBands), cosines(Bands - LowBands)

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

// Cepstrum returns the mel-frequency cepstral coefficients of the low bands, then
// those of the high bands, or NaN for each if there are none. Taking them apart
// lets recordings be compared on the range that they share. The first, which
// would be the gain, is 0.
func (l Levels) Cepstrum() []float64 {
	levels, coefficients := l.Decibels(), slices.Repeat([]float64{math.NaN()}, Bands)
	for k, row := range lowCosines {
		coefficients[k] = floats.Dot(row, levels[:LowBands])
	}
	for k := range levels[LowBands:] {
		coefficients[LowBands+k] = floats.Dot(highCosines[k], levels[LowBands:])
	}
	coefficients[0] = 0
	return coefficients
}
