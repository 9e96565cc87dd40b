package pickup_test

import (
	"slices"
	"testing"

	"github.com/tacit/tacit/behavior/pickup"
	"github.com/tacit/tacit/internal/simulate"
)

func TestAPickupIsDrawnOverItsNearestTemplate(t *testing.T) {
	world, s := simulate.NewWorld(1), pickup.Signal{}
	phone, home := world.Phone(), world.Place(51.5, 0)
	recorded := world.Login(simulate.Unhurried, phone, home)
	probe, _ := s.Extract(recorded)
	other, _ := s.Extract(world.Login(simulate.Hasty, phone, home))

	pictures, err := s.Illustrate(recorded, probe[0], slices.Concat(other, probe, other))
	if err != nil {
		t.Fatal(err)
	}
	traces := pictures[0].Traces
	for _, panel := range traces.Panels {
		if len(panel.Own) != 3 || !slices.Equal(panel.Own[0], panel.Probe) {
			t.Errorf("%s: the probe's own copy is not first of three", panel.Name)
		}
	}
	if len(traces.Alignment) == 0 || slices.ContainsFunc(traces.Alignment, func(pair [2]float64) bool { return pair[0] != pair[1] }) {
		t.Errorf("a copy is aligned as %v", traces.Alignment)
	}
	if len(traces.Marks) != 1 || traces.Marks[0].At <= 0 || traces.Marks[0].At > 0.25 {
		t.Errorf("the marks are %v", traces.Marks)
	}
	if pictures, err = s.Illustrate(recorded, probe[0], nil); err != nil || len(pictures[0].Traces.Panels) != 6 {
		t.Errorf("with no templates: %v", err)
	}
}
