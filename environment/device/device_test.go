package device

import (
	"slices"
	"testing"

	"github.com/tacit/tacit/internal/evidence"
)

func TestSupplyOf(t *testing.T) {
	got := SupplyOf(&evidence.Evidence{
		Motion:   []evidence.Stream{{Source: evidence.Watch, Sensor: evidence.Gyroscope, T: evidence.Times{0, 1}}},
		WiFi:     []evidence.AccessPoint{},
		Location: &evidence.Location{Mock: true},
	})
	if want := (Supply{Present: WatchGyroscope | WiFi, Filled: WatchGyroscope}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestHabits(t *testing.T) {
	scan, empty := Supply{WiFi, WiFi}, Supply{Present: WiFi}
	logins := func(with, without int) Habits {
		return append(slices.Repeat(Habits{scan}, with), make(Habits, without)...)
	}
	for _, tc := range []struct {
		name          string
		habits        Habits
		now           Supply
		gated, scored bool
	}{
		{"as usual", logins(10, 0), scan, false, false},
		{"left out", logins(10, 0), Supply{}, true, true},
		{"left out once before", logins(9, 1), Supply{}, true, true},
		{"left out twice before", logins(18, 2), Supply{}, false, true},
		{"too early to expect", logins(2, 0), Supply{}, false, true},
		{"an empty scan", logins(10, 0), empty, false, true},
		{"comes and goes", logins(3, 6), Supply{}, false, false},
		{"never supplied", logins(0, 10), Supply{}, false, false},
	} {
		score, _ := tc.habits.Shortfall(tc.now, WiFi|Location)
		if gates := tc.habits.Withheld(tc.now); (len(gates) == 1) != tc.gated || (score < 0) != tc.scored {
			t.Errorf("%s: score %v, gates %v", tc.name, score, gates)
		}
	}
}
