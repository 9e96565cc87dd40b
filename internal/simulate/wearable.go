package simulate

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/floats"

	"github.com/tacit/tacit/internal/evidence"
)

// Wearer is someone with a watch and an earpiece.
type Wearer struct {
	// RestingBPM is their usual heart rate.
	RestingBPM float64
	// Style seeds the resonances of their breathing. Wearers of different styles are unalike.
	Style uint64
}

// Three people whose pulses and breathing differ.
var (
	Athlete  = Wearer{RestingBPM: 54, Style: 1}
	Commuter = Wearer{RestingBPM: 72, Style: 2}
	Worrier  = Wearer{RestingBPM: 92, Style: 3}
)

// HeartRate returns ten readings, half a second apart, from fromMS.
func (w *World) HeartRate(wearer Wearer, fromMS float64) *evidence.HeartRate {
	readings, today := &evidence.HeartRate{}, w.around(wearer.RestingBPM, 0.05)
	for i := range 10 {
		readings.T = append(readings.T, fromMS+500*float64(i))
		readings.BPM = append(readings.BPM, float32(math.Round(w.around(today, 0.05))))
	}
	return readings
}

// Breath returns a two-second breath as a client sends it: the evidence must be validated before it is scored.
func (w *World) Breath(wearer Wearer) *evidence.Breath {
	return &evidence.Breath{WAV: PlainWAV.Encode(w.BreathSound(wearer))}
}

// BreathSound returns two seconds at PlainWAV's rate: noise, shaped by the wearer's resonances, that swells and fades.
func (w *World) BreathSound(wearer Wearer) []float64 {
	const (
		seconds, resonances = 2, 40
		// kneeHz is where the noise starts to fall, and where resonances start to widen.
		kneeHz = 700
	)
	style := rand.New(rand.NewPCG(wearer.Style, 1))
	var places, gains [resonances]float64
	for i := range places {
		places[i], gains[i] = 2.4*style.Float64(), w.around(0.4*style.NormFloat64(), 0.3)
	}
	n := seconds * PlainWAV.RateHz
	bins := make([]complex128, n/2+1)
	for bin := 1; bin < n/2; bin++ {
		place := math.Log1p(float64(bin) / seconds / kneeHz)
		gain := -0.8 * place
		for i, centre := range places {
			gain += gains[i] / (1 + 2500*(place-centre)*(place-centre))
		}
		bins[bin] = complex(math.Exp(gain), 0) * complex(w.random.NormFloat64(), w.random.NormFloat64())
	}
	sound := fourier.NewFFT(n).Sequence(nil, bins)
	for i := range sound {
		sound[i] *= 0.3 + math.Sin(math.Pi*float64(i)/float64(n))
	}
	floats.Scale(0.8/floats.Norm(sound, math.Inf(1)), sound)
	return sound
}

// WAV is a way in which a recorder saves sound.
type WAV struct {
	RateHz, Channels, Bits int
	Float, Extensible      bool
}

// PlainWAV is the smallest format that loses nothing that Tacit reads.
var PlainWAV = WAV{RateHz: 16_000, Channels: 1, Bits: 16}

// Encode returns a file with the sound, whose full scale is 1, in every channel.
func (f WAV) Encode(sound []float64) []byte {
	le, size, tag := binary.LittleEndian, f.Bits/8, uint16(1)
	if f.Float {
		tag = 3
	}
	var data []byte
	for _, x := range sound {
		word := uint64(int64(math.Round(x * (math.Ldexp(1, f.Bits-1) - 1))))
		switch {
		case f.Float && f.Bits == 32:
			word = uint64(math.Float32bits(float32(x)))
		case f.Float:
			word = math.Float64bits(x)
		case f.Bits == 8:
			word += 128
		}
		for range f.Channels {
			data = le.AppendUint64(data, word)[:len(data)+size]
		}
	}
	header := le.AppendUint16(le.AppendUint16(nil, tag), uint16(f.Channels))
	header = le.AppendUint32(le.AppendUint32(header, uint32(f.RateHz)), uint32(f.RateHz*f.Channels*size))
	header = le.AppendUint16(le.AppendUint16(header, uint16(f.Channels*size)), uint16(f.Bits))
	if f.Extensible {
		// The extension's length, the valid bits, no speaker mask, and the tag as a GUID.
		header = append(header, 22, 0, byte(f.Bits), 0, 0, 0, 0, 0, byte(tag), 0)
		header = append(header, "\x00\x00\x00\x00\x10\x00\x80\x00\x00\xaa\x00\x38\x9b\x71"...)
		le.PutUint16(header, 0xFFFE)
	}
	chunk := func(id string, body []byte) []byte {
		return slices.Concat(le.AppendUint32([]byte(id), uint32(len(body))), body, make([]byte, len(body)%2))
	}
	return chunk("RIFF", slices.Concat([]byte("WAVE"), chunk("fmt ", header), chunk("data", data)))
}
