package travel

import (
	"math"
	"testing"
	"time"

	"github.com/tacit/tacit/internal/evidence"
)

var london, newYork = Fix{51.5074, -0.1278, 20}, Fix{40.7128, -74.006, 20}

func TestMetres(t *testing.T) {
	if km := london.Metres(newYork) / 1000; math.Abs(km-5570) > 5 {
		t.Errorf("London to New York is %.0f km", km)
	}
	if km := (Fix{0, 179.9, 1}).Metres(Fix{0, -179.9, 1}) / 1000; math.Abs(km-22.2) > 0.1 {
		t.Errorf("across the date line is %.1f km", km)
	}
}

func TestJudge(t *testing.T) {
	start := time.Unix(1e9, 0)
	last := Sighting{london, start}
	for _, tc := range []struct {
		name      string
		now       Sighting
		low, high float64
	}{
		{"jitter at once", Sighting{Fix{51.5076, -0.1279, 20}, start}, 0, 0},
		{"a flight", Sighting{newYork, start.Add(7 * time.Hour)}, 0, 0},
		{"too fast", Sighting{newYork, start.Add(10 * time.Minute)}, floor, -3},
		{"a clock that ran back", Sighting{newYork, start.Add(-time.Minute)}, floor, -3},
	} {
		if got := *Judge(last, tc.now).Score; got < tc.low || got > tc.high {
			t.Errorf("%s scores %v", tc.name, got)
		}
	}
	mock := FixOf(&evidence.Evidence{Location: &evidence.Location{Lat: 51.5, Mock: true}})
	for _, pair := range [][2]Sighting{{last, {mock, start}}, {last, {Fix: newYork}}, {{}, last}} {
		if got := Judge(pair[0], pair[1]); got.Score != nil {
			t.Errorf("%v scores %v, want an abstention", pair, *got.Score)
		}
	}
}
