package evaluate

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/tacit/tacit/fusion"
)

// Report is everything that an evaluation found. It names no person.
type Report struct {
	Source   string   `json:"source"`
	Model    string   `json:"model"`
	Settings Settings `json:"settings"`
	Captures int      `json:"captures"`
	People   int      `json:"people"`
	// Trials counts the trials of each scenario, by outcome.
	Trials map[string]map[fusion.Outcome]int `json:"trials"`
	// Suggestion is nil if no threshold was asked for, or none can be given.
	Suggestion *Suggestion `json:"suggestion"`
	// Notes are sentences on what limits the figures.
	Notes []string `json:"notes"`
	// Groups starts with everyone.
	Groups []Group `json:"groups"`
}

// Settings is the protocol, as a report states it.
type Settings struct {
	Enrol   int     `json:"enrol"`
	Probes  int     `json:"probes"`
	Rivals  int     `json:"rivals"`
	Seed    uint64  `json:"seed"`
	Approve float64 `json:"approve"`
	Deny    float64 `json:"deny"`
}

// Suggestion is the approval threshold for a step-up rate, and the shares of thieves that it approves.
type Suggestion struct {
	StepUpRate     float64 `json:"step_up_rate"`
	Approve        float64 `json:"approve"`
	ThiefElsewhere float64 `json:"thief_elsewhere"`
	ThiefAtHome    float64 `json:"thief_at_home"`
}

// Group is the figures of the recordings that share a platform or a placement.
type Group struct {
	// By is "all", "platform" or "placement". Value is empty for recordings that have none.
	By    string `json:"by"`
	Value string `json:"value"`
	Rows  []Row  `json:"rows"`
}

// steadyPeople is the usual least sample for which resampled intervals hold.
const steadyPeople = 30

// mostGroups bounds a breakdown, since a platform is free text.
const mostGroups = 8

// Report measures the results, and suggests a threshold unless the step-up rate is zero.
// The caller fills in the source and the model.
func (r *Results) Report(ctx context.Context, stepUpRate float64) (*Report, error) {
	p := r.Protocol
	report := &Report{
		Settings: Settings{p.Enrol, p.Probes, p.Rivals, p.Seed, p.Policy.Approve, p.Policy.Deny},
		Captures: r.Captures, People: len(r.People), Trials: map[string]map[fusion.Outcome]int{}, Notes: []string{},
	}
	for s := range RealFraud + 1 {
		report.Trials[s.String()] = map[fusion.Outcome]int{fusion.Approve: 0, fusion.StepUp: 0, fusion.Deny: 0}
	}
	for _, t := range r.Trials {
		report.Trials[t.Scenario.String()][t.Outcome]++
	}
	report.noteLimits(r)
	if stepUpRate > 0 {
		var err error
		if report.Suggestion, err = r.Suggest(stepUpRate); err != nil {
			report.Note("No threshold is suggested for a step-up rate of %.3g%%: %v.", 100*stepUpRate, err)
		}
	}

	gauges := []gauge{{r, Tacit, draws(len(r.People), p.Seed)}}
	if r.Published != nil && slices.ContainsFunc(r.Published.Trials, func(t Trial) bool { return slices.ContainsFunc(t.Signals, scored) }) {
		gauges = append(gauges, gauge{r.Published, Published, draws(len(r.Published.People), p.Seed)})
	}
	measure := func(group Group, keep func(*Trial) bool) {
		for _, g := range gauges {
			if ctx.Err() == nil {
				group.Rows = append(group.Rows, g.rows(keep, len(report.Groups) == 0)...)
			}
		}
		if len(report.Groups) > 0 && !slices.ContainsFunc(group.Rows, func(row Row) bool { return row.FalseRejects != nil }) {
			report.Note("There is too little data for the %s %q.", group.By, cmp.Or(group.Value, "none"))
			return
		}
		report.Groups = append(report.Groups, group)
	}
	measure(Group{By: "all", Rows: []Row{}}, func(*Trial) bool { return true })
	for _, by := range []struct {
		name  string
		value func(*Trial) string
	}{
		{"platform", func(t *Trial) string { return t.Platform }},
		{"placement", func(t *Trial) string { return t.Placement }},
	} {
		for _, value := range report.breakdown(r, by.name, by.value) {
			measure(Group{By: by.name, Value: value, Rows: []Row{}}, func(t *Trial) bool { return by.value(t) == value })
		}
	}
	return report, ctx.Err()
}

func scored(score float64) bool { return !math.IsNaN(score) }

// Note adds a sentence to the notes.
func (report *Report) Note(format string, values ...any) {
	report.Notes = append(report.Notes, fmt.Sprintf(format, values...))
}

// breakdown returns the commonest values among the owners' probes, unless they all have one.
func (report *Report) breakdown(r *Results, name string, value func(*Trial) string) []string {
	counts := map[string]int{}
	for i := range r.Trials {
		if t := &r.Trials[i]; t.Scenario == Owner {
			counts[value(t)]++
		}
	}
	values := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
	switch {
	case len(values) == 1 && values[0] != "":
		report.Note("Every probe's %s is %q, so there is no breakdown by %[1]s.", name, values[0])
		return nil
	case len(values) == 1:
		report.Note("No probe has a %s, so there is no breakdown by it.", name)
		return nil
	case len(values) > mostGroups:
		report.Note("Only the %d commonest of %d values of %s are broken down.", mostGroups, len(values), name)
		return values[:mostGroups]
	}
	return values
}

func (report *Report) noteLimits(r *Results) {
	if r.Protocol.Shuffle {
		report.Note("The recordings were dealt to people at random, so every EER should be near 50%%.")
	}
	if len(r.People) < steadyPeople {
		report.Note("With under %d people, the true figures may well lie outside the intervals.", steadyPeople)
	}
	if n := lookalikes(r.Subjects); n > 0 {
		report.Note("Subjects that differ from another only in case, spacing or Unicode form, and count as different people: %d.", n)
	}
	if r.Skipped > 0 {
		report.Note("People left out, with no login after %d confirmed ones: %d.", r.Protocol.Enrol, r.Skipped)
	}
	if r.SameSession > 0 {
		report.Note("People probed in a session that they enrolled in: %d of %d. Expect more errors on another day.", r.SameSession, len(r.People))
	}
	if r.Unconfirmed > 0 {
		report.Note("Step-ups and denials that nobody has judged, counted as the owner's and never enrolled: %d. Any fraud among them raises the false rejects.", r.Unconfirmed)
	}
	gated := 0
	for _, t := range r.Trials {
		if t.Scenario == Owner && t.Gated {
			gated++
		}
	}
	if gated > 0 {
		report.Note("Owners' probes that met a gate, such as a new or missing device, and so count as rejected at any threshold: %d.", gated)
	}
	if frauds := report.Trials[RealFraud.String()]; frauds[fusion.Approve]+frauds[fusion.StepUp]+frauds[fusion.Deny] > 0 {
		report.Note("Real frauds: %d approved, %d stepped up and %d denied.", frauds[fusion.Approve], frauds[fusion.StepUp], frauds[fusion.Deny])
	}
	var silent []string
	for i, name := range r.Signals {
		if !slices.ContainsFunc(r.Trials, func(t Trial) bool { return scored(t.Signals[i]) }) {
			silent = append(silent, name)
		}
	}
	if len(silent) > 0 {
		report.Note("Tacit's signals that scored nothing: %s.", strings.Join(silent, ", "))
	}
	if r.Published != nil && len(r.Published.People) < len(r.People) {
		report.Note("The published recipe is measured on a random %d of the people.", len(r.Published.People))
	}
}
