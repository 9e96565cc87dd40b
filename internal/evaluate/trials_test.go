package evaluate_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/capture"
	"github.com/tacit/tacit/internal/evaluate"
	"github.com/tacit/tacit/internal/scoring"
	"github.com/tacit/tacit/internal/simulate"
	"github.com/tacit/tacit/internal/testbed"
)

func quick() evaluate.Protocol {
	p := evaluate.DefaultProtocol()
	p.Enrol, p.Rivals = 3, 6
	return p
}

func trials(t *testing.T, source capture.Source, p evaluate.Protocol) *evaluate.Results {
	t.Helper()
	return testbed.Must(evaluate.Trials(t.Context(), scoring.Shipped(), source, p))
}

func TestThievesHoldTheOwnersPhone(t *testing.T) {
	r := trials(t, simulate.Crowd{People: 12, Logins: 6}, quick())
	place, counts := slices.Index(r.Signals, "place"), map[evaluate.Scenario]int{}
	for _, trial := range r.Trials {
		counts[trial.Scenario]++
		if trial.Gated && trial.Scenario != evaluate.ThiefElsewhere {
			t.Errorf("a trial met a gate: %+v", trial)
		}
		if (trial.Owner == trial.Prober) != (trial.Scenario == evaluate.Owner) {
			t.Errorf("the wrong person probed: %+v", trial)
		}
		if atHome := trial.Signals[place] > 0; atHome == (trial.Scenario == evaluate.ThiefElsewhere) {
			t.Errorf("the place is wrong for the scenario: %+v", trial)
		}
	}
	if counts[evaluate.Owner] != 12*3 || counts[evaluate.ThiefAtHome] != 12*6 || counts[evaluate.ThiefElsewhere] != 12*6 {
		t.Errorf("trials by scenario: %v", counts)
	}
}

func TestStandings(t *testing.T) {
	// The first person has one confirmed login too few. The rest have an early step-up, a late one and a fraud.
	r := trials(t, simulate.Crowd{People: 3, Logins: 7, Edit: func(person, day int, c *capture.Capture) {
		switch {
		case day == 0, day == 5, person == 0 && day > 2:
			c.Standing = capture.Unconfirmed
		case day == 6:
			c.Standing = capture.Fraud
		}
	}}, quick())
	report := testbed.Must(r.Report(t.Context(), 0))
	total := func(s evaluate.Scenario) int {
		n := report.Trials[s.String()]
		return n[fusion.Approve] + n[fusion.StepUp] + n[fusion.Deny]
	}
	if r.Skipped != 1 || r.Unconfirmed != 2 || total(evaluate.Owner) != 4 || total(evaluate.RealFraud) != 2 || total(evaluate.ThiefAtHome) != 4 {
		t.Errorf("skipped %d, unconfirmed %d, trials %v", r.Skipped, r.Unconfirmed, report.Trials)
	}
	for _, row := range report.Groups[0].Rows {
		if row.EER != nil || row.FalseAccepts != nil || row.FalseRejects != nil {
			t.Errorf("two people gave a figure: %+v", row)
		}
	}
}

func TestProbesComeFromLaterSessions(t *testing.T) {
	// The days run backwards through the source, and the earliest four are one session.
	source := simulate.Crowd{People: 1, Logins: 6, Edit: func(_, day int, c *capture.Capture) {
		c.Time, c.Evidence.Capture.Platform = c.Time.AddDate(0, 0, -2*day), "late"
		if day >= 2 {
			c.Session, c.Evidence.Capture.Platform = "first", "early"
		}
	}}
	p := quick()
	if r := trials(t, source, p); len(r.Trials) != 2 || r.Trials[0].Platform != "late" || r.SameSession != 0 {
		t.Errorf("got %+v", r)
	}
	p.AnySession = true
	if r := trials(t, source, p); len(r.Trials) != 3 || r.SameSession != 1 {
		t.Errorf("with any session, got %+v", r)
	}
}

func TestShuffledLabelsGiveChance(t *testing.T) {
	p := quick()
	for _, p.Shuffle = range []bool{false, true} {
		for _, row := range testbed.Must(trials(t, simulate.Crowd{People: 40, Logins: 9}, p).Report(t.Context(), 0)).Groups[0].Rows {
			if p.Shuffle && math.Abs(row.EER.Value-0.5) > 0.08 || !p.Shuffle && row.Score == evaluate.Decision && row.EER.Value > 0.3 {
				t.Errorf("shuffled %t: %s against %s has an EER of %+v", p.Shuffle, row.Score, row.Against, *row.EER)
			}
		}
	}
}

func TestNobodyIsBothFittedAndTested(t *testing.T) {
	var fitted [][]string
	r := testbed.Must(evaluate.CrossValidate(t.Context(), simulate.Crowd{People: 9, Logins: 4}, quick(), func(others capture.Source) (*scoring.Engine, error) {
		fitted = append(fitted, trials(t, others, quick()).People)
		return scoring.Shipped(), nil
	}))
	if len(slices.Compact(slices.Sorted(slices.Values(r.People)))) != 9 {
		t.Fatalf("tested %v", r.People)
	}
	for _, trial := range r.Trials {
		if known := fitted[trial.Owner/3]; len(known) != 6 || slices.Contains(known, r.People[trial.Owner]) || slices.Contains(known, r.People[trial.Prober]) {
			t.Fatalf("%+v was judged by a model of %v", trial, known)
		}
	}
}

func TestNamesTypedDifferently(t *testing.T) {
	r := trials(t, simulate.Crowd{People: 3, Logins: 4, Edit: func(person, _ int, c *capture.Capture) {
		c.Subject, c.Evidence.Capture.Platform = []string{"José", "jose\u0301 ", "Ann"}[person], []string{"web", " Web.", "ｗｅｂ"}[person]
	}}, quick())
	notes := strings.Join(testbed.Must(r.Report(t.Context(), 0)).Notes, "\n")
	if !strings.Contains(notes, "count as different people: 1.") || !strings.Contains(notes, `Every probe's platform is "web"`) {
		t.Error(notes)
	}
}
