package gait

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tacit/tacit/behavior/gait/walk"
	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/signal"
)

var _ signal.Illustrator = Signal{}

// panels names each sensor's axes, in the walker's frame.
var panels = [2][3]signal.Panel{
	{{Name: "Force up", Unit: "m/s²"}, {Name: "Force forward", Unit: "m/s²"}, {Name: "Force sideways", Unit: "m/s²"}},
	{{Name: "Twist", Unit: "rad/s"}, {Name: "Roll", Unit: "rad/s"}, {Name: "Swing", Unit: "rad/s"}},
}

// Illustrate draws the probe's mean stride over the owner's, each delayed and
// turned as it is when compared.
func (Signal) Illustrate(_ *evidence.Evidence, probe signal.Sample, own []signal.Sample) ([]signal.Picture, error) {
	shapes, err := shapesOf(append([]signal.Sample{probe}, own...))
	if err != nil {
		return nil, err
	}
	s := sharedSensors(&shapes[0], shapes[1:])
	type fitted struct {
		sample
		alignment
	}
	var ranked []fitted
	for i, other := range own {
		if s.in(&shapes[i+1]) {
			ranked = append(ranked, fitted{other.Data, align(&shapes[0], &shapes[i+1], s.count)})
		}
	}
	slices.SortStableFunc(ranked, func(a, b fitted) int { return cmp.Compare(b.correlation, a.correlation) })

	p, traces := sample(probe.Data), &signal.Traces{}
	for sensor := range s.count {
		drawn := panels[sensor]
		for axis, values := range (alignment{}).draw(p.mean(sensor)) {
			drawn[axis].Probe = values
		}
		for _, other := range ranked {
			for axis, values := range other.draw(other.mean(sensor)) {
				drawn[axis].Own = append(drawn[axis].Own, values)
			}
		}
		traces.Panels = append(traces.Panels, drawn[:]...)
	}
	caption := fmt.Sprintf("The mean stride of two steps took %.2f s. The profile has no other walk of this kind.", p.strideMS()/1000)
	if len(ranked) > 0 {
		caption = fmt.Sprintf("The mean stride of two steps took %.2f s, and the nearest of the owner's %d took %.2f s. All are stretched to one length and turned to one heading, as they are when compared.",
			p.strideMS()/1000, len(ranked), ranked[0].strideMS()/1000)
	}
	return []signal.Picture{{Title: "Gait (" + strings.ReplaceAll(probe.Kind, "/", ", ") + ")", Caption: caption, Traces: traces}}, nil
}

// draw returns the values of a stride once it is aligned.
func (a alignment) draw(mean stride) (c walk.Channels) {
	sin, cos := math.Sincos(math.Atan2(a.sin, a.cos))
	for k, turn := range delay(a.phase) {
		forward, sideways := mean[walk.Forward][k]*turn, mean[walk.Sideways][k]*turn
		mean[walk.Vertical][k] *= turn
		mean[walk.Forward][k] = forward*complex(cos, 0) - sideways*complex(sin, 0)
		mean[walk.Sideways][k] = forward*complex(sin, 0) + sideways*complex(cos, 0)
	}
	for axis := range c {
		values := mean[axis].values()
		c[axis] = values[:]
	}
	return c
}
