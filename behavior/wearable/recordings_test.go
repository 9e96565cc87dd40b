package wearable_test

import (
	"compress/gzip"
	"encoding/binary"
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/tacit/tacit/behavior/vector"
	"github.com/tacit/tacit/behavior/wearable"
	"github.com/tacit/tacit/internal/capture/capturetest"
	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/simulate"
)

// realBreaths returns each person's sounds, which reading a capture would drop.
// The corpus's files are all PlainWAV.
func realBreaths(t *testing.T) (people [][][]float64) {
	const headerBytes = 44
	file := must(os.Open(capturetest.Path(t, "breath-nose")))
	defer file.Close()
	last := ""
	for lines := json.NewDecoder(must(gzip.NewReader(file))); lines.More(); {
		var c struct {
			Subject  string
			Evidence struct{ Breath evidence.Breath }
		}
		if err := lines.Decode(&c); err != nil {
			t.Fatal(err)
		}
		if c.Subject != last {
			people, last = append(people, nil), c.Subject
		}
		var sound []float64
		for data := c.Evidence.Breath.WAV[headerBytes:]; len(data) >= 2; data = data[2:] {
			sound = append(sound, float64(int16(binary.LittleEndian.Uint16(data)))/math.MaxInt16)
		}
		people[len(people)-1] = append(people[len(people)-1], sound)
	}
	return people
}

func heardAll(sounds [][]float64) (all []*evidence.Evidence) {
	for _, sound := range sounds {
		all = append(all, heard(simulate.PlainWAV.Encode(sound)))
	}
	return all
}

func TestRealReplays(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var earlier []*evidence.Evidence
	var caught, pairs, accused int
	for _, sounds := range realBreaths(t) {
		for i, e := range heardAll(sounds) {
			if replays(disguised(sounds[i], random), e) {
				caught++
			}
			for _, other := range earlier {
				if pairs++; replays(e, other) {
					accused++
				}
			}
			earlier = append(earlier, e)
		}
	}
	if t.Logf("caught %d of %d replays; accused %d of %d pairs", caught, len(earlier), accused, pairs); accused > 0 || 100*caught < 97*len(earlier) {
		t.Fail()
	}
}

func TestRealFormatsUnderAModel(t *testing.T) {
	people := realBreaths(t)
	var others [][]*evidence.Evidence
	for _, sounds := range people[7:] {
		others = append(others, heardAll(sounds))
	}
	s, cohort := trained(t, wearable.Breath{}, others)
	moves := map[simulate.WAV][]float64{}
	limits := map[simulate.WAV]float64{
		{RateHz: 44100, Channels: 2, Bits: 24}: 0.1,
		{RateHz: 16000, Channels: 1, Bits: 8}:  0.2,
		{RateHz: 8000, Channels: 1, Bits: 16}:  0.4,
	}
	for i, sounds := range people[:7] {
		for _, claimed := range []int{i, (i + 1) % 7} {
			own := samplesOf(s, heardAll(people[claimed][:10])...)
			for _, sound := range sounds[10:13] {
				capped := func(f simulate.WAV) float64 {
					return max(s.Traits().Floor, min(s.Traits().Ceiling, score(s, heard(f.Encode(atRate(sound, f.RateHz))), own, cohort)))
				}
				want := capped(simulate.PlainWAV)
				for f := range limits {
					moves[f] = append(moves[f], math.Abs(capped(f)-want))
				}
			}
		}
	}
	for f, limit := range limits {
		moved := vector.Summarise(moves[f])
		if t.Logf("%+v moves the score by %.2f on average, and %.2f at most", f, moved.Mean, moved.Max); moved.Mean > limit {
			t.Fail()
		}
	}
}
