package audio_test

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/tacit/tacit/internal/audio"
	"github.com/tacit/tacit/internal/simulate"
)

// Where the fields of a plain file lie.
const riffSize, tag, channels, rate, block, bits, dataID, dataSize, body = 4, 20, 22, 24, 32, 34, 36, 40, 44

var (
	sound = simulate.NewWorld(1).BreathSound(simulate.Commuter)
	plain = simulate.PlainWAV.Encode(sound)
)

func summarise(t *testing.T, wav []byte) *audio.Summary {
	t.Helper()
	s, err := audio.Summarise(wav)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// with returns a file with a field changed.
func with[T uint16 | uint32](wav []byte, at int, value T) []byte {
	field, _ := binary.Append(nil, binary.LittleEndian, value)
	return slices.Concat(wav[:at], field, wav[at+len(field):])
}

func TestLayoutsReadAlike(t *testing.T) {
	const odd = "LIST\x03\x00\x00\x00abc\x00"
	want := summarise(t, plain)
	for name, wav := range map[string][]byte{
		"an odd chunk first":  slices.Concat(plain[:12], []byte(odd), plain[12:]),
		"an odd chunk inside": slices.Concat(plain[:dataID], []byte(odd), plain[dataID:]),
		"a chunk after":       slices.Concat(plain, []byte(odd)),
		"data before fmt":     slices.Concat(plain[:12], plain[dataID:], plain[12:dataID]),
		"lengths of zero":     with(with(plain, riffSize, uint32(0)), dataSize, uint32(0)),
		"lengths of 4 GiB":    with(with(plain, riffSize, uint32(math.MaxUint32)), dataSize, uint32(math.MaxUint32)),
		"a length of 2 GiB":   with(plain, dataSize, uint32(0x7FFFF000)),
		"half a last sample":  append(with(plain, dataSize, uint32(0)), 7),
		"padding":             simulate.PlainWAV.Encode(slices.Concat(make([]float64, 9000), sound, make([]float64, 9000))),
	} {
		if got := summarise(t, wav); !reflect.DeepEqual(got, want) {
			t.Errorf("with %s, got %v", name, got)
		}
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	extensible := simulate.WAV{RateHz: 8000, Channels: 1, Bits: 16, Extensible: true}.Encode(sound)
	float := simulate.WAV{RateHz: 8000, Channels: 1, Bits: 64, Float: true}
	for cause, files := range map[string][][]byte{
		"not a WAV":         {nil, []byte("ID3\x04 and then an MP3 file")},
		"cut short":         {plain[:len(plain)/2], plain[:30]},
		"no fmt chunk":      {slices.Concat(plain[:12], plain[dataID:])},
		"no data chunk":     {plain[:dataID]},
		"no samples":        {simulate.PlainWAV.Encode(nil)},
		"too short":         {with(plain, tag, uint16(0xFFFE))},
		"compressed":        {with(plain, tag, uint16(7)), with(extensible, body, uint16(0x55))},
		"0 channels":        {with(plain, channels, uint16(0))},
		"sample rate":       {with(plain, rate, uint32(0)), with(plain, rate, uint32(math.MaxUint32))},
		"-bit samples":      {with(plain, bits, uint16(0)), with(plain, tag, uint16(3))},
		"blocks of 3 bytes": {with(plain, block, uint16(3))},
		"over 30 seconds":   {simulate.WAV{RateHz: 8000, Channels: 1, Bits: 8}.Encode(make([]float64, 240_001))},
		"not a number":      {float.Encode([]float64{math.NaN()}), float.Encode([]float64{math.Inf(1)}), float.Encode([]float64{1e300})},
	} {
		for i, wav := range files {
			if _, err := audio.Summarise(wav); err == nil || !strings.Contains(err.Error(), cause) {
				t.Errorf("%s, file %d: got %v", cause, i, err)
			}
		}
	}
}

func TestSilenceHasNoSummary(t *testing.T) {
	faint := floats.ScaleTo(make([]float64, len(sound)), 0.015, sound)
	for name, wav := range map[string][]byte{
		"zeros":                simulate.PlainWAV.Encode(make([]float64, 16000)),
		"an offset":            simulate.PlainWAV.Encode(slices.Repeat([]float64{0.2}, 16000)),
		"a moment":             simulate.PlainWAV.Encode(sound[:3000]),
		"too faint for 8 bits": simulate.WAV{RateHz: 16000, Channels: 1, Bits: 8}.Encode(faint),
	} {
		if s := summarise(t, wav); len(s.Levels)+len(s.Print) > 0 {
			t.Errorf("%s gave %v", name, s)
		}
	}
}

func TestAToneIsInItsBand(t *testing.T) {
	const band = 60
	for _, rateHz := range []int{8000, 16000, 44100} {
		random, tone := rand.New(rand.NewPCG(1, 1)), make([]float64, rateHz)
		for i := range tone {
			tone[i] = 0.5*math.Sin(2*math.Pi*audio.BandHz(band)*float64(i)/float64(rateHz)) + 0.01*random.NormFloat64()
		}
		levels := summarise(t, simulate.WAV{RateHz: rateHz, Channels: 1, Bits: 16}.Encode(tone)).Levels
		if got := floats.MaxIdx(levels.Decibels()); got != band {
			t.Errorf("at %d Hz it is in band %d", rateHz, got)
		}
	}
}

func FuzzSummarise(f *testing.F) {
	f.Add(simulate.PlainWAV.Encode(sound[:4000]))
	f.Add(simulate.WAV{RateHz: 8000, Channels: 1, Bits: 8}.Encode(sound[:4000]))
	f.Add(simulate.WAV{RateHz: 44100, Channels: 2, Bits: 32, Float: true, Extensible: true}.Encode(sound[:20]))
	f.Fuzz(func(t *testing.T, wav []byte) {
		s, err := audio.Summarise(wav)
		if err != nil || len(s.Levels) == 0 {
			return
		}
		if !s.Levels.Whole() || len(s.Print) > 128 || floats.HasNaN(s.Levels.Features()[:audio.LowFeatures]) {
			t.Errorf("got %v", s)
		}
	})
}
