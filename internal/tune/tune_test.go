package tune_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/capture"
	"github.com/tacit/tacit/internal/evaluate"
	"github.com/tacit/tacit/internal/model"
	"github.com/tacit/tacit/internal/scoring"
	"github.com/tacit/tacit/internal/simulate"
	"github.com/tacit/tacit/internal/testbed"
	"github.com/tacit/tacit/internal/train"
	"github.com/tacit/tacit/internal/tune"
)

func job(crowd simulate.Crowd) tune.Job {
	protocol := evaluate.DefaultProtocol()
	protocol.Rivals = 5
	return tune.Job{Base: &model.Model{}, Signals: scoring.Signals(), Mark: "mark", Protocol: protocol,
		Logins: func(keep func(string) bool) capture.Source {
			return capture.Select(crowd, func(c *capture.Capture) bool { return keep(c.Subject) })
		}}
}

func TestAModelIsFittedWeighedAndMeasuredOnDifferentPeople(t *testing.T) {
	if testing.Short() {
		t.Skip("long sums")
	}
	j := job(simulate.Crowd{People: 70, Logins: 8, Edit: func(person, day int, c *capture.Capture) {
		wearer := simulate.Wearer{RestingBPM: float64(50 + person%45)}
		c.Evidence.HeartRate = simulate.NewWorld(uint64(1000+100*person+day)).HeartRate(wearer, 0)
	}})
	fitted, lines, err := j.Fit(t.Context())
	if err != nil {
		t.Fatal(err, lines)
	}
	for _, name := range []string{"pickup", "heart"} {
		fit := fitted.Signals[name]
		if len(fit.Cohorts) == 0 || !strings.Contains(fmt.Sprint(lines), "fusion: "+name+" has a weight") {
			t.Errorf("%s was not fitted and weighed: %q", name, lines)
		}
		for kind, cohort := range fit.Cohorts {
			if members := fit.Members[kind]; len(members) != len(cohort) || slices.ContainsFunc(members, capture.Reserved) {
				t.Errorf("%s has %d people of the kind %s, named %v", name, len(cohort), kind, members)
			}
		}
	}
	found := testbed.Must(j.Test(t.Context(), fitted, 0.1))
	if fitted.Tenant != "mark" || found.People < 10 || found.People > 20 || found.Suggestion == nil {
		t.Errorf("the model of %q was measured on %d people, who gave %+v", fitted.Tenant, found.People, found.Suggestion)
	}
}

func TestTooFewPeopleAreSaidToBeTooFew(t *testing.T) {
	j := job(simulate.Crowd{People: 3, Logins: 4})
	if _, _, err := j.Fit(t.Context()); !errors.Is(err, train.ErrTooLittle) {
		t.Errorf("fitting gave %v", err)
	}
	if _, err := j.Test(t.Context(), j.Base, 0.05); !errors.Is(err, tune.ErrNobodyLeftOut) {
		t.Errorf("testing gave %v", err)
	}
}
