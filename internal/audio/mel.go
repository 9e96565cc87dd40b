package audio

import (
	"math"

	"gonum.org/v1/gonum/dsp/window"
	"gonum.org/v1/gonum/floats"
)

const (
	// Bands is the number of mel bands.
	Bands = 128
	// LowBands is how many end by 3.4 kHz, under what a recorder at 8 kHz filters away.
	LowBands = 94
	// A frame lasts 128 ms, and one starts every 32 ms.
	frameSamples = 2048
	hopSamples   = frameSamples / 4
	// The bands end under what a recorder at 16 kHz filters away.
	bottomHz = 20
	topHz    = 7000
)

// spectrum holds a level in decibels for each band, lowest first.
type spectrum [Bands]float64

// band is a triangular filter over a frame's frequencies, from the first that it covers.
type band struct {
	first   int
	weights []float64
}

var (
	hann = window.NewValues(window.Hann, frameSamples)
	bank = melBank()
)

// BandHz returns the centre of a band.
func BandHz(i int) float64 {
	const kneeHz = 700 // the mel scale is the logarithm of the frequency plus this
	return (kneeHz+bottomHz)*math.Pow(float64(kneeHz+topHz)/(kneeHz+bottomHz), float64(i+1)/(Bands+1)) - kneeHz
}

func melBank() (bank [Bands]band) {
	const binHz = float64(workingHz) / frameSamples
	for i := range bank {
		low, centre, high := BandHz(i-1)/binHz, BandHz(i)/binHz, BandHz(i+1)/binHz
		b := band{first: int(low) + 1}
		for bin := float64(b.first); bin < high; bin++ {
			b.weights = append(b.weights, min((bin-low)/(centre-low), (high-bin)/(high-centre)))
		}
		// White noise then gives each band its own mean square.
		floats.Scale(1/(floats.Sum(b.weights)*floats.Dot(hann, hann)), b.weights)
		bank[i] = b
	}
	return bank
}

// spectrogram returns the frames of samples at the working rate. No level is under the power least.
func spectrogram(samples []float64, least float64) []spectrum {
	frames := make([]spectrum, max(0, (len(samples)-frameSamples+hopSamples)/hopSamples))
	var powers [bins]float64
	for t := range frames {
		powerSpectrum(&powers, samples[t*hopSamples:][:frameSamples])
		for i, b := range bank {
			frames[t][i] = decibels(max(least, floats.Dot(b.weights, powers[b.first:][:len(b.weights)])))
		}
	}
	return frames
}

func decibels(power float64) float64 { return 10 * math.Log10(power) }
