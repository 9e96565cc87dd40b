package scoring

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"pgregory.net/rapid"

	"github.com/tacit/tacit/environment/device"
	"github.com/tacit/tacit/environment/place"
	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/model"
	"github.com/tacit/tacit/internal/signal"
)

// gesture is a behavioural signal with known answers and the largest samples and
// fingerprints. The first x reading is the mover, y the placement, and z the fine detail.
type gesture struct{}

// The movers.
const (
	still = iota
	owner
	thief
	panics
	fails
	overflows
)

func (gesture) Traits() signal.Traits {
	return signal.Traits{
		Name: "gesture", PerDevice: true, Ready: 3, Keep: 16, Floor: -4, Ceiling: 4,
		Priors: map[string]signal.Calibration{"plain": {Bias: 2, Weights: []float64{-7}}},
	}
}

func (gesture) Extract(e *evidence.Evidence) ([]signal.Sample, signal.Absence) {
	switch {
	case len(e.Motion) == 0:
		return nil, signal.Absence{Cause: "missing", Reason: "No motion."}
	case e.Motion[0].X[0] == still:
		return nil, signal.Absence{Cause: "still", Reason: "Still."}
	case e.Motion[0].X[0] == panics:
		panic("broken")
	}
	s := e.Motion[0]
	return []signal.Sample{{Kind: fmt.Sprint("placement ", s.Y[0]), Data: bytes.Repeat([]byte{byte(s.X[0])}, 900)}}, signal.Absence{}
}

func (gesture) Cohort([][]signal.Sample) (signal.Cohort, error) { return nil, nil }

func (gesture) Compare(probe signal.Sample, own []signal.Sample, _ signal.Cohort) (signal.Match, error) {
	distance := 1.0
	for _, sample := range own {
		if sample.Data[0] == probe.Data[0] {
			distance = 0
		}
	}
	switch probe.Data[0] {
	case fails:
		return signal.Match{}, errors.New("broken")
	case overflows:
		distance = math.Inf(-1)
	}
	return signal.Match{Scale: "plain", Features: []float64{distance}}, nil
}

// Neighbours makes a border between the first placement and the last.
func (gesture) Neighbours(probe, stored signal.Sample) bool {
	return probe.Kind == "placement 9" && stored.Kind == "placement 0"
}

func (gesture) Explain(signal.Match, float64) string { return "Compared." }

func (gesture) Fingerprint(e *evidence.Evidence) [][]byte {
	if len(e.Motion) == 0 || e.Motion[0].X[0] == still {
		return nil
	}
	return [][]byte{fmt.Appendf(nil, "%256v", e.Motion[0].Z[0])}
}

func (gesture) Replays(probe, stored []byte) bool { return bytes.Equal(probe, stored) }

// story plays one user's simulated logins, an hour apart.
type story struct {
	t       rapid.TB
	engine  *Engine
	profile Profile
	rng     *rand.Rand
	now     time.Time
	logins  int
}

func newStory(t rapid.TB) *story {
	engine, err := assemble([]listing{
		{signal: gesture{}, reads: device.Motion, conduct: true},
		{signal: place.Signal{}, reads: device.WiFi | device.Location},
	}, &model.Model{})
	if err != nil {
		t.Fatal(err)
	}
	return &story{t: t, engine: engine, rng: rand.New(rand.NewPCG(1, 1)), now: time.Unix(1.8e9, 0).UTC()}
}

// The places, which are also degrees of latitude north of 50.
const (
	home    = 0
	office  = 0.1
	cafe    = 0.2
	faraway = -60
)

func (s *story) login(deviceID string, mover int, where float64) Login {
	s.logins++
	s.now = s.now.Add(time.Hour)
	e := &evidence.Evidence{
		Device: &evidence.Device{ID: deviceID, Kind: evidence.Phone, Model: "One"},
		Motion: []evidence.Stream{{
			Source: evidence.Phone, Sensor: evidence.Accelerometer, T: evidence.Times{0},
			X: evidence.Values{float32(mover)}, Y: evidence.Values{0}, Z: evidence.Values{float32(s.logins)},
		}},
		Location: &evidence.Location{Lat: 50 + where, AccuracyM: 20},
	}
	for i := range 36 {
		e.WiFi = append(e.WiFi, evidence.AccessPoint{BSSID: fmt.Sprint(where, "/", i), RSSI: float32(-45 - i - s.rng.IntN(7))})
	}
	return Login{ID: fmt.Sprint("login ", s.logins), Time: s.now, Evidence: e}
}

// replay returns a new login with an earlier one's evidence.
func (s *story) replay(earlier Login) Login {
	l := s.login("", still, home)
	l.Evidence = earlier.Evidence
	return l
}

// peek decides a login without recording it.
func (s *story) peek(l Login) fusion.Decision {
	return s.engine.Assess(&s.profile, l, fusion.DefaultPolicy()).Decision
}

// play decides and records a login, then stores and reloads the profile.
func (s *story) play(l Login) fusion.Decision {
	a := s.engine.Assess(&s.profile, l, fusion.DefaultPolicy())
	s.profile.Record(a, true)
	if err := s.profile.UnmarshalBinary(s.stored()); err != nil {
		s.t.Fatal(err)
	}
	return a.Decision
}

func (s *story) stored() []byte {
	data, err := s.profile.MarshalBinary()
	if err != nil {
		s.t.Fatal(err)
	}
	return data
}

// enrol plays and confirms the owner's logins.
func (s *story) enrol(times int, deviceID string, where float64) *story {
	for range times {
		l := s.login(deviceID, owner, where)
		s.engine.Confirm(&s.profile, l, s.play(l), true)
	}
	return s
}

// expect checks a decision's outcome and exactly its gates.
func (s *story) expect(d fusion.Decision, outcome fusion.Outcome, gates ...string) {
	s.t.Helper()
	ok := d.Outcome == outcome && len(d.Gates) == len(gates)
	for _, gate := range gates {
		ok = ok && d.Gated(gate)
	}
	if !ok {
		s.t.Fatalf("got %s at %.2f with gates %v, want %s with %v", d.Outcome, d.Score, d.Gates, outcome, gates)
	}
}

// scoreOf returns a signal's score, or NaN if it abstained.
func scoreOf(d fusion.Decision, name string) float64 {
	for _, f := range d.Signals {
		if f.Name == name && f.Score != nil {
			return *f.Score
		}
	}
	return math.NaN()
}
