package keys

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tacit/tacit/behavior/vector"
	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/signal"
)

var _ signal.Illustrator = Signal{}

// panels names the columns that are drawn. A touch's place is not, since it may name the digit.
var panels = [columns]signal.Panel{
	gap:      {Name: "Time between keys", Unit: "ms"},
	hold:     {Name: "Time on a key", Unit: "ms"},
	pressure: {Name: "Pressure"},
	size:     {Name: "Size of the touch"},
	tiltX:    {Name: "Tilt to the side", Unit: "m/s²"},
	tiltY:    {Name: "Tilt toward the face", Unit: "m/s²"},
}

// Illustrate draws each measure of the probe's presses over the owner's. They are
// sorted, since their order depends on the code.
func (s Signal) Illustrate(_ *evidence.Evidence, probe signal.Sample, own []signal.Sample) ([]signal.Picture, error) {
	entries, vectors, err := s.measure(append([]signal.Sample{probe}, own...))
	if err != nil {
		return nil, err
	}
	distances := map[*entry]float64{}
	for i, e := range entries {
		distances[e], _ = vector.Distance(vectors[0], vectors[i:i+1], usual[:])
	}
	typed, earlier := entries[0], entries[1:]
	slices.SortStableFunc(earlier, func(a, b *entry) int { return cmp.Compare(distances[a], distances[b]) })

	traces := &signal.Traces{}
	for c, panel := range panels {
		if panel.Probe = slices.Sorted(slices.Values(typed.column(c))); panel.Name == "" || len(panel.Probe) < 2 {
			continue
		}
		for _, e := range earlier {
			if values := slices.Sorted(slices.Values(e.column(c))); len(values) >= 2 {
				panel.Own = append(panel.Own, values)
			}
		}
		traces.Panels = append(traces.Panels, panel)
	}
	caption := fmt.Sprintf("%d keys were typed%s. Each line is one code, with its values sorted rather than in the order typed. Compare the lines' heights.", len(typed.presses), typed.posture)
	if len(earlier) == 0 {
		caption += " The profile has no other typing of this kind."
	}
	return []signal.Picture{{Title: "Typing", Caption: caption, Traces: traces}}, nil
}
