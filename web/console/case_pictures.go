package console

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/signal"
)

// drawing is a signal's picture, laid out. Which signal it came from makes no difference.
type drawing struct {
	Title, Caption string
	Traces         *tracesDrawing
	Levels         []levelDrawing
	Plan           *planDrawing
}

// Drawings lays out every signal's pictures.
func (p *casePage) Drawings() (drawings []drawing) {
	for _, picture := range p.Pictures {
		d := drawing{Title: capitalise(picture.Title), Caption: picture.Caption}
		switch {
		case picture.Traces != nil:
			d.Traces = drawTraces(picture.Traces)
		case picture.Levels != nil:
			d.Levels = drawLevels(picture.Levels)
		case picture.Plan != nil && len(picture.Plan.Places) > 0:
			d.Plan = drawPlan(picture.Plan)
		}
		drawings = append(drawings, d)
	}
	return drawings
}

// tracesDrawing holds polylines in boxes of 100 by 100, which are stretched to fit.
type tracesDrawing struct {
	Panels []panelDrawing
	Marks  []markDrawing
	// Aligned has the probe above the nearest sample, and Links is a path that joins them.
	Aligned *panelDrawing
	Links   string
}

type panelDrawing struct {
	Name, Range, Probe, Nearest string
	Others                      []string
}

type markDrawing struct {
	Name string
	X    percent
}

// heights fits series between two heights of a box, on one scale.
func heights(top, bottom float64, series ...[]float64) (fitted [][]float64, least, most float64) {
	all := slices.Concat(series...)
	least, most = slices.Min(all), slices.Max(all)
	for _, values := range series {
		ys := make([]float64, len(values))
		for i, value := range values {
			ys[i] = top + (bottom-top)*float64(scale(value, most, least))/100
		}
		fitted = append(fitted, ys)
	}
	return fitted, least, most
}

func polyline(ys []float64) string {
	var points strings.Builder
	for i, y := range ys {
		fmt.Fprintf(&points, "%.1f,%.1f ", 100*float64(i)/float64(len(ys)-1), y)
	}
	return points.String()
}

func drawTraces(t *signal.Traces) *tracesDrawing {
	d := &tracesDrawing{}
	for _, mark := range t.Marks {
		d.Marks = append(d.Marks, markDrawing{mark.Name, scale(mark.At, 0, 1)})
	}
	for _, panel := range t.Panels {
		ys, least, most := heights(6, 94, append([][]float64{panel.Probe}, panel.Own...)...)
		drawn := panelDrawing{Name: panel.Name, Range: span(least, most) + " " + panel.Unit, Probe: polyline(ys[0])}
		for _, own := range ys[1:] {
			drawn.Others = append(drawn.Others, polyline(own))
		}
		if len(drawn.Others) > 0 {
			drawn.Nearest, drawn.Others = drawn.Others[0], drawn.Others[1:]
		}
		d.Panels = append(d.Panels, drawn)
	}
	if len(t.Alignment) > 0 {
		d.align(t.Panels[t.Aligned], t.Alignment)
	}
	return d
}

func (d *tracesDrawing) align(panel signal.Panel, pairs [][2]float64) {
	above, _, _ := heights(5, 42, panel.Probe)
	below, _, _ := heights(58, 95, panel.Own[0])
	point := func(ys []float64, at float64) string {
		last := float64(len(ys) - 1)
		i := math.Round(at * last)
		return fmt.Sprintf("%.1f,%.1f", 100*i/last, ys[int(i)])
	}
	var links strings.Builder
	for _, pair := range pairs {
		links.WriteString("M" + point(above[0], pair[0]) + "L" + point(below[0], pair[1]))
	}
	d.Aligned, d.Links = &panelDrawing{Name: panel.Name, Probe: polyline(above[0]), Nearest: polyline(below[0])}, links.String()
}

type levelDrawing struct {
	signal.Level
	Class, Standing, Tip string
	Width, UsualX        percent
}

func drawLevels(levels *signal.Levels) (rows []levelDrawing) {
	for _, item := range levels.Items {
		row := levelDrawing{Level: item, Width: max(1, scale(item.Now, levels.Least, levels.Most)), UsualX: scale(item.Usual, levels.Least, levels.Most)}
		now, usual := fmt.Sprintf("%.0f %s", item.Now, levels.Unit), fmt.Sprintf("usually %.0f %s", item.Usual, levels.Unit)
		switch {
		case !item.Present:
			row.Class, row.Standing, row.Tip = "none", "Absent", usual
		case item.Known == 0:
			row.Class, row.Standing, row.Tip = "step_up", "New", now
		default:
			row.Class, row.Standing, row.Tip = "approve", fmt.Sprintf("Known ×%d", item.Known), now+", "+usual
		}
		rows = append(rows, row)
	}
	return rows
}

// planDrawing is centred on the origin, and reaches planRadius.
type planDrawing struct {
	Rings    []ring
	Places   []spot
	Accuracy ring
}

type ring struct {
	Radius int
	Label  string
}

type spot struct {
	X, Y, Samples int
	Distance      string
}

const planRadius = 120

// drawPlan uses a logarithmic radius, so that next door and another continent fit one picture.
func drawPlan(plan *signal.Plan) *planDrawing {
	const centreM, fewestRings = 10, 3
	decades := func(metres float64) float64 { return math.Log10(max(1, metres/centreM)) }
	rings := max(fewestRings, math.Ceil(decades(plan.Places[len(plan.Places)-1].Metres)))
	radius := func(metres float64) float64 { return planRadius * min(1, decades(metres)/rings) }
	circle := func(metres float64) ring { return ring{int(math.Round(radius(metres))), distance(metres)} }
	d := &planDrawing{Accuracy: circle(plan.AccuracyM)}
	for i := range int(rings) {
		d.Rings = append(d.Rings, circle(centreM*math.Pow10(i+1)))
	}
	for _, place := range plan.Places {
		east, north := math.Sincos(place.Bearing)
		r := radius(place.Metres)
		d.Places = append(d.Places, spot{int(r * east), int(-r * north), place.Samples, distance(place.Metres)})
	}
	return d
}

func distance(metres float64) string {
	switch {
	case metres < 1000:
		return fmt.Sprintf("%.0f m", metres)
	case metres < 10_000:
		return strings.TrimSuffix(fmt.Sprintf("%.1f", metres/1000), ".0") + " km"
	default:
		return fmt.Sprintf("%.0f km", metres/1000)
	}
}

// span words a range, with signs only if it goes below zero.
func span(least, most float64) string {
	if least < 0 {
		return signed(least) + " to " + signed(most)
	}
	return fmt.Sprintf("%.1f to %.1f", least, most)
}
