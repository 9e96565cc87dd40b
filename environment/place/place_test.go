package place

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/signal"
	_ "github.com/tacit/tacit/internal/testbed/seeded"
)

// at simulates a scan of a named place's access points.
func at(rng *rand.Rand, name string, points int) *evidence.Evidence {
	e := &evidence.Evidence{}
	for i := range points {
		e.WiFi = append(e.WiFi, evidence.AccessPoint{BSSID: fmt.Sprint(name, i), RSSI: float32(-45 - i - rng.IntN(7))})
	}
	return e
}

func samples(all ...*evidence.Evidence) (out []signal.Sample) {
	for _, e := range all {
		extracted, _ := Signal{}.Extract(e)
		out = append(out, extracted...)
	}
	return out
}

// score returns the uncapped score.
func score(t rapid.TB, probe *evidence.Evidence, own ...*evidence.Evidence) float64 {
	t.Helper()
	match, err := Signal{}.Compare(samples(probe)[0], samples(own...), nil)
	if err != nil {
		t.Fatal(err)
	}
	return Signal{}.Traits().Priors[kind].Apply(match.Features)
}

func TestSeveralPlaces(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	own := []*evidence.Evidence{at(rng, "office", 50), at(rng, "home", 8), at(rng, "home", 8), at(rng, "home", 8)}
	for name, known := range map[string]bool{"home": true, "office": true, "cafe": false} {
		if got := score(t, at(rng, name, 20), own...); (got > 3) != known || (got < -3) == known {
			t.Errorf("%s scores %v", name, got)
		}
	}
	if got := (Signal{}).Groups(samples(own...)); !slices.Equal(got, []int{1, 2, 2, 2}) {
		t.Errorf("groups are %v", got)
	}
}

func TestFollowsSlowChange(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	after := func(replaced int) *evidence.Evidence {
		e := at(rng, "old", 20)
		copy(e.WiFi, at(rng, "new", replaced).WiFi)
		return e
	}
	own := []*evidence.Evidence{after(0)}
	for replaced := 1; replaced <= 20; replaced++ {
		if got := score(t, after(replaced), own...); got < 1 {
			t.Fatalf("with %d access points replaced, home scores %v", replaced, got)
		}
		own = append(own, after(replaced))
	}
}

func TestSparseSurroundings(t *testing.T) {
	joined := func(name string) *evidence.Evidence {
		return &evidence.Evidence{WiFi: []evidence.AccessPoint{{BSSID: name}}}
	}
	fix := func(lat, accuracy float64) *evidence.Evidence {
		return &evidence.Evidence{Location: &evidence.Location{Lat: lat, Lon: 1, AccuracyM: accuracy}}
	}
	beacon := func(name string) *evidence.Evidence {
		return &evidence.Evidence{Bluetooth: []evidence.Beacon{{Address: name, RSSI: -60}}}
	}
	scanned := at(rand.New(rand.NewPCG(1, 3)), "home", 30)
	for _, tc := range []struct {
		name       string
		probe, own *evidence.Evidence
		times      int
		low, high  float64
	}{
		{"the same network", joined("a"), joined("a"), 1, 2, 4},
		{"another network", joined("b"), joined("a"), 1, -4, -2},
		{"a faint known network", joined("home29"), scanned, 1, 2, 4},
		{"one stranger in place of a scan", joined("b"), scanned, 1, -9, -5},
		{"the same position", fix(50.0002, 20), fix(50, 0), 1, 1.5, 2},
		{"10 km away", fix(50.09, 20), fix(50, 20), 1, -5, -4.5},
		{"10 km away and vague", fix(50.09, 50_000), fix(50, 20), 1, -5, -4.5},
		{"always vague", fix(50.01, 5000), fix(50, 5000), 1, 0, 0.1},
		{"a persistent beacon", beacon("watch"), beacon("watch"), 3, 0.1, 1},
		{"a passing beacon", beacon("watch"), beacon("watch"), 2, 0, 0},
		{"a stranger's beacon", beacon("other"), beacon("watch"), 3, 0, 0},
		{"nothing in common", fix(50, 20), scanned, 1, 0, 0},
	} {
		if got := score(t, tc.probe, slices.Repeat([]*evidence.Evidence{tc.own}, tc.times)...); got < tc.low || got > tc.high {
			t.Errorf("%s scores %v, want %v to %v", tc.name, got, tc.low, tc.high)
		}
	}
}

func TestAbsences(t *testing.T) {
	for _, tc := range []struct {
		cause string
		e     evidence.Evidence
	}{
		{"missing", evidence.Evidence{}},
		{"empty", evidence.Evidence{WiFi: []evidence.AccessPoint{}}},
		{"empty", evidence.Evidence{WiFi: []evidence.AccessPoint{{BSSID: "a", AgeMS: 2 * staleMS}}}},
		{"mock", evidence.Evidence{Location: &evidence.Location{Lat: 1, Mock: true}}},
	} {
		if got, absence := (Signal{}).Extract(&tc.e); got != nil || absence.Cause != tc.cause {
			t.Errorf("got %v and %+v, want the cause %q", got, absence, tc.cause)
		}
	}
}

func TestAddressesOrderAndOffsetDoNotMatter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rng := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 4))
		var plain, disguised []*evidence.Evidence
		for range 6 {
			e := at(rng, fmt.Sprint("place", rng.IntN(2), "-"), 2+rng.IntN(60))
			other, offset := &evidence.Evidence{}, float32(rng.IntN(10))
			for _, i := range rng.Perm(len(e.WiFi)) {
				other.WiFi = append(other.WiFi, evidence.AccessPoint{BSSID: "keyed " + e.WiFi[i].BSSID, RSSI: e.WiFi[i].RSSI + offset})
			}
			plain, disguised = append(plain, e), append(disguised, other)
		}
		if a, b := score(t, plain[0], plain[1:]...), score(t, disguised[0], disguised[1:]...); math.Abs(a-b) > 1e-9 {
			t.Fatalf("%v became %v", a, b)
		}
	})
}

func TestSparseUpdateMatchesTheDenseOne(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 5))
	a := untrained()
	defer a.release()
	weights := make([]float64, 12)
	for n := range 30 {
		e := at(rng, "home", len(weights))
		input := make([]float64, len(weights))
		for i, point := range e.WiFi {
			input[i] = math.Exp2(float64(point.RSSI) / doublingDB)
		}
		floats.Scale(1/floats.Norm(input, 2), input)
		if _, got, _ := a.encode(scanOf(e).wifi); n > 0 && math.Abs(got-floats.Dot(input, weights)/floats.Norm(weights, 2)) > 1e-9 {
			t.Fatalf("after %d scans the activation is %v", n, got)
		}
		a.train(scanOf(e).wifi)
		rate := max(slowestRate, 1/float64(n+1))
		floats.Scale(1-rate, weights)
		floats.AddScaled(weights, rate, input)
	}
}

func FuzzStoredScan(f *testing.F) {
	good := samples(at(rand.New(rand.NewPCG(1, 6)), "home", 5))
	f.Add(good[0].Data)
	f.Add(good[0].Data[:20])
	f.Fuzz(func(t *testing.T, data []byte) {
		match, err := Signal{}.Compare(good[0], []signal.Sample{{Kind: kind, Data: data}}, nil)
		if err == nil && (floats.HasNaN(match.Features) || Signal{}.Explain(match, 0) == "") {
			t.Errorf("features are %v", match.Features)
		}
	})
}

func BenchmarkFullProfile(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 7))
	var own []signal.Sample
	for i := range (Signal{}).Traits().Keep + 1 {
		e := at(rng, fmt.Sprint("place", i%3, "-"), 40)
		e.Location = &evidence.Location{Lat: float64(i % 3), AccuracyM: 20}
		own = append(own, samples(e)...)
	}
	for b.Loop() {
		if _, err := (Signal{}).Compare(own[0], own[1:], nil); err != nil {
			b.Fatal(err)
		}
	}
}
