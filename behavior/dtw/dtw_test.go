package dtw

import (
	"math"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"

	_ "github.com/tacit/tacit/internal/testbed/seeded"
)

func randomSeries(rng *rand.Rand, frames int) []Frame {
	series := make([]Frame, frames)
	for i := range series {
		for c := range Channels {
			series[i][c] = float32(rng.NormFloat64())
		}
	}
	return series
}

func near(a, b float32) bool { return math.Abs(float64(a-b)) <= 1e-4*math.Abs(float64(b)) }

// cheapestPath tries every alignment of a[:i+1] with b[:j+1].
func cheapestPath(w Warp, a, b []Frame, i, j int) float32 {
	if i < 0 || j < 0 || max(i-j, j-i) > w.Band {
		return unreachable
	}
	cost := euclidean(&a[i], &b[j])
	if i == 0 && j == 0 {
		return cost
	}
	return cost + min(cheapestPath(w, a, b, i-1, j-1),
		cheapestPath(w, a, b, i-1, j)+w.Penalty, cheapestPath(w, a, b, i, j-1)+w.Penalty)
}

func drawCase(t *rapid.T, maxFrames int) (w Warp, frames int, rng *rand.Rand) {
	frames = rapid.IntRange(1, maxFrames).Draw(t, "frames")
	w = Warp{Band: rapid.IntRange(0, frames+2).Draw(t, "band"), Penalty: rapid.Float32Range(0, 2).Draw(t, "penalty")}
	return w, frames, rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
}

func TestDistanceIsTheCheapestPath(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w, n, rng := drawCase(t, 6)
		a, b := randomSeries(rng, n), randomSeries(rng, n)
		if got, want := w.Distance(a, b), cheapestPath(w, a, b, n-1, n-1)/float32(n); !near(got, want) {
			t.Fatalf("distance %v, cheapest path %v", got, want)
		}
	})
}

func TestLanesAgreeWithThePlainVersion(t *testing.T) {
	var templates Templates
	rapid.Check(t, func(t *rapid.T) {
		w, n, rng := drawCase(t, stackFrames+8)
		probe := randomSeries(rng, n)
		templates.Reset()
		templates.Add(probe)
		want := []float32{0}
		for range rapid.IntRange(0, 2*Lanes+1).Draw(t, "templates") {
			series := randomSeries(rng, n)
			templates.Add(series)
			want = append(want, w.Distance(probe, series))
		}
		for name, got := range map[string][]float32{
			"Distances": w.Distances(nil, probe, &templates),
			"oneByOne":  w.oneByOne(nil, probe, &templates),
		} {
			if len(got) != len(want) {
				t.Fatalf("%s gave %d distances for %d templates", name, len(got), len(want))
			}
			for k := range want {
				if !near(got[k], want[k]) {
					t.Fatalf("%s: template %d is at %v, want %v", name, k, got[k], want[k])
				}
			}
		}
	})
}

func TestADelayInsideTheBandCostsOnlyItsPenalty(t *testing.T) {
	early, late := make([]Frame, 10), make([]Frame, 10)
	early[3][0], late[5][0] = 5, 5
	if got := (Warp{Band: 2, Penalty: 0.5}).Distance(early, late); !near(got, 0.2) {
		t.Errorf("inside the band: %v, want four warps over ten frames, 0.2", got)
	}
	if got := (Warp{Band: 1, Penalty: 0.5}).Distance(early, late); !near(got, 1) {
		t.Errorf("outside the band: %v, want two misses over ten frames, 1", got)
	}
}

func TestAProbeOfAnotherLengthNeverReachesTheKernel(t *testing.T) {
	var templates Templates
	templates.Add(make([]Frame, 8))
	defer func() {
		if recover() == nil {
			t.Error("no panic")
		}
	}()
	Warp{Band: 2}.Distances(nil, make([]Frame, 7), &templates)
}

// BenchmarkComparison times 250 x 250 frames of six channels in a band of 25.
func BenchmarkComparison(b *testing.B) {
	rng, w := rand.New(rand.NewPCG(1, 2)), Warp{Band: 25, Penalty: 0.1}
	probe := randomSeries(rng, 250)
	var templates Templates
	var series [][]Frame
	for range 8 * Lanes {
		series = append(series, randomSeries(rng, 250))
		templates.Add(series[len(series)-1])
	}
	dst := make([]float32, len(series))
	run := func(name string, compareAll func()) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				compareAll()
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(series)), "ns/comparison")
		})
	}
	run("plain", func() {
		for k := range series {
			dst[k] = w.Distance(probe, series[k])
		}
	})
	run("lanes", func() { w.Distances(dst[:0], probe, &templates) })
}

func TestThePathCostsTheDistance(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w, n, rng := drawCase(t, 32)
		a, b := randomSeries(rng, n), randomSeries(rng, n)
		var cost float32
		last := [2]int{-1, -1}
		for _, at := range w.Path(a, b) {
			switch [2]int{at[0] - last[0], at[1] - last[1]} {
			case [2]int{1, 1}:
			case [2]int{1, 0}, [2]int{0, 1}:
				cost += w.Penalty
			default:
				t.Fatalf("a step from %v to %v", last, at)
			}
			cost, last = cost+euclidean(&a[at[0]], &b[at[1]]), at
		}
		if want := w.Distance(a, b); last != [2]int{n - 1, n - 1} || !near(cost/float32(n), want) {
			t.Fatalf("the path ends at %v and costs %v, want %v", last, cost/float32(n), want)
		}
	})
}
