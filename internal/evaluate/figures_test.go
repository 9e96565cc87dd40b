package evaluate_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/evaluate"
	"github.com/tacit/tacit/internal/testbed"
)

// normal returns calibrated scores whose two sides are a number of standard
// deviations apart. A share of the variance belongs to the person who probes.
func normal(people int, apart, personal float64, seed uint64) *evaluate.Results {
	r, random := &evaluate.Results{Protocol: evaluate.DefaultProtocol(), Signals: []string{"made up"}}, rand.New(rand.NewPCG(seed, 0))
	for i := range people {
		r.People = append(r.People, fmt.Sprint(i))
		habit := random.NormFloat64()
		for n := range 20 {
			t := evaluate.Trial{Owner: i, Prober: i, Total: apart * (apart/2 + math.Sqrt(personal)*habit + math.Sqrt(1-personal)*random.NormFloat64())}
			if n%2 == 1 {
				t.Owner, t.Scenario, t.Total = (i+1+random.IntN(people-1))%people, evaluate.ThiefElsewhere, -t.Total
			}
			t.Signals, t.Outcome = []float64{t.Total}, r.Protocol.Policy.Outcome(t.Total, fusion.Ready, false, false)
			r.Trials = append(r.Trials, t)
		}
	}
	return r
}

func firstRow(t *testing.T, r *evaluate.Results) evaluate.Row {
	t.Helper()
	return testbed.Must(r.Report(t.Context(), 0)).Groups[0].Rows[0]
}

func TestFiguresMatchTheory(t *testing.T) {
	row, want := firstRow(t, normal(400, 2, 0, 1)), distuv.UnitNormal.CDF(-1)
	for name, f := range map[string]*evaluate.Figure{"EER": row.EER, "false accepts": row.FalseAccepts, "false rejects": row.FalseRejects} {
		if math.Abs(f.Value-want) > 0.015 || f.Low > want || f.High < want {
			t.Errorf("%s is %+v, want %.3f", name, *f, want)
		}
	}
	if math.Abs(row.Cllr.Value-0.514) > 0.03 { // the integral for two standard deviations
		t.Errorf("Cllr is %+v", *row.Cllr)
	}
}

func TestIntervalsResamplePeople(t *testing.T) {
	alike, unlike := firstRow(t, normal(100, 2, 0, 1)).FalseRejects, firstRow(t, normal(100, 2, 0.9, 1)).FalseRejects
	if unlike.High-unlike.Low < 2*(alike.High-alike.Low) {
		t.Errorf("people who differ gave %+v, and people alike %+v", *unlike, *alike)
	}
	if flawless := firstRow(t, normal(10, 20, 0, 1)).EER; flawless.Value != 0 || flawless.High < 0.3 {
		t.Errorf("ten people without an error gave %+v", *flawless)
	}
}

func TestThreshold(t *testing.T) {
	r := normal(400, 2, 0, 1)
	s, err := r.Suggest(0.05)
	if z := distuv.UnitNormal.Quantile(0.05); err != nil || math.Abs(s.Approve-(2+2*z)) > 0.2 || math.Abs(s.ThiefElsewhere-distuv.UnitNormal.CDF(-2-z)) > 0.04 {
		t.Errorf("got %+v, %v", s, err)
	}
	for i := range len(r.Trials) / 10 {
		r.Trials[i].Gated = true
	}
	if _, err := r.Suggest(0.05); err == nil || !strings.Contains(err.Error(), "gates") {
		t.Error("gates stop a tenth of owners, yet a threshold stops a twentieth")
	}
	if _, err := normal(9, 2, 0, 1).Suggest(0.05); err == nil {
		t.Error("nine people gave a threshold")
	}
}

func TestCompare(t *testing.T) {
	current, strict := normal(60, 2, 0.3, 1), normal(60, 2, 0.3, 1)
	for i := range len(strict.Trials) / 2 {
		strict.Trials[i].Outcome = fusion.StepUp
	}
	for name, c := range map[string]struct {
		candidate *evaluate.Results
		want      evaluate.Verdict
	}{
		"itself":        {current, evaluate.Same},
		"luck":          {normal(60, 2, 0.3, 2), evaluate.Same},
		"sharper":       {normal(60, 3, 0.3, 1), evaluate.Better},
		"blunter":       {normal(60, 1, 0.3, 1), evaluate.Worse},
		"more step-ups": {strict, evaluate.Same},
		"few in common": {normal(9, 3, 0.3, 1), evaluate.TooFew},
	} {
		if got := evaluate.Compare(current, c.candidate); got.Verdict != c.want {
			t.Errorf("%s: got %+v, want %s", name, got, c.want)
		}
	}
}
