package gait_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/tacit/tacit/behavior/gait"
	"github.com/tacit/tacit/internal/capture/capturetest"
	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/simulate"
)

type disguise func(*evidence.Evidence) *evidence.Evidence

func disguises() map[string]disguise {
	random := rand.New(rand.NewPCG(1, 1))
	change := func(speed, gain, noise float64) disguise {
		return func(e *evidence.Evidence) *evidence.Evidence {
			return altered(e, func(ms float64, v r3.Vec) (float64, r3.Vec) {
				hiss := r3.Vec{X: random.NormFloat64(), Y: random.NormFloat64(), Z: random.NormFloat64()}
				return 340 + ms/speed, r3.Add(r3.Scale(gain, v), r3.Scale(noise, hiss))
			})
		}
	}
	return map[string]disguise{
		"shifted and rescaled": change(1, 1.1, 0),
		"noise of 0.1":         change(1, 1, 0.1),
		"5% faster":            change(1.05, 1, 0),
		"turned":               func(e *evidence.Evidence) *evidence.Evidence { return turned(e, 2, r3.Vec{X: 1, Y: 2, Z: 3}) },
		"cropped": func(e *evidence.Evidence) *evidence.Evidence {
			cropped := &evidence.Evidence{}
			for _, s := range e.Motion {
				from := len(s.T) / 12
				s.T, s.X, s.Y, s.Z = s.T[from:], s.X[from:], s.Y[from:], s.Z[from:]
				cropped.Motion = append(cropped.Motion, s)
			}
			return cropped
		},
	}
}

func anyReplays(probes, stored [][]byte) bool {
	return slices.ContainsFunc(probes, func(p []byte) bool {
		return slices.ContainsFunc(stored, func(s []byte) bool { return gait.Signal{}.Replays(p, s) })
	})
}

// checkReplays wants disguised windows caught, if they are still walks,
// and at most one false alarm in 50,000 pairs of one walker's windows.
func checkReplays(t *testing.T, walkers [][]*evidence.Evidence) {
	var pairs, alarms, windows int
	tried, caught, all := map[string]int{}, map[string]int{}, disguises()
	for _, walks := range walkers {
		var earlier [][][]byte
		for _, e := range walks {
			prints := gait.Signal{}.Fingerprint(e)
			if len(prints) == 0 {
				continue
			}
			for _, stored := range earlier {
				if pairs++; anyReplays(prints, stored) {
					alarms++
				}
			}
			earlier = append(earlier, prints)
			if windows++; windows%5 != 0 {
				continue
			}
			for name, disguised := range all {
				if replay := (gait.Signal{}).Fingerprint(disguised(e)); len(replay) > 0 {
					if tried[name]++; anyReplays(replay, prints) {
						caught[name]++
					}
				}
			}
		}
	}
	t.Logf("%d false alarms in %d pairs; caught %v of %v", alarms, pairs, caught, tried)
	if alarms > pairs/50_000 {
		t.Errorf("%d of %d pairs of different windows look like replays", alarms, pairs)
	}
	for name := range all {
		percent := 99
		if name == "cropped" { // its frames fall between the original's
			percent = 70
		}
		if tried[name] == 0 || 100*caught[name] < percent*tried[name] {
			t.Errorf("%s: caught %d of %d", name, caught[name], tried[name])
		}
	}
}

func TestSimulatedReplays(t *testing.T) {
	world := simulate.NewWorld(6)
	var walks []*evidence.Evidence
	for i := range 150 {
		walks = append(walks, world.Walk(simulate.Stroller, nil, 5000*float64(i)))
	}
	checkReplays(t, [][]*evidence.Evidence{walks})
}

func TestRealReplays(t *testing.T) {
	for _, corpus := range []string{"gait-motionsense", "gait-wisdm", "gait-mcgill"} {
		t.Run(corpus, func(t *testing.T) {
			var walkers [][]*evidence.Evidence
			for _, subject := range capturetest.Corpus(t, corpus) {
				var walks []*evidence.Evidence
				for _, c := range subject.Recordings {
					if c.Labels["activity"] == "walking" {
						walks = append(walks, c.Evidence)
					}
				}
				walkers = append(walkers, walks)
			}
			checkReplays(t, walkers)
		})
	}
}
