// Package place asks whether a login comes from one of the user's usual places,
// going by Wi-Fi, position and the Bluetooth devices that stay around. Addresses
// are only ever tested for equality, so keyed hashes score as the originals do.
package place

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/signal"
)

// Signal is the place signal.
type Signal struct{}

// kind names both the samples and their one calibration.
const kind = "surroundings"

// The features. Each is zero when its sensor is missing on either side.
const (
	featureScan      = iota // the root of the autoencoder's likeness, less that of evenLikeness
	featureNetwork          // 1 or -1: whether a lone access point is a known one
	featureNear             // see proximity
	featureFar              // see proximity
	featureCompanion        // 1 if a persistent Bluetooth address is present
	features
)

const (
	// evenLikeness is the likeness that owners and people elsewhere in the same
	// building reach about equally often, in a shopping centre and a library.
	evenLikeness = 0.25
	// sureLikeness is more than any of 15,000 scans from a library's other floor reached.
	sureLikeness = 0.85
	// persistentScans is how many scans an address must be in to count. Most
	// Bluetooth addresses change every quarter of an hour.
	persistentScans = 3
)

// Traits implements signal.Signal. The caps assume that one owner's login in
// thirty is from somewhere new, and that nearly half of thieves are in one of the
// owner's places. Until nine scans have shown how many places the owner has, a
// new one costs less than a known device earns. Other customers live far away and
// would make any faint overlap look decisive, so the signal is not trained on them.
func (Signal) Traits() signal.Traits {
	return signal.Traits{
		Name: "place", Ready: 9, Keep: 30,
		Floor: -3.4, Ceiling: 0.8, LearningFloor: -0.4, Untrained: true,
		Priors: map[string]signal.Calibration{kind: {Weights: []float64{
			featureScan: 13, featureNetwork: 3, featureNear: 2, featureFar: -5, featureCompanion: 0.3,
		}}},
	}
}

// Extract implements signal.Signal.
func (Signal) Extract(e *evidence.Evidence) ([]signal.Sample, signal.Absence) {
	s := scanOf(e)
	switch {
	case len(s.wifi)+len(s.bluetooth) > 0 || s.fix.Known():
		return []signal.Sample{{Kind: kind, Data: s.encode()}}, signal.Absence{}
	case e.Location != nil:
		return nil, signal.Absence{Cause: "mock", Reason: "The position is a mock one, and no radio was heard."}
	case e.WiFi != nil || e.Bluetooth != nil:
		return nil, signal.Absence{Cause: "empty", Reason: "The scans heard nothing recent, and there is no position."}
	default:
		return nil, signal.Absence{Cause: "missing", Reason: "There is no Wi-Fi scan, Bluetooth scan or position."}
	}
}

// Cohort implements signal.Signal. A model never holds anyone's places.
func (Signal) Cohort([][]signal.Sample) (signal.Cohort, error) {
	return nil, errors.New("the place signal takes no cohort")
}

// detail is what Explain needs besides the features.
type detail struct {
	places   int // how many the Wi-Fi scan was compared with
	likeness float64
	position proximity
}

// Compare implements signal.Signal.
func (Signal) Compare(probe signal.Sample, own []signal.Sample, _ signal.Cohort) (signal.Match, error) {
	scans, err := decodeAll(append(slices.Clip(own), probe))
	if err != nil {
		return signal.Match{}, err
	}
	now, known := scans[len(own)], scans[:len(own)]
	f := make([]float64, features)
	d := detail{position: proximityTo(now.fix, known)}
	f[featureNear], f[featureFar] = d.position.near, d.position.far

	// iOS names only the network that it has joined, which need not be the loudest.
	lone := func(s scan) bool { return s.wifi.len() == 1 }
	switch {
	case len(now.wifi) == 0 || !slices.ContainsFunc(known, func(s scan) bool { return len(s.wifi) > 0 }):
	case lone(now) && slices.ContainsFunc(known, func(s scan) bool { return s.wifi.has(now.wifi.id(0)) }):
		f[featureNetwork] = 1
	case lone(now) && slices.ContainsFunc(known, lone):
		f[featureNetwork] = -1
	default:
		d.places, d.likeness = recognise(now.wifi, known)
		f[featureScan] = math.Sqrt(d.likeness) - math.Sqrt(evenLikeness)
	}
	if hasCompanion(now.bluetooth, known) {
		f[featureCompanion] = 1
	}
	doubtful := d.places > 0 && d.likeness < sureLikeness || f[featureNetwork] < 0 || f[featureFar] > 0
	return signal.Match{Kind: kind, Scale: kind, Features: f, Doubtful: doubtful, Detail: d}, nil
}

func decodeAll(samples []signal.Sample) (scans []scan, err error) {
	scans = make([]scan, len(samples))
	for i, sample := range samples {
		if scans[i], err = decode(sample.Data); err != nil {
			return nil, err
		}
	}
	return scans, nil
}

// recognise trains the autoencoder on the known scans and shows it a new one.
func recognise(wifi radios, known []scan) (places int, likeness float64) {
	a := untrained()
	defer a.release()
	for _, s := range known {
		if len(s.wifi) > 0 {
			a.train(s.wifi)
		}
	}
	return len(a.units), a.likeness(wifi)
}

func hasCompanion(bluetooth radios, known []scan) bool {
	for i := range bluetooth.len() {
		scans := 0
		for _, s := range known {
			if s.bluetooth.has(bluetooth.id(i)) {
				if scans++; scans == persistentScans {
					return true
				}
			}
		}
	}
	return false
}

// Groups implements signal.Grouper: scans are grouped by hidden unit, and those
// without Wi-Fi by position.
func (Signal) Groups(own []signal.Sample) []int {
	groups := make([]int, len(own))
	scans, err := decodeAll(own)
	if err != nil {
		return groups
	}
	a := untrained()
	defer a.release()
	for i, s := range scans {
		switch {
		case len(s.wifi) > 0:
			groups[i] = 1 + a.train(s.wifi)
		case s.fix.Known():
			groups[i] = -1 - i
			near := func(earlier scan) bool { return earlier.fix.Known() && s.fix.Metres(earlier.fix) < nearM }
			if j := slices.IndexFunc(scans[:i], near); j >= 0 {
				groups[i] = groups[j]
			}
		}
	}
	return groups
}

// Explain implements signal.Signal.
func (Signal) Explain(match signal.Match, score float64) string {
	d, _ := match.Detail.(detail)
	var facts []string
	switch network := match.Features[featureNetwork]; {
	case d.places > 0:
		facts = append(facts, fmt.Sprintf("the Wi-Fi is %.0f%% like the closest known place (of %d)", 100*d.likeness, d.places))
	case network > 0:
		facts = append(facts, "the Wi-Fi access point is a known one")
	case network < 0:
		facts = append(facts, "the Wi-Fi access point is new")
	}
	switch metres := d.position.metres; {
	case !d.position.compared:
	case metres < 2000:
		facts = append(facts, fmt.Sprintf("the position is %.0f m from a known one", metres))
	default:
		facts = append(facts, fmt.Sprintf("the position is %.0f km from a known one", metres/1000))
	}
	if match.Features[featureCompanion] > 0 {
		facts = append(facts, "a familiar Bluetooth device is nearby")
	}
	switch {
	case len(facts) == 0:
		return "Nothing in these surroundings can be compared with earlier logins."
	case score > 0:
		return "This looks like a usual place: " + strings.Join(facts, "; ") + "."
	default:
		return "This does not look like a usual place: " + strings.Join(facts, "; ") + "."
	}
}
