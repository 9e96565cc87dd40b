package gait_test

import (
	"fmt"
	"testing"

	"github.com/tacit/tacit/behavior/gait"
	"github.com/tacit/tacit/behavior/pickup"
	"github.com/tacit/tacit/internal/evidence"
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
