package swipes

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/tacit/tacit/behavior/vector"
	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/signal"
)

// courses are what is drawn of a sample, from the start of its mean stroke to the end.
var courses = []struct {
	name, unit string
	of         func(vector.Vector) []float64
}{
	{"Speed", "px/s", speedCourse},
	{"Pressure", "device units", func(v vector.Vector) []float64 { return contactCourse(v[pressure:]) }},
	{"Contact size", "device units", func(v vector.Vector) []float64 { return contactCourse(v[size:]) }},
}

// speedCourse is the speed over each quarter of the way.
func speedCourse(v vector.Vector) []float64 {
	marks := []float64{0, v[quarterAt], v[halfAt], v[threeQuartersAt], 1}
	speeds := make([]float64, len(marks)-1)
	for i := range speeds {
		speeds[i] = 1000 * math.Exp(v[meanSpeed]) / 4 / (marks[i+1] - marks[i])
	}
	return speeds
}

func contactCourse(v vector.Vector) []float64 {
	levels := make([]float64, coursePoints)
	for i := range levels {
		levels[i] = math.Exp(v[meanLevel]) * v[levelCourse+i]
	}
	return levels
}

func drawable(values []float64) bool {
	return !slices.ContainsFunc(values, func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) })
}

// Illustrate draws the probe's mean stroke over the owner's.
func (Signal) Illustrate(_ *evidence.Evidence, probe signal.Sample, own []signal.Sample) ([]signal.Picture, error) {
	p, err := decode(probe.Data)
	if err != nil {
		return nil, err
	}
	samples, err := gather(own)
	if err != nil {
		return nil, err
	}
	mean, owned, all := p.overall(), overalls(samples), total(samples)
	distance := func(v vector.Vector) float64 {
		d, _ := vector.Distance(mean, []vector.Vector{v}, onScreen.usual)
		return d
	}
	slices.SortStableFunc(owned, func(a, b vector.Vector) int { return cmp.Compare(distance(a), distance(b)) })

	traces := &signal.Traces{}
	for _, course := range courses {
		panel := signal.Panel{Name: course.name, Unit: course.unit, Probe: course.of(mean)}
		for _, v := range owned {
			if values := course.of(v); drawable(values) {
				panel.Own = append(panel.Own, values)
			}
		}
		if drawable(panel.Probe) {
			traces.Panels = append(traces.Panels, panel)
		}
	}
	caption := fmt.Sprintf("The mean of %s, from start to end, ran %s. ", strokesInWords(p.strokes()), extent(mean))
	if len(owned) == 0 {
		caption += "The profile has no other stroke on this device."
	} else {
		caption += fmt.Sprintf("The mean of the owner's %s ran %s.", strokesInWords(all.strokes()), extent(all.overall()))
	}
	return []signal.Picture{{Title: "Swipes", Caption: caption, Traces: traces}}, nil
}

func extent(v vector.Vector) string {
	return fmt.Sprintf("%.0f px in %.0f ms", math.Exp(v[length]), math.Exp(v[duration]))
}
