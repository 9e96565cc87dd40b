// Package simulate makes up customers, places, an SMS gateway and a bank, for the
// demo and for tests. Nothing here is a real recording, and nothing measured on it
// says how accurate Tacit is.
package simulate

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/tacit/tacit/internal/evidence"
)

// World is a seeded source of simulated people and places. It is not safe for concurrent use.
type World struct{ random *rand.Rand }

// NewWorld returns a world that is the same for the same seed.
func NewWorld(seed uint64) *World { return &World{rand.New(rand.NewPCG(seed, 0))} }

func (w *World) between(low, high float64) float64 { return low + (high-low)*w.random.Float64() }

func (w *World) around(value, share float64) float64 {
	return value * (1 + share*w.random.NormFloat64())
}

// Phone returns a newly installed phone.
func (w *World) Phone() *evidence.Device {
	return &evidence.Device{ID: fmt.Sprintf("simulated-%016x", w.random.Uint64()), Kind: evidence.Phone, Model: "Simulated phone"}
}

// Place is somewhere with its own access points.
type Place struct {
	lat, lon float64
	wifi     evidence.AccessPoints
}

// Place returns a place at a position.
func (w *World) Place(lat, lon float64) Place {
	p := Place{lat: lat, lon: lon}
	for i := range 12 {
		mac := w.random.Uint64()
		p.wifi = append(p.wifi, evidence.AccessPoint{
			BSSID: fmt.Sprintf("02:%02x:%02x:%02x:%02x:%02x", byte(mac), byte(mac>>8), byte(mac>>16), byte(mac>>24), byte(mac>>32)),
			RSSI:  float32(-48 - 3*i),
		})
	}
	return p
}

// Login returns what a phone records when a person picks it up from a table at a place.
func (w *World) Login(person Person, phone *evidence.Device, place Place) *evidence.Evidence {
	scan := slices.Clone(place.wifi)
	for i := range scan {
		scan[i].RSSI += float32(math.Round(2.5 * w.random.NormFloat64()))
	}
	const jitter = 1e-4 // degrees: about ten metres
	return &evidence.Evidence{
		Device:   phone,
		Capture:  &evidence.Capture{Platform: "simulated"},
		Motion:   w.pickup(person),
		WiFi:     scan,
		Location: &evidence.Location{Lat: place.lat + jitter*w.random.NormFloat64(), Lon: place.lon + jitter*w.random.NormFloat64(), AccuracyM: 25},
	}
}

// Replay returns a recording as an attacker would disguise it: later, a little
// stronger, and with a little noise.
func (w *World) Replay(recorded *evidence.Evidence) *evidence.Evidence {
	replay := *recorded
	replay.Motion = slices.Clone(recorded.Motion)
	for i := range replay.Motion {
		s := &replay.Motion[i]
		s.T = slices.Clone(s.T)
		for j := range s.T {
			s.T[j] += 340
		}
		for _, axis := range []*evidence.Values{&s.X, &s.Y, &s.Z} {
			*axis = slices.Clone(*axis)
			for j, v := range *axis {
				(*axis)[j] = 1.03*v + float32(0.005*w.random.NormFloat64())
			}
		}
	}
	return &replay
}
