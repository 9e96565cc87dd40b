package console

import (
	"cmp"
	"math"
	"net/http"
	"slices"
	"strconv"

	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/input"
	"github.com/tacit/tacit/internal/registry"
	"github.com/tacit/tacit/internal/review"
	"github.com/tacit/tacit/internal/tally"
)

var periods = []int{1, 7, 30, 90}

type overviewPage struct {
	*review.Overview
	Period            int
	Periods           []int
	Volume, Enrolment chart
	// Spreads holds a chart for each signal, in order.
	Spreads []chart
	// These are the constants that the model's cards explain.
	FewestPeople, FewestLogins, ShadowDays, DriftLogins int
}

func (v *visit) overview() error {
	period, _ := strconv.Atoi(cmp.Or(v.r.FormValue("days"), "30"))
	if !slices.Contains(periods, period) {
		return input.Invalid("the period", "must be 1, 7, 30 or 90 days")
	}
	o, err := v.review.Overview(v.r.Context(), v.session.Tenant, period)
	if err != nil {
		return err
	}
	page := overviewPage{
		Overview: o, Period: period, Periods: periods,
		FewestPeople: registry.FewestPeople, FewestLogins: registry.FewestLogins, ShadowDays: registry.ShadowDays, DriftLogins: review.DriftLogins,
		Volume:    chart{Title: "Decided logins each day", Series: outcomeSeries},
		Enrolment: chart{Title: "Decided logins each day, by how far the device was enrolled", Series: []option{{"ready", "Ready"}, {"learning", "Learning"}, {"none", "No profile"}}},
	}
	for _, day := range o.Days {
		date := day.Date.Format("2 Jan")
		page.Volume.add(date, day.Approve, day.StepUp, day.Deny)
		page.Enrolment.add(date, day.Ready, day.Learning, day.None)
	}
	for _, signal := range o.Signals {
		spread := chart{Title: "The spread of the " + signal.Name + " signal's scores", Series: []option{{"deny", "Against"}, {"none", "Neutral"}, {"approve", "For the owner"}}}
		for bin := tally.Bin(-4); bin <= tally.Bin(4); bin++ {
			counts := make([]int, 3)
			counts[1+cmp.Compare(bin, 0)] = signal.Bins[bin]
			spread.add(signed(float64(bin)*tally.Step), counts...)
		}
		page.Spreads = append(page.Spreads, spread)
	}
	return v.render(http.StatusOK, "overview", "Overview", page)
}

var outcomeSeries = labelled("approve", "step_up", "deny")

// The range over which a threshold can be tried.
const lowestTried, highestTried = -10, 6

type whatIfPage struct {
	*review.WhatIf
	Current, Trying       fusion.Policy
	HasRules              bool
	Days                  int
	Lowest, Highest, Step float64
	Chart                 chart
	Rows                  []whatIfRow
}

type whatIfRow struct {
	Label         string
	Actual, Tried int
	// Of is what the counts are shares of.
	Of int
	// Good is whether more is better.
	Good bool
}

// Change returns the difference, and whether it is "better" or "worse".
func (r whatIfRow) Change() option {
	switch change := r.Tried - r.Actual; {
	case change == 0:
		return option{"", "no change"}
	case change > 0 == r.Good:
		return option{"better", signedCount(change)}
	default:
		return option{"worse", signedCount(change)}
	}
}

func signedCount(n int) string {
	if n < 0 {
		return "−" + strconv.Itoa(-n)
	}
	return "+" + strconv.Itoa(n)
}

func (v *visit) threshold(name string, current float64) (float64, error) {
	text := v.r.FormValue(name)
	if text == "" {
		return tally.Step * math.Round(max(lowestTried, min(highestTried, current))/tally.Step), nil
	}
	tried, err := strconv.ParseFloat(text, 64)
	if err != nil || tried < lowestTried || tried > highestTried || math.Mod(tried, tally.Step) != 0 {
		return 0, input.Invalid(name, "must be a multiple of %v from %d to %d", tally.Step, lowestTried, highestTried)
	}
	return tried, nil
}

func (v *visit) whatIf() error {
	policy := v.review.Config.For(v.session.Tenant.Name).Policy
	page := whatIfPage{
		Current: policy.Policy, HasRules: len(policy.Rules) > 0, Days: review.WhatIfDays, Lowest: lowestTried, Highest: highestTried, Step: tally.Step,
		Chart: chart{Title: "Logins with a profile by score, coloured by what would have happened", Series: outcomeSeries},
	}
	approve, errApprove := v.threshold("approve", policy.Approve)
	deny, errDeny := v.threshold("deny", policy.Deny)
	err := cmp.Or(errApprove, errDeny)
	if page.Trying = (fusion.Policy{Approve: approve, Deny: min(deny, approve)}); err == nil {
		page.WhatIf, err = v.review.WhatIf(v.r.Context(), v.session.Tenant, page.Trying)
	}
	if err != nil {
		return err
	}
	columns := make([]review.Outcomes, tally.Bin(highestTried)-tally.Bin(lowestTried)+1)
	for bin, counts := range page.Scores { // the ends take all that lies beyond them
		column := &columns[max(0, min(len(columns)-1, bin-tally.Bin(lowestTried)))]
		column.Approve, column.StepUp, column.Deny = column.Approve+counts.Approve, column.StepUp+counts.StepUp, column.Deny+counts.Deny
	}
	for i, column := range columns {
		page.Chart.add(signed(lowestTried+float64(i)*tally.Step), column.Approve, column.StepUp, column.Deny)
	}
	was, would := page.Actual, page.Tried
	page.Rows = []whatIfRow{
		{"Approved", was.All.Approve, would.All.Approve, was.All.Total(), true},
		{"Stepped up", was.All.StepUp, would.All.StepUp, was.All.Total(), false},
		{"Denied", was.All.Deny, would.All.Deny, was.All.Total(), false},
		{"Judged fraud, approved", was.Fraud.Approve, would.Fraud.Approve, was.Fraud.Total(), false},
		{"Judged fraud, denied", was.Fraud.Deny, would.Fraud.Deny, was.Fraud.Total(), true},
		{"Judged genuine, stepped up", was.Genuine.StepUp, would.Genuine.StepUp, was.Genuine.Total(), false},
		{"Judged genuine, denied", was.Genuine.Deny, would.Genuine.Deny, was.Genuine.Total(), false},
	}
	return v.render(http.StatusOK, "whatif", "What if", page)
}
