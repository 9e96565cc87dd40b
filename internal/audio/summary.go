package audio

import (
	"math"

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

const (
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
	audible := decibels(noise) + clearDB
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
	if count < fewestFrames || stat.Mean(mean[:LowBands], nil) < audible {
		return &Summary{}, nil
	}
	heard := mean[:]
	low, high := stat.Mean(mean[LowBands-edgeBands:LowBands], nil), stat.Mean(mean[Bands-edgeBands:], nil)
	if f.rateHz < workingHz || high < max(audible, low-cliffDB) {
		heard = mean[:LowBands]
	}
	return &Summary{levelsOf(heard), printOf(frames, floats.MaxIdx(loudness))}, nil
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
