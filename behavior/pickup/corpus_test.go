//go:build !race

// The corpora add nothing for the race detector, and are slow under it.

package pickup

import (
	"testing"

	"github.com/tacit/tacit/internal/capture/capturetest"
	"github.com/tacit/tacit/internal/evidence"
)

func TestReplaysOfRealPickups(t *testing.T) {
	for _, corpus := range []string{"pickup-cmu", "gesture-wrist"} {
		t.Run(corpus, func(t *testing.T) {
			t.Parallel()
			var groups [][]*evidence.Evidence
			for _, person := range capturetest.Corpus(t, corpus) {
				var group []*evidence.Evidence
				for _, c := range person.Recordings {
					if c.Labels["quality"] != "lift_missed" {
						group = append(group, c.Evidence)
					}
				}
				groups = append(groups, group)
			}
			checkReplays(t, groups, 99)
		})
	}
}
