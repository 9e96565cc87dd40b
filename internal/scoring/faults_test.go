package scoring

import (
	"math"
	"slices"
	"testing"

	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/signal"
)

// broken is gesture with one of its steps at fault.
type broken struct {
	gesture
	step string
}

func (b broken) at(step string) {
	if b.step == step {
		panic(step)
	}
}

func (b broken) Fingerprint(e *evidence.Evidence) [][]byte {
	b.at("fingerprint")
	return b.gesture.Fingerprint(e)
}

func (b broken) Compare(probe signal.Sample, own []signal.Sample, cohort signal.Cohort) (signal.Match, error) {
	b.at("compare")
	match, err := b.gesture.Compare(probe, own, cohort)
	switch b.step {
	case "not a number":
		match.Features[0] = math.NaN()
	case "no such scale":
		match.Scale = "other"
	}
	return match, err
}

func (b broken) Explain(signal.Match, float64) string { b.at("explain"); return "Compared." }

func (b broken) Replays(_, _ []byte) bool { b.at("replays"); return false }

func TestAFaultAtAnyStepIsNeverAnApproval(t *testing.T) {
	for _, step := range []string{"fingerprint", "compare", "not a number", "no such scale", "explain", "replays"} {
		t.Run(step, func(t *testing.T) {
			s := newStory(t).enrol(5, "phone", home)
			s.expect(s.peek(s.login("phone", owner, home)), fusion.Approve)
			s.engine.scorers[0].signal, s.engine.scorers[0].continuous = broken{step: step}, true

			l := s.login("phone", owner, home)
			w := s.engine.Watch(&s.profile, l.Evidence, new(Memory))
			if !slices.Equal(w.Faults, []string{"gesture"}) || w.Score != nil {
				t.Errorf("a session's window gave %+v", w)
			}
			if faults := s.engine.Assess(&s.profile, l, fusion.DefaultPolicy()).Faults; !slices.Equal(faults, []string{"gesture"}) {
				t.Errorf("the faults are %v", faults)
			}
			s.expect(s.play(l), fusion.StepUp, fusion.GateSignalFault)
			if s.profile.Learnt(l.ID) {
				t.Error("the login was learnt")
			}
		})
	}
}

func TestAFaultIsAGateWithoutAProfileToo(t *testing.T) {
	s := newStory(t)
	s.expect(s.play(s.login("phone", panics, home)), fusion.StepUp, fusion.GateSignalFault)
}
