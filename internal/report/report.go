// Package report writes an evaluation for people to read: as a table, and as a page.
package report

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/tacit/tacit/internal/evaluate"
)

// cell is a figure in words. Interval is empty if there is no figure.
type cell struct{ Value, Interval string }

// line is a row in words.
type line struct {
	Name, Trials string
	Cells        []cell
}

var columns = []string{"EER", "False accepts", "False rejects", "Owners denied", "Cllr", "Coverage"}

var legend = fmt.Sprintf("Rates are in percent. Each figure has its 95%% interval, from resampling people. “Too few” means under %d people or %d trials, and a dash that the figure does not apply.",
	evaluate.FigurePeople, evaluate.MinTrials)

func lines(g evaluate.Group) []line {
	all := make([]line, len(g.Rows))
	for i, row := range g.Rows {
		ours, decides := row.Recipe == evaluate.Tacit, row.Score == evaluate.Decision
		all[i] = line{name(row), fmt.Sprintf("%d / %d", row.OwnerTrials, row.ImpostorTrials), []cell{
			percent(row.EER, true), percent(row.FalseAccepts, ours || decides), percent(row.FalseRejects, ours || decides),
			percent(row.FalseDenials, decides), figure(row.Cllr, ours, 1, 2), percent(row.Coverage, !decides),
		}}
	}
	return all
}

func percent(f *evaluate.Figure, applies bool) cell { return figure(f, applies, 100, 1) }

func figure(f *evaluate.Figure, applies bool, scale float64, decimals int) cell {
	switch {
	case !applies:
		return cell{Value: "-"}
	case f == nil:
		return cell{Value: "too few"}
	}
	return cell{fmt.Sprintf("%.*f", decimals, scale*f.Value), fmt.Sprintf("(%.*f-%.*f)", decimals, scale*f.Low, decimals, scale*f.High)}
}

var impostors = map[string]string{
	evaluate.ThiefElsewhere.String(): "thief elsewhere",
	evaluate.ThiefAtHome.String():    "thief at home",
	evaluate.RealFraud.String():      "real fraud",
}

func name(row evaluate.Row) string {
	text := row.Score
	if row.Score == evaluate.Decision {
		text += ", " + impostors[row.Against]
	}
	if row.Recipe == evaluate.Published {
		text = "published " + text
	}
	return text
}

// heading quotes a platform, which is free text and may hold a terminal's control codes.
func heading(g evaluate.Group) string {
	switch {
	case g.By == "all":
		return "Everyone"
	case g.Value == "":
		return "With no " + g.By
	}
	return "With " + g.By + " " + strconv.Quote(g.Value)
}

// method says what was measured, in sentences.
func method(r *evaluate.Report) []string {
	s, rivals := r.Settings, ""
	if s.Rivals > 0 {
		rivals = fmt.Sprintf("up to %d", s.Rivals)
	}
	return []string{
		fmt.Sprintf("People tested: %d, from %d captures in %s. Model: %s.", r.People, r.Captures, r.Source, r.Model),
		fmt.Sprintf("Logins for each: %d enrolled, up to %d later ones as probes, and %s of other people's as thieves.", s.Enrol, s.Probes, cmp.Or(rivals, "all")),
		fmt.Sprintf("The policy approves from a score of %g, and can deny at %g.", s.Approve, s.Deny),
	}
}

func advice(r *evaluate.Report) string {
	s := r.Suggestion
	if s == nil {
		return ""
	}
	return fmt.Sprintf("To stop at most %.3g%% of owners' logins, approve from %.2f. That approves %.1f%% of thieves elsewhere, and %.1f%% of thieves at home.",
		100*s.StepUpRate, s.Approve, 100*s.ThiefElsewhere, 100*s.ThiefAtHome)
}
