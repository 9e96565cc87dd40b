package published

import (
	"math"
	"reflect"
	"sync"
	"testing"

	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/capture"
	"github.com/tacit/tacit/internal/evidence"
)

func TestAverageIsOverWhatAllTracesHave(t *testing.T) {
	got := average([]trace{{{1, 2, 9}, {5, 5, 5}}, {{3, 6}}})
	if want := (trace{{2, 4}}); !reflect.DeepEqual(got, want) {
		t.Errorf("%v, want %v", got, want)
	}
}

func TestPreprocessScalesAndStartsFourSamplesBeforeThePeak(t *testing.T) {
	level, early, late := make([]float64, 8), []float64{2, 6, 6, 6, 6, 6, 4, 2}, []float64{1, 1, 1, 1, 1, 1, 3, 5}
	got := preprocess(trace{level, early, level, level, late, level})
	if want := []float64{1, 1, 1, 1, 0.5, 0}; !reflect.DeepEqual(got[1], want) {
		t.Errorf("cut by the gyroscope: %v, want %v", got[1], want)
	}
	got = preprocess(trace{early, late, level})
	if want := []float64{0, 0, 0, 0, 0.5, 1}; !reflect.DeepEqual(got[1], want) {
		t.Errorf("cut by the accelerometer: %v, want %v", got[1], want)
	}
}

func TestCumulativeDistance(t *testing.T) {
	// The cheapest path pairs 0-0, 1-0 or 1-2, 2-2, 2-2 and 3-5.
	if got := cumulativeDistance([]float64{0, 1, 2, 3}, []float64{0, 2, 2, 5}); got != 3 {
		t.Errorf("%v, want 3", got)
	}
}

// login simulates a capture: a swing of so many cycles, near one access point.
func login(r Recipe, cycles float64, bssid string, rssi float32) Recording {
	s := evidence.Stream{Source: evidence.Phone, Sensor: evidence.Accelerometer}
	for i := range 100 {
		v := float32(math.Sin(2 * math.Pi * cycles * float64(i) / 100))
		s.T, s.X, s.Y, s.Z = append(s.T, float64(20*i)), append(s.X, v), append(s.Y, v*v), append(s.Z, 9.8-v)
	}
	return r.Extract(&capture.Capture{Evidence: &evidence.Evidence{
		Motion: []evidence.Stream{s},
		WiFi:   []evidence.AccessPoint{{BSSID: bssid, RSSI: rssi}},
	}})
}

func enrol(t *testing.T, r Recipe, captures int) Profile {
	var recordings []Recording
	for i := range captures {
		recordings = append(recordings, login(r, 1+0.05*float64(i), "home", float32(-46-i)))
	}
	p, err := r.Enrol(recordings)
	if err != nil {
		t.Error(err)
	}
	return p
}

func TestTheScoreIsBehaviourTimesUnfamiliarity(t *testing.T) {
	r, _ := New("")
	p := enrol(t, r, registeredCaptures)
	owner, thief := r.Judge(login(r, 1.05, "home", -50), p), r.Judge(login(r, 3, "away", -50), p)
	if owner.Outcome != fusion.Approve || thief.Outcome != fusion.Deny {
		t.Errorf("the owner gets %s, and the thief %s", owner.Outcome, thief.Outcome)
	}
	behaviour, environment := *thief.Signals[0].Score, *thief.Signals[1].Score
	if math.Abs(thief.Score-behaviour*(1-environment)) > 1e-9 || behaviour >= *owner.Signals[0].Score {
		t.Errorf("the thief scores %v from %v and %v", thief.Score, behaviour, environment)
	}
	if home := *owner.Signals[1].Score; home < 0.999 || environment > 0.95 {
		t.Errorf("the autoencoder gives %v at home and %v away", home, environment)
	}
	if d := r.Judge(Recording{}, p); d.Outcome != fusion.StepUp || len(d.Signals) > 0 {
		t.Errorf("no evidence gives %+v", d)
	}
}

func TestTrainingIsRepeatableFromAnyGoroutine(t *testing.T) {
	r, _ := New(environmentName)
	var profiles [3]Profile
	var wg sync.WaitGroup
	for i := range profiles {
		wg.Go(func() { profiles[i] = enrol(t, r, 1) })
	}
	wg.Wait()
	if profiles[0].behaviour != nil || !reflect.DeepEqual(profiles[0], profiles[1]) || !reflect.DeepEqual(profiles[0], profiles[2]) {
		t.Errorf("the profiles differ, or hold behaviour: %+v", profiles)
	}
}

func TestNewRefusesASignalThatThePaperLacks(t *testing.T) {
	if _, err := New("gait"); err == nil {
		t.Error("no error")
	}
}
