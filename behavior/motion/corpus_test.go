//go:build !race

// The corpora add nothing for the race detector, and are slow under it.

package motion

import (
	"slices"
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/capture"
	"github.com/tacit/tacit/internal/capture/capturetest"
	"github.com/tacit/tacit/internal/evidence"
)

// The classifier's constants were chosen on the first, third, fifth and so on of
// each corpus's people with motion, by name. This measures the others.
func TestPlaceOnPeopleItWasNotTunedOn(t *testing.T) {
	type subject = capture.Subject[*capture.Capture]
	for corpus, want := range map[string]Placement{"pickup-cmu": Table, "gait-motionsense": Pocket, "keys-strokepin": Hand} {
		t.Run(corpus, func(t *testing.T) {
			t.Parallel()
			people := slices.DeleteFunc(capturetest.Corpus(t, corpus), func(s subject) bool {
				return !slices.ContainsFunc(s.Recordings, func(c *capture.Capture) bool { return len(c.Evidence.Motion) > 0 })
			})
			slices.SortFunc(people, func(a, b subject) int { return strings.Compare(a.Name, b.Name) })
			right, all := 0, 0
			for i := 1; i < len(people); i += 2 {
				for _, c := range people[i].Recordings {
					s := c.Evidence.Stream(evidence.Phone, evidence.Accelerometer)
					if s == nil {
						continue
					}
					all++
					if accel, err := Resample(s, s.T[0], s.T[len(s.T)-1]); err == nil && Place(accel) == want {
						right++
					}
				}
			}
			t.Logf("%s: %d of %d starts by %d people", want, right, all, len(people)/2)
			if all == 0 || 100*right < 95*all {
				t.Error("that is under 95%")
			}
		})
	}
}
