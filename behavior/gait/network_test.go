package gait_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/tacit/tacit/behavior/gait"
	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/model"
	"github.com/tacit/tacit/internal/signal"
	"github.com/tacit/tacit/internal/simulate"
)

func under(tb testing.TB, weights []byte) gait.Signal {
	s, err := gait.Signal{}.With(weights)
	if err != nil {
		tb.Fatal(err)
	}
	return s.(gait.Signal)
}

// simulatedWalks returns so many samples of each of three simulated people.
func simulatedWalks(g gait.Signal, each int) (people [][]signal.Sample) {
	world := simulate.NewWorld(1)
	for _, walker := range []simulate.Walker{simulate.Stroller, simulate.Strider, simulate.Marcher} {
		var own []signal.Sample
		for range each {
			samples, _ := g.Extract(world.Walk(walker, world.Phone(), 0))
			own = append(own, samples...)
		}
		people = append(people, own)
	}
	return people
}

func learnt(t *testing.T, each int, seed uint64) []byte {
	weights, err := gait.Signal{}.Learn(t.Context(), simulatedWalks(gait.Signal{}, each), seed, func(float64) {})
	if err != nil {
		t.Fatal(err)
	}
	return weights
}

func matchUnder(tb testing.TB, g gait.Signal, probe signal.Sample, own []signal.Sample, c signal.Cohort) signal.Match {
	match, err := g.Compare(probe, own, c)
	if err != nil {
		tb.Fatal(err)
	}
	if prior := g.Traits().Priors[match.Scale]; len(prior.Weights) != len(match.Features) {
		tb.Fatalf("the prior of %s is %v, for the features %v", match.Scale, prior, match.Features)
	}
	return match
}

func TestTheNetworkLearnsWalkersWithAndWithoutAGyroscope(t *testing.T) {
	g := under(t, learnt(t, 6, 1))
	people := simulatedWalks(g, 7)
	for _, reduce := range []bool{false, true} {
		distance := func(probe signal.Sample) float64 {
			if reduce {
				probe, _ = g.Reduce(probe)
			}
			match := matchUnder(t, g, probe, people[0][:3], nil)
			if strings.HasPrefix(match.Scale, "accelerometer") != reduce {
				t.Errorf("reduced %v, the scale is %s", reduce, match.Scale)
			}
			return match.Features[len(match.Features)-1]
		}
		if owner, other := distance(people[0][6]), distance(people[1][6]); owner > other-1 {
			t.Errorf("reduced %v, the owner is at %v and another at %v", reduce, owner, other)
		}
	}
}

func TestLearningFollowsTheSeed(t *testing.T) {
	if first := learnt(t, 1, 1); !bytes.Equal(first, learnt(t, 1, 1)) || bytes.Equal(first, learnt(t, 1, 2)) {
		t.Error("the weights do not depend on the seed alone")
	}
}

func TestStoredSamplesOutliveTheirNetwork(t *testing.T) {
	now := under(t, model.Shipped().Signals[gait.Name].Parameters)
	fresh := simulatedWalks(now, 4)[0]
	want := matchUnder(t, now, fresh[3], fresh[:3], nil)
	for name, before := range map[string]gait.Signal{"no network": {}, "another network": under(t, learnt(t, 1, 1))} {
		if got := matchUnder(t, now, fresh[3], simulatedWalks(before, 4)[0][:3], nil); !slices.Equal(got.Features, want.Features) {
			t.Errorf("samples stored under %s give %v, not %v", name, got.Features, want.Features)
		}
	}
	if got := matchUnder(t, gait.Signal{}, fresh[3], fresh[:3], nil); got.Scale+"+network" != want.Scale {
		t.Errorf("with no network the scale is %s", got.Scale)
	}
}

func TestAReducedSampleIsThatOfAnAccelerometerAlone(t *testing.T) {
	g, world := under(t, model.Shipped().Signals[gait.Name].Parameters), simulate.NewWorld(1)
	e := world.Walk(simulate.Stroller, world.Phone(), 0)
	whole, _ := g.Extract(e)
	e.Motion = slices.DeleteFunc(e.Motion, func(s evidence.Stream) bool { return s.Sensor == evidence.Gyroscope })
	want, _ := g.Extract(e)
	if got, ok := g.Reduce(whole[0]); !ok || !bytes.Equal(got.Data, want[0].Data) {
		t.Errorf("got %x, want %x", got.Data, want[0].Data)
	}
}
