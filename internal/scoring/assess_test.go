package scoring

import (
	"bytes"
	"math"
	"testing"
	"time"

	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/model"
	"github.com/tacit/tacit/internal/signal"
)

func TestOutcomesWithAReadyProfile(t *testing.T) {
	s := newStory(t).enrol(9, "phone", home)
	before := s.stored()
	with := func(change func(*evidence.Evidence)) fusion.Decision {
		l := s.login("phone", owner, home)
		change(l.Evidence)
		return s.peek(l)
	}
	s.expect(s.peek(s.login("phone", owner, home)), fusion.Approve)
	s.expect(s.peek(s.login("phone", owner, cafe)), fusion.StepUp)
	s.expect(s.peek(s.login("phone", still, faraway)), fusion.StepUp)
	s.expect(s.peek(s.login("phone", thief, home)), fusion.StepUp)
	s.expect(s.peek(s.login("phone", thief, cafe)), fusion.Deny)
	s.expect(s.peek(s.login("phone", still, home)), fusion.StepUp)
	s.expect(s.peek(s.login("other", owner, home)), fusion.StepUp, fusion.GateUnknownDevice)
	s.expect(s.peek(Login{Time: s.now}), fusion.StepUp, fusion.GateMissingDevice)
	s.expect(with(func(e *evidence.Evidence) { e.Motion[0].Y[0] = 1 }), fusion.StepUp)
	s.expect(with(func(e *evidence.Evidence) { e.Motion[0].Y[0] = 9 }), fusion.Approve)
	s.expect(with(func(e *evidence.Evidence) { e.Motion = nil }), fusion.StepUp, fusion.GateWithheldSensor)
	s.expect(with(func(e *evidence.Evidence) { e.Location.Mock = true }), fusion.StepUp, fusion.GateWithheldSensor)
	if got := scoreOf(with(func(e *evidence.Evidence) { e.WiFi = e.WiFi[:0] }), "place"); got >= 0 {
		t.Errorf("a first empty scan at home scores %v", got)
	}
	for _, fault := range []int{panics, fails, overflows} {
		s.expect(s.peek(s.login("phone", fault, home)), fusion.StepUp, fusion.GateSignalFault)
	}
	if !bytes.Equal(before, s.stored()) {
		t.Error("assessing changed the profile")
	}
}

func TestCodeOnlyUsersCostNothing(t *testing.T) {
	s := newStory(t)
	for _, e := range []*evidence.Evidence{nil, {}, nil} {
		l := Login{ID: "a", Time: s.now, Evidence: e}
		d := s.play(l)
		s.expect(d, fusion.Approve)
		if s.engine.Confirm(&s.profile, l, d, true); d.Profile != fusion.None || !s.profile.Empty() {
			t.Fatalf("the profile is %s, empty: %v", d.Profile, s.profile.Empty())
		}
	}
	s.expect(s.play(Login{ID: "b", Time: s.now, Gates: []fusion.Gate{{Name: fusion.GateSIMSwap}}}), fusion.StepUp, fusion.GateSIMSwap)
	s.expect(s.play(Login{ID: "c", Time: s.now}), fusion.Approve)
}

func TestADeviceWithNoSensorsIsApproved(t *testing.T) {
	s := newStory(t)
	bare := func(id string) Login {
		l := s.login(id, still, home)
		l.Evidence = &evidence.Evidence{Device: l.Evidence.Device}
		return l
	}
	s.play(bare("browser"))
	s.expect(s.play(bare("thief")), fusion.StepUp, fusion.GateUnknownDevice)
	d := s.play(bare("browser"))
	if s.expect(d, fusion.Approve); d.Profile != fusion.Ready {
		t.Errorf("the profile is %s", d.Profile)
	}
}

func TestLearningStage(t *testing.T) {
	s := newStory(t)
	for i := range 10 {
		want := fusion.Learning
		switch i {
		case 0:
			want = fusion.None
		case 9:
			want = fusion.Ready
		}
		l := s.login("phone", still, []float64{home, home, home, home, home, office}[i%6])
		d := s.play(l)
		if s.expect(d, fusion.Approve); d.Profile != want || !math.IsNaN(scoreOf(d, "gesture")) {
			t.Fatalf("login %d: the profile is %s, and a habitual stillness scores %v", i, d.Profile, scoreOf(d, "gesture"))
		}
	}
}

func TestAnUnnamedDeviceIsScoredButGated(t *testing.T) {
	s := newStory(t).enrol(3, "", home)
	l := s.login("", owner, home)
	d := s.peek(l)
	if s.expect(d, fusion.StepUp, fusion.GateMissingDevice); !(scoreOf(d, "gesture") > 1) {
		t.Errorf("the gesture scores %v", scoreOf(d, "gesture"))
	}
	var err error
	if s.engine, err = s.engine.Only("gesture"); err != nil {
		t.Fatal(err)
	}
	alone := s.peek(l)
	if s.expect(alone, fusion.Approve); alone.Score != scoreOf(d, "gesture") {
		t.Errorf("alone, the gesture scores %v", alone.Score)
	}
}

func TestReplays(t *testing.T) {
	s := newStory(t).enrol(9, "phone", home)
	learnt, rejected := s.login("phone", owner, home), s.login("phone", owner, cafe)
	s.play(learnt)
	s.play(rejected)
	replayed := s.replay(rejected)
	d := s.play(replayed)
	s.expect(d, fusion.StepUp, fusion.GateReplay)
	if s.engine.Confirm(&s.profile, replayed, d, true); s.profile.learnt(keyOf(replayed.ID)) {
		t.Error("a replay was learnt")
	}
	for range 100 {
		s.play(s.login("phone", thief, cafe))
	}
	s.now = s.now.AddDate(1, 0, 0)
	s.expect(s.peek(s.replay(learnt)), fusion.StepUp, fusion.GateReplay)
}

func TestRetryingDoesNotPay(t *testing.T) {
	s := newStory(t).enrol(20, "phone", home)
	var last Login
	var decided fusion.Decision
	for range 3 {
		last = s.login("phone", thief, home)
		decided = s.play(last)
	}
	s.expect(s.peek(s.login("phone", owner, home)), fusion.StepUp, fusion.GateLowTrust)
	later := s.login("phone", owner, home)
	later.Time = later.Time.Add(7 * 24 * time.Hour)
	s.expect(s.peek(later), fusion.Approve)
	s.engine.Confirm(&s.profile, last, decided, false)
	s.expect(s.peek(s.login("phone", owner, home)), fusion.Approve)
}

func TestUnsuitableModelsAreRefused(t *testing.T) {
	calibrated := func(scale string, weights ...float64) model.Fit {
		return model.Fit{Calibrations: map[string]signal.Calibration{scale: {Weights: weights}}}
	}
	for _, signals := range []map[string]model.Fit{
		{"other": {}},
		{"gesture": calibrated("other", 1)},
		{"gesture": calibrated("plain", 1, 2)},
		{"gesture": calibrated("plain", math.NaN())},
	} {
		if _, err := assemble([]listing{{signal: gesture{}}}, &model.Model{Signals: signals}); err == nil {
			t.Errorf("%v was accepted", signals)
		}
	}
}
