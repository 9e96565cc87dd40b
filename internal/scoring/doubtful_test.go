package scoring_test

import (
	"fmt"
	"testing"

	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/scoring"
	"github.com/tacit/tacit/internal/simulate"
)

func TestADoubtfulPlaceIsLearntOnlyOnceConfirmed(t *testing.T) {
	world, engine := simulate.NewWorld(1), scoring.Shipped()
	phone, here, next := world.Phone(), world.Place(51.5, 0), world.Place(51.5, 0)
	scan := func(id string, place simulate.Place) scoring.Login {
		return scoring.Login{ID: id, Evidence: &evidence.Evidence{Device: phone, WiFi: world.Login(simulate.Unhurried, phone, place).WiFi}}
	}
	var p scoring.Profile
	for i := range 9 {
		p.Enrol(engine.Observe(scan(fmt.Sprint(i), here)))
	}
	usual, between := scan("usual", here), scan("between", here)
	between.Evidence.WiFi = append(between.Evidence.WiFi[1:], scan("", next).Evidence.WiFi...)
	a := engine.Assess(&p, between, fusion.DefaultPolicy())
	p.Record(a, true)
	p.Record(engine.Assess(&p, usual, fusion.DefaultPolicy()), true)
	if a.Decision.Outcome != fusion.Approve || p.Learnt("between") || !p.Learnt("usual") {
		t.Errorf("%+v; learnt %v and %v", a.Decision, p.Learnt("between"), p.Learnt("usual"))
	}
	if engine.Confirm(&p, between, a.Decision, true); !p.Learnt("between") {
		t.Error("a verdict did not teach it")
	}
}
