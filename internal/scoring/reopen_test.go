package scoring

import (
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"github.com/tacit/tacit/fusion"
)

func TestUnsureLeavesALoginAsItsDecisionDid(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s, devices := newStory(t).enrol(4, "phone", home), rapid.SampledFrom([]string{"phone", "tablet", ""})
		if rapid.Bool().Draw(t, "revoked") {
			s.profile.Revoke("phone")
		}
		l := s.login(devices.Draw(t, "device"), rapid.SampledFrom([]int{owner, thief}).Draw(t, "mover"), home)
		decided, probe := s.play(l), s.login(devices.Draw(t, "next device"), owner, home)
		want := s.peek(probe)
		for _, verdict := range rapid.SliceOfN(rapid.SampledFrom([]string{"genuine", "fraud", "unsure"}), 1, 4).Draw(t, "verdicts") {
			switch verdict {
			case "genuine":
				s.engine.Confirm(&s.profile, l, decided, true)
			case "fraud":
				s.engine.Disown(&s.profile, l)
			default:
				s.engine.Reopen(&s.profile, l, decided, true)
			}
		}
		if s.engine.Reopen(&s.profile, l, decided, true); !reflect.DeepEqual(s.peek(probe), want) {
			t.Fatalf("got %+v, want %+v", s.peek(probe), want)
		}
		s.engine.Confirm(&s.profile, l, decided, true)
		if s.profile.Revoked(l.Evidence.Device.ID) {
			t.Fatal("a later confirmation did not readmit the device")
		}
	})
}

func TestUnsureHandsADeviceBackToTheLoginThatTaughtIt(t *testing.T) {
	s := newStory(t).enrol(4, "phone", home)
	first, second := s.login("tablet", owner, home), s.login("tablet", owner, home)
	decided := s.play(first)
	s.engine.Confirm(&s.profile, second, s.play(second), true)
	s.engine.Disown(&s.profile, first)
	s.engine.Reopen(&s.profile, first, decided, true)
	s.expect(s.peek(s.login("tablet", owner, home)), fusion.Approve)
	if got := s.engine.Disown(&s.profile, second); got != "tablet" {
		t.Errorf("fraud on the only login that vouched for the tablet revoked %q", got)
	}
}
