package report

import (
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/tacit/tacit/internal/evaluate"
)

// side is the width and height of a chart's plot, in the units of its SVG.
const side = 240

// chart is a plot with up to two lines, of which the second is dashed.
type chart struct {
	Title, Description, XLabel, YLabel string
	X, Y                               []tick
	Lines                              []trace
}

type tick struct {
	At    float64
	Label string
}

type trace struct{ Name, Points string }

// plate is the pictures of one score.
type plate struct {
	Name   string
	Charts []chart
}

// plates draws each of Tacit's scores that has an EER, beside its published counterpart.
func plates(r *evaluate.Report) (all []plate) {
	rows := r.Groups[0].Rows
	for _, row := range rows {
		if row.Recipe != evaluate.Tacit || row.EER == nil {
			continue
		}
		rivals := slices.DeleteFunc(slices.Clone(rows), func(other evaluate.Row) bool {
			return other.Score != row.Score || other.Against != row.Against || other.EER == nil
		})
		all = append(all, plate{name(row), []chart{detChart(rivals), scoreChart(row)}})
	}
	return all
}

// deviate places a rate on a DET axis, where normal scores give a straight line (Martin et al., 1997).
func deviate(rate float64) float64 {
	const least, most = 0.0005, 0.9
	z := distuv.UnitNormal.Quantile
	return side * (z(max(least, min(most, rate))) - z(least)) / (z(most) - z(least))
}

func detChart(rows []evaluate.Row) chart {
	c := chart{Title: "DET curve", XLabel: "False accepts, %", YLabel: "False rejects, %", Description: "Equal error rate:"}
	for _, rate := range []float64{0.1, 1, 5, 20, 50, 80} {
		at, label := deviate(rate/100), fmt.Sprint(rate)
		c.X, c.Y = append(c.X, tick{at, label}), append(c.Y, tick{side - at, label})
	}
	for _, row := range rows {
		var points strings.Builder
		for _, e := range row.DET {
			fmt.Fprintf(&points, "%.1f,%.1f ", deviate(e.FalseAccepts), side-deviate(e.FalseRejects))
		}
		recipe := map[string]string{evaluate.Tacit: "Tacit", evaluate.Published: "Published"}[row.Recipe]
		c.Lines = append(c.Lines, trace{recipe, points.String()})
		c.Description += fmt.Sprintf(" %s %.1f%%.", recipe, 100*row.EER.Value)
	}
	return c
}

func scoreChart(row evaluate.Row) chart {
	const ticks = 4
	h := row.Scores
	c := chart{Title: "Scores", XLabel: "Score", YLabel: "Share of trials, %"}
	top := 0.2 * float64(1+int(4.99*max(slices.Max(h.Owners), slices.Max(h.Impostors))))
	for i := range ticks + 1 {
		share := float64(i) / ticks
		c.X = append(c.X, tick{side * share, fmt.Sprintf("%.4g", h.From+share*(h.To-h.From))})
		c.Y = append(c.Y, tick{side * (1 - share), fmt.Sprintf("%.0f", 100*share*top)})
	}
	for i, bins := range [][]float64{h.Owners, h.Impostors} {
		var points strings.Builder
		width, who := side/float64(len(bins)), []string{"Owners", "Impostors"}[i]
		for bin, share := range bins {
			fmt.Fprintf(&points, "%.1f,%.1f %.1f,%.1[2]f ", width*float64(bin), side*(1-share/top), width*float64(bin+1))
		}
		peak := (float64(slices.Index(bins, slices.Max(bins))) + 0.5) / float64(len(bins))
		c.Lines = append(c.Lines, trace{who, points.String()})
		c.Description += fmt.Sprintf("%s most often score about %.1f. ", who, h.From+peak*(h.To-h.From))
	}
	return c
}
