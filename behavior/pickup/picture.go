package pickup

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/tacit/tacit/behavior/motion"
	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/signal"
)

var _ signal.Illustrator = Signal{}

// channelNames follows a template's tracks, in the device's own axes.
var channelNames = [...]struct{ name, unit string }{
	{"Force across", "m/s²"},
	{"Force along", "m/s²"},
	{"Force through the screen", "m/s²"},
	{"Pitch", "rad/s"},
	{"Roll", "rad/s"},
	{"Yaw", "rad/s"},
}

// Illustrate draws each channel of a pickup over the owner's templates, and
// aligns it with the nearest in the shape view.
func (Signal) Illustrate(e *evidence.Evidence, probe signal.Sample, own []signal.Sample) ([]signal.Picture, error) {
	t, compared := template(probe.Data), own
	if len(own) == 0 {
		compared = []signal.Sample{probe}
	}
	s, err := sharedSensors(probe, compared)
	if err != nil {
		return nil, err
	}
	var probeViews, nearestViews views
	probeViews.load(t, s.channels)
	ranked := nearestFirst(&probeViews, own, s)

	traces := &signal.Traces{Marks: marks(e, t)}
	for c := range s.channels {
		panel := signal.Panel{Name: channelNames[c].name, Unit: channelNames[c].unit, Probe: t.values(c)}
		for _, other := range ranked {
			panel.Own = append(panel.Own, other.values(c))
		}
		traces.Panels = append(traces.Panels, panel)
		if c < 3 && stat.Variance(panel.Probe, nil) > stat.Variance(traces.Panels[traces.Aligned].Probe, nil) {
			traces.Aligned = c
		}
	}
	caption := fmt.Sprintf("It took %.1f s. The profile has no other pickup of this kind.", t.seconds())
	if len(ranked) > 0 {
		nearestViews.load(ranked[0], s.channels)
		for _, pair := range warp.Path(probeViews[shapeView][:], nearestViews[shapeView][:]) {
			traces.Alignment = append(traces.Alignment, [2]float64{float64(pair[0]) / (viewFrames - 1), float64(pair[1]) / (viewFrames - 1)})
		}
		caption = fmt.Sprintf("It took %.1f s, and the nearest of the owner's %d took %.1f s. All are stretched to one length, as they are when compared.",
			t.seconds(), len(ranked), ranked[0].seconds())
	}
	return []signal.Picture{{Title: "Pickup (" + strings.ReplaceAll(probe.Kind, "/", ", ") + ")", Caption: caption, Traces: traces}}, nil
}

// nearestFirst returns the templates that have the sensors, by their distance from the probe.
func nearestFirst(probe *views, own []signal.Sample, s *sensors) []template {
	var w workspace
	w.enrol(own, s)
	distances := w.distances.from(&w.own, probe)
	var usable []template
	var order []int
	for _, sample := range own {
		if s.in(sample.Data) {
			order, usable = append(order, len(usable)), append(usable, sample.Data)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(distances[a], distances[b]) })
	ranked := make([]template, len(order))
	for i, k := range order {
		ranked[i] = usable[k]
	}
	return ranked
}

// marks finds the recording that a template came from, since a template does not keep its onset.
func marks(e *evidence.Evidence, t template) []signal.Mark {
	for take, source := range recordings(e) {
		if l, _ := locate(take, source); l != nil && bytes.Equal(l.encode(), t) {
			from, to := l.window()
			return []signal.Mark{{Name: "Onset", At: float64(l.Onset-from) / float64(to-from-1)}}
		}
	}
	return nil
}

func (t template) seconds() float64 { return float64(t[1]) * motion.StepMS / 1000 }

func (t template) values(channel int) []float64 {
	levels, base, step := t.track(channel)
	values := make([]float64, len(levels))
	for i, level := range levels {
		values[i] = float64(base + step*float32(level))
	}
	return values
}
