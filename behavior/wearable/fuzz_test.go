package wearable_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/tacit/tacit/behavior/wearable"
	"github.com/tacit/tacit/internal/signal"
	"github.com/tacit/tacit/internal/simulate"
)

func FuzzStoredBytes(f *testing.F) {
	recordings := history(simulate.NewWorld(6), simulate.Commuter, 2)
	own := map[signal.Signal][]signal.Sample{}
	for _, s := range []signal.Signal{wearable.Heart{}, wearable.Breath{}} {
		own[s] = samplesOf(s, recordings...)
		f.Add(own[s][0].Data)
	}
	fingerprint := wearable.Breath{}.Fingerprint(recordings[0])[0]
	f.Add(fingerprint)
	f.Fuzz(func(t *testing.T, data []byte) {
		wearable.Breath{}.Replays(fingerprint, data)
		for s, samples := range own {
			stored := signal.Sample{Kind: samples[0].Kind, Data: data}
			for _, pair := range [][]signal.Sample{{stored, samples[0]}, {samples[0], stored}} {
				if match, err := s.Compare(pair[0], pair[1:], nil); err == nil && math.IsNaN(0*floats.Sum(match.Features)) {
					t.Errorf("%T gives the features %v", s, match.Features)
				}
			}
		}
	})
}
