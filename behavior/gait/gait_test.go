package gait_test

import (
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/spatial/r3"
	"pgregory.net/rapid"

	"github.com/tacit/tacit/behavior/gait"
	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/signal"
	"github.com/tacit/tacit/internal/simulate"
)

// failer is what tests, benchmarks and property checks share.
type failer interface{ Fatalf(string, ...any) }

func only(t failer, e *evidence.Evidence) signal.Sample {
	samples, why := gait.Signal{}.Extract(e)
	if len(samples) != 1 {
		t.Fatalf("got %d samples: %v", len(samples), why)
	}
	return samples[0]
}

func strolls(t failer, world *simulate.World, walker simulate.Walker, count int) (samples []signal.Sample) {
	for range count {
		samples = append(samples, only(t, world.Walk(walker, nil, 0)))
	}
	return samples
}

func crowd(t failer, world *simulate.World) signal.Cohort {
	var people [][]signal.Sample
	for style := range uint64(16) {
		people = append(people, strolls(t, world, simulate.Walker{StrideSeconds: 0.9 + 0.02*float64(style), Bounce: 3, Style: 100 + style}, 4))
	}
	c, err := gait.Signal{}.Cohort(people)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return c
}

func priorScore(t failer, probe signal.Sample, own []signal.Sample, c signal.Cohort) (signal.Match, float64) {
	match, err := gait.Signal{}.Compare(probe, own, c)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return match, gait.Signal{}.Traits().Priors[match.Scale].Apply(match.Features)
}

// altered returns a copy of the evidence with each reading's time and value changed.
func altered(e *evidence.Evidence, change func(ms float64, v r3.Vec) (float64, r3.Vec)) *evidence.Evidence {
	out := &evidence.Evidence{}
	for _, s := range e.Motion {
		c := evidence.Stream{Source: s.Source, Sensor: s.Sensor}
		for i := range s.T {
			ms, v := change(s.T[i], r3.Vec{X: float64(s.X[i]), Y: float64(s.Y[i]), Z: float64(s.Z[i])})
			c.T, c.X, c.Y, c.Z = append(c.T, ms), append(c.X, float32(v.X)), append(c.Y, float32(v.Y)), append(c.Z, float32(v.Z))
		}
		out.Motion = append(out.Motion, c)
	}
	return out
}

func turned(e *evidence.Evidence, angle float64, axis r3.Vec) *evidence.Evidence {
	rotation := r3.NewRotation(angle, axis)
	return altered(e, func(ms float64, v r3.Vec) (float64, r3.Vec) { return ms, rotation.Rotate(v) })
}

func TestOwnersMatchAndOthersDoNot(t *testing.T) {
	world := simulate.NewWorld(1)
	walkers := []simulate.Walker{simulate.Stroller, simulate.Strider, simulate.Marcher}
	for _, c := range []signal.Cohort{nil, crowd(t, world)} {
		for _, owner := range walkers {
			own := strolls(t, world, owner, gait.Signal{}.Traits().Ready)
			for _, walker := range walkers {
				e := world.Walk(walker, nil, 0)
				for sensors, scale := range map[int]string{1: "accelerometer", 2: "gyroscope"} {
					match, score := priorScore(t, only(t, &evidence.Evidence{Motion: e.Motion[:sensors]}), own, c)
					said := gait.Signal{}.Explain(match, score)
					if !strings.HasPrefix(match.Scale, scale) ||
						walker == owner && (score < 2 || said != "The stride that the phone felt is like the owner's 3 earlier walks.") ||
						walker != owner && (score > -2 || !strings.Contains(said, "is unlike")) {
						t.Errorf("%v as %v scored %.1f on %s: %s", walker, owner, score, match.Scale, said)
					}
				}
			}
		}
	}
}

func TestOrientationChangesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		world := simulate.NewWorld(rapid.Uint64().Draw(t, "seed"))
		own, e := strolls(t, world, simulate.Stroller, 2), world.Walk(simulate.Stroller, nil, 0)
		coordinate := rapid.Float64Range(-1, 1)
		axis := r3.Vec{X: coordinate.Draw(t, "x"), Y: coordinate.Draw(t, "y"), Z: rapid.Float64Range(0.01, 1).Draw(t, "z")}
		upright, _ := priorScore(t, only(t, e), own, nil)
		rotated, _ := priorScore(t, only(t, turned(e, rapid.Float64Range(-3.2, 3.2).Draw(t, "angle"), axis)), own, nil)
		if upright.Kind != rotated.Kind || !floats.EqualApprox(upright.Features, rotated.Features, 0.02) {
			t.Fatalf("%v became %v", upright, rotated)
		}
	})
}

func TestKinds(t *testing.T) {
	at := func(bounce float64, kind evidence.Kind) signal.Sample {
		e := simulate.NewWorld(2).Walk(simulate.Strider, &evidence.Device{Kind: kind}, 0)
		return only(t, altered(e, func(ms float64, v r3.Vec) (float64, r3.Vec) {
			return ms, r3.Vec{X: bounce * v.X, Y: v.Y, Z: bounce * v.Z}
		}))
	}
	pocket, hand, watch := at(1, evidence.Tablet), at(0.15, evidence.Tablet), at(1, evidence.Watch)
	if got := []string{pocket.Kind, hand.Kind, watch.Kind}; !slices.Equal(got, []string{"tablet/carried", "tablet/held", "watch/carried"}) {
		t.Errorf("the kinds are %v", got)
	}
	under, over := hand, hand
	for bounce := 0.15; over.Kind == hand.Kind; bounce *= 1.1 {
		under, over = over, at(bounce, evidence.Tablet)
	}
	if s := (gait.Signal{}); !s.Neighbours(under, over) || s.Neighbours(pocket, hand) || s.Neighbours(pocket, watch) {
		t.Error("neighbours must be of one source, and sway about as much")
	}
}

func TestPictureAlignsTheOwnersStrides(t *testing.T) {
	world := simulate.NewWorld(3)
	samples := strolls(t, world, simulate.Strider, 6)
	for _, own := range [][]signal.Sample{nil, samples[1:]} {
		pictures, err := gait.Signal{}.Illustrate(nil, samples[0], own)
		if err != nil || len(pictures) != 1 || len(pictures[0].Traces.Panels) != 6 {
			t.Fatalf("got %v, %v", pictures, err)
		}
		for _, panel := range pictures[0].Traces.Panels {
			if len(panel.Own) != len(own) {
				t.Errorf("%s has %d of the owner's strides", panel.Name, len(panel.Own))
			}
			for _, other := range panel.Own {
				if floats.Distance(other, panel.Probe, 2) > 0.6*floats.Norm(panel.Probe, 2) {
					t.Errorf("%s is not aligned", panel.Name)
				}
			}
		}
	}
}

func FuzzSample(f *testing.F) {
	good := only(f, simulate.NewWorld(4).Walk(simulate.Stroller, nil, 0))
	f.Add(good.Data)
	f.Add(good.Data[:100])
	f.Add([]byte{})
	f.Fuzz(func(t *testing.T, data []byte) {
		probe, own := signal.Sample{Kind: good.Kind, Data: data}, []signal.Sample{good}
		match, err := gait.Signal{}.Compare(probe, own, nil)
		_, drawErr := gait.Signal{}.Illustrate(nil, probe, own)
		if (err == nil) != (drawErr == nil) || floats.HasNaN(match.Features) {
			t.Errorf("got %v, %v and %v", match.Features, err, drawErr)
		}
		gait.Signal{}.Neighbours(probe, good)
		gait.Signal{}.Replays(data, data)
	})
}

func BenchmarkTemplate(b *testing.B) {
	world := simulate.NewWorld(5)
	own, c := strolls(b, world, simulate.Stroller, gait.Signal{}.Traits().Keep), crowd(b, world)
	e, sitting := world.Walk(simulate.Stroller, nil, 0), world.Login(simulate.Unhurried, nil, world.Place(0, 0))
	probe, prints := only(b, e), gait.Signal{}.Fingerprint(e)
	other := gait.Signal{}.Fingerprint(world.Walk(simulate.Stroller, nil, 0))
	for name, step := range map[string]func(){
		"extract":     func() { gait.Signal{}.Extract(e) },
		"compare":     func() { priorScore(b, probe, own, c) },
		"fingerprint": func() { gait.Signal{}.Fingerprint(e) },
		"replays":     func() { gait.Signal{}.Replays(prints[0], other[0]) },
		"not walking": func() { gait.Signal{}.Extract(sitting) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				step()
			}
		})
	}
}
