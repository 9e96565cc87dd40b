//go:build !race

// The corpora add nothing for the race detector, and are slow under it.

package keys

import (
	"slices"
	"strings"
	"testing"

	"github.com/tacit/tacit/behavior/motion"
	"github.com/tacit/tacit/internal/capture"
	"github.com/tacit/tacit/internal/capture/capturetest"
)

// untuned counts how often a posture agrees with a capture's labels, over the first six keys.
// The constants were chosen on the first, third, fifth and so on of each corpus's people
// with motion, by name. This measures the others.
func untuned(t *testing.T, corpus string, agrees func(posture, *capture.Capture) bool) (share float64) {
	type subject = capture.Subject[*capture.Capture]
	people := capturetest.Corpus(t, corpus)
	for i := range people {
		people[i].Recordings = slices.DeleteFunc(people[i].Recordings, func(c *capture.Capture) bool { return len(c.Evidence.Motion) == 0 })
	}
	people = slices.DeleteFunc(people, func(s subject) bool { return len(s.Recordings) == 0 })
	slices.SortFunc(people, func(a, b subject) int { return strings.Compare(a.Name, b.Name) })
	right, all := 0, 0
	for i := 1; i < len(people); i += 2 {
		for _, c := range people[i].Recordings {
			all++
			c.Evidence.Keys = c.Evidence.Keys[:6]
			samples, _ := Signal{}.Extract(c.Evidence)
			if entries, _ := decodeAll(samples); len(entries) > 0 && agrees(entries[0].posture, c) {
				right++
			}
		}
	}
	share = float64(right) / float64(all)
	t.Logf("%.1f%%: %d of %d codes by %d people", 100*share, right, all, len(people)/2)
	return share
}

func TestRealPostureStillOrWalking(t *testing.T) {
	if untuned(t, "keys-strokepin", func(p posture, c *capture.Capture) bool {
		return p.stance != motion.UnknownStance && (p.stance == motion.Walking) == (c.Labels["activity"] == "walking")
	}) < 0.92 {
		t.Error("that is under 92%")
	}
}

func TestRealPostureOneHandOrTwo(t *testing.T) {
	if untuned(t, "keys-mobikey", func(p posture, c *capture.Capture) bool {
		return (p.grip == twoHands) == (c.Labels["grip"] == "two_hand")
	}) < 0.6 {
		t.Error("that is under 60%")
	}
}
