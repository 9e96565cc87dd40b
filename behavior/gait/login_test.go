package gait_test

import (
	"fmt"
	"testing"

	"github.com/tacit/tacit/behavior/gait"
	"github.com/tacit/tacit/behavior/pickup"
	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/scoring"
	"github.com/tacit/tacit/internal/simulate"
)

// then returns one recording's motion followed by another's.
func then(first, second *evidence.Evidence) *evidence.Evidence {
	joined := &evidence.Evidence{}
	for i, s := range first.Motion {
		next := second.Motion[i]
		offset := s.T[len(s.T)-1] + 20
		for _, ms := range next.T {
			s.T = append(s.T, offset+ms)
		}
		s.X, s.Y, s.Z = append(s.X, next.X...), append(s.Y, next.Y...), append(s.Z, next.Z...)
		joined.Motion = append(joined.Motion, s)
	}
	return joined
}

func TestAWalkIsNotAlsoAPickup(t *testing.T) {
	world := simulate.NewWorld(7)
	lift := func() *evidence.Evidence { return world.Login(simulate.Unhurried, nil, world.Place(0, 0)) }
	for name, c := range map[string]struct {
		e    *evidence.Evidence
		want string
	}{
		"a lift":           {lift(), "0 walks, 1 pickups"},
		"a walk":           {world.Walk(simulate.Strider, nil, 0), "1 walks, 0 pickups"},
		"rest then a walk": {then(lift(), world.Walk(simulate.Strider, nil, 0)), "1 walks, 0 pickups"},
	} {
		walks, _ := gait.Signal{}.Extract(c.e)
		pickups, _ := pickup.Signal{}.Extract(c.e)
		if got := fmt.Sprintf("%d walks, %d pickups", len(walks), len(pickups)); got != c.want {
			t.Errorf("%s gave %s", name, got)
		}
	}
}

func TestGaitCountsOnlyWhileTheUserWalks(t *testing.T) {
	world, profile := simulate.NewWorld(8), &scoring.Profile{}
	engine, err := scoring.Shipped().Only(gait.Name)
	if err != nil {
		t.Fatal(err)
	}
	phone := world.Phone()
	for i := range 20 {
		profile.Enrol(engine.Observe(scoring.Login{ID: fmt.Sprint(i), Evidence: world.Walk(simulate.Stroller, phone, 0)}))
	}
	score := func(e *evidence.Evidence) float64 {
		return engine.Assess(profile, scoring.Login{ID: "probe", Evidence: e}, fusion.DefaultPolicy()).Decision.Score
	}
	owner, thief := score(world.Walk(simulate.Stroller, phone, 0)), score(world.Walk(simulate.Strider, phone, 0))
	if sitting := score(world.Login(simulate.Unhurried, phone, world.Place(0, 0))); owner < 1 || thief > -2 || sitting != 0 {
		t.Errorf("the owner scored %.1f, a thief %.1f and the owner sitting %.1f", owner, thief, sitting)
	}
}
