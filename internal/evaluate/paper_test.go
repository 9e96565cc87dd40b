package evaluate

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/tacit/tacit/internal/capture"
)

func TestThePapersSampleIsWholePeopleInAnyOrder(t *testing.T) {
	const people = 2 * paperPeople
	sample := func(seed uint64) (held [people]int) {
		s, kept := &paperSample{kept: map[uint32][]paperRecording{}}, map[int][]paperRecording{}
		for _, i := range rand.New(rand.NewPCG(seed, 0)).Perm(3 * people) {
			kept[i%people] = append(kept[i%people], s.keep(&capture.Capture{Subject: strconv.Itoa(i % people)}))
		}
		for i, recordings := range kept {
			held[i] = len(slices.DeleteFunc(recordings, func(r paperRecording) bool { return r == nil || *r == nil }))
		}
		return held
	}
	first, counts := sample(1), map[int]int{}
	for _, n := range first {
		counts[n]++
	}
	if first != sample(2) || counts[3] != paperPeople || len(counts) != 2 {
		t.Errorf("people by recordings held: %v; the same in another order: %t", counts, first == sample(2))
	}
}
