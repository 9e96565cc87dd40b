package swipes_test

import (
	"testing"

	"github.com/tacit/tacit/behavior/swipes"
	"github.com/tacit/tacit/internal/signal"
	"github.com/tacit/tacit/internal/simulate"
)

func FuzzStoredSamples(f *testing.F) {
	own := sittings(simulate.NewWorld(5), simulate.Flicker, 3)
	f.Add(own[0].Data)
	f.Add(own[0].Data[:9])
	learnt, cohort := trained()
	f.Fuzz(func(t *testing.T, data []byte) {
		s, stored := swipes.Signal{}, signal.Sample{Kind: own[0].Kind, Data: data}
		reduced, _ := s.Reduce(stored)
		for _, probe := range []signal.Sample{stored, reduced, s.Pool(stored, own[0])} {
			if match, err := s.Compare(probe, own, nil); err == nil && !finite(match.Features) {
				t.Errorf("untrained, the features are %v", match.Features)
			}
			if match, err := learnt.Compare(own[0], []signal.Sample{probe}, cohort); err == nil && !finite(match.Features) {
				t.Errorf("trained, the features are %v", match.Features)
			}
		}
	})
}
