package scoring

import (
	"bytes"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/evidence"
	_ "github.com/tacit/tacit/internal/testbed/seeded"
)

func TestOnlyEarnedApprovalsTeach(t *testing.T) {
	s := newStory(t).enrol(9, "phone", home)
	s.play(s.login("phone", thief, home))
	s.profile.Record(s.engine.Assess(&s.profile, s.login("phone", owner, home), fusion.DefaultPolicy()), false)
	if got := len(s.profile.lessons); got != 9 {
		t.Errorf("there are %d lessons", got)
	}
}

func TestFraudOnTheOnlyLogin(t *testing.T) {
	s := newStory(t)
	first := s.login("thief", thief, cafe)
	s.play(first)
	for range 2 {
		if got := s.engine.Disown(&s.profile, first); got != "thief" || len(s.profile.lessons) != 0 {
			t.Fatalf("revoked %q, leaving %d lessons", got, len(s.profile.lessons))
		}
	}
	s.expect(s.peek(s.login("thief", thief, cafe)), fusion.StepUp, fusion.GateRevokedDevice)
	s.expect(s.peek(s.login("next thief", thief, cafe)), fusion.StepUp, fusion.GateUnknownDevice)
}

func TestARevokedDevicesSamplesAreSetAside(t *testing.T) {
	s := newStory(t).enrol(9, "phone", home)
	first := s.login("tablet", owner, cafe)
	decided := s.play(first)
	s.engine.Confirm(&s.profile, first, decided, true)
	s.enrol(2, "tablet", cafe)
	before, probe := s.stored(), s.login("phone", owner, cafe)

	s.engine.Disown(&s.profile, first)
	if got := scoreOf(s.peek(probe), "place"); !(got < 0) || s.engine.Describe(&s.profile).Devices[1].State != fusion.Revoked {
		t.Errorf("the revoked device's place scores %v", got)
	}
	s.engine.Confirm(&s.profile, first, decided, true)
	if !bytes.Equal(before, s.stored()) {
		t.Error("correcting the verdict did not restore the profile")
	}
}

func TestFraudOnALaterLoginKeepsTheDevice(t *testing.T) {
	s := newStory(t).enrol(3, "phone", home)
	l := s.login("phone", owner, home)
	s.play(l)
	if got := s.engine.Disown(&s.profile, l); got != "" || s.profile.Revoked("phone") || s.profile.learnt(keyOf(l.ID)) {
		t.Errorf("revoked %q", got)
	}
	s.expect(s.peek(s.replay(l)), fusion.StepUp, fusion.GateReplay)
}

func TestOnlyALaterConfirmationLiftsARevocation(t *testing.T) {
	s := newStory(t)
	earlier := s.login("phone", owner, home)
	decided := s.play(earlier)
	if !s.profile.Revoke("phone") || s.profile.Revoke("unheard of") {
		t.Fatal("Revoke does not report which devices it knows")
	}
	s.engine.Confirm(&s.profile, earlier, decided, true)
	later := s.login("phone", owner, home)
	decided = s.play(later)
	s.expect(decided, fusion.StepUp, fusion.GateRevokedDevice)
	s.engine.Confirm(&s.profile, later, decided, true)
	s.expect(s.peek(s.login("phone", owner, home)), fusion.Approve)
	if s.engine.Disown(&s.profile, later); !s.profile.Revoked("phone") {
		t.Error("the device stayed readmitted after its readmission was judged a fraud")
	}
}

func TestTheOrderOfVerdictsDoesNotMatter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		prompt, late := newStory(t), newStory(t)
		var logins []Login
		for range rapid.IntRange(1, 8).Draw(t, "logins") {
			l := prompt.login(rapid.SampledFrom([]string{"phone", "tablet"}).Draw(t, "device"), owner, rapid.SampledFrom([]float64{home, office}).Draw(t, "place"))
			prompt.profile.Enrol(prompt.engine.Observe(l))
			logins = append(logins, l)
		}
		decided := map[string]fusion.Decision{}
		for _, l := range logins {
			decided[l.ID] = late.play(l)
		}
		for _, l := range rapid.SliceOfN(rapid.SampledFrom(logins), 0, 3).Draw(t, "disowned") {
			late.engine.Disown(&late.profile, l)
		}
		for _, l := range rapid.Permutation(append(logins, logins...)).Draw(t, "confirmed") {
			late.engine.Confirm(&late.profile, l, decided[l.ID], true)
		}
		probe := prompt.login("phone", owner, office)
		if want, got := prompt.peek(probe), late.peek(probe); !reflect.DeepEqual(want, got) {
			t.Fatalf("got %+v, want %+v", got, want)
		}
	})
}

func TestAHabitDoesNotEvictTheRest(t *testing.T) {
	s := newStory(t).enrol(3, "tablet", office).enrol(100, "phone", home)
	s.expect(s.peek(s.login("phone", owner, office)), fusion.Approve)
	if d := s.peek(s.login("tablet", owner, office)); !(scoreOf(d, "gesture") > 1) || d.Profile != fusion.Ready {
		t.Errorf("the tablet is %s and its gesture scores %v", d.Profile, scoreOf(d, "gesture"))
	}
}

func TestOneOffsDoNotEvictAHabit(t *testing.T) {
	s := newStory(t)
	for i := range 40 {
		s.enrol(1, "phone", home).enrol(1, "phone", float64(i+1)/50)
	}
	atHome := 0
	for _, l := range s.profile.lessons {
		if (history{&l}).held("place") == 1 && l.fix.Lat == 50 {
			atHome++
		}
	}
	if atHome < 5 {
		t.Errorf("%d scans of home are left", atHome)
	}
}

func TestAProfileIsBounded(t *testing.T) {
	s := newStory(t)
	for i := range 600 {
		l := s.login(fmt.Sprintf("%0200d", s.rng.IntN(14)), owner, float64(s.rng.IntN(5)))
		l.Evidence.Device.Model = strings.Repeat("𝔐", 100)
		l.Evidence.Motion[0].Y[0] = float32(s.rng.IntN(6))
		switch d := s.play(l); i % 3 {
		case 0, 1:
			s.engine.Confirm(&s.profile, l, d, true)
		default:
			s.engine.Disown(&s.profile, l)
		}
		if size := len(s.stored()); size > 32_000 {
			t.Fatalf("after %d logins the profile takes %d bytes", i+1, size)
		}
	}
}

func TestAFullProfileOfPickupsAndPlacesIsBounded(t *testing.T) {
	const sealing = 29 // bytes of format, nonce and tag
	s, largest := afterLogins(t, 16), 0
	for i := range 150 {
		l := s.lifted()
		l.Evidence.WiFi, l.Evidence.Bluetooth = nil, nil
		for n := range 60 {
			address, level := fmt.Sprint(i%5, "/", n), float32(-30-n)
			l.Evidence.WiFi = append(l.Evidence.WiFi, evidence.AccessPoint{BSSID: address, RSSI: level})
			l.Evidence.Bluetooth = append(l.Evidence.Bluetooth, evidence.Beacon{Address: address, RSSI: level})
		}
		if i%4 == 0 {
			s.engine.Disown(&s.profile, l)
		} else {
			s.profile.Enrol(s.engine.Observe(l))
		}
		largest = max(largest, len(s.stored())+sealing)
	}
	h := s.profile.history()
	t.Logf("the largest profile took %d bytes", largest)
	if largest > 32_000 || h.held("pickup") != 16 || h.held("place") != 30 || len(h) != maxLessons {
		t.Errorf("%d bytes for %d pickups, %d places and %d logins", largest, h.held("pickup"), h.held("place"), len(h))
	}
}

func FuzzStoredProfile(f *testing.F) {
	s := newStory(f).enrol(1, "phone", home)
	s.play(s.login("other", thief, cafe))
	f.Add(s.stored())
	f.Add(s.stored()[:200])
	probe := s.login("phone", owner, home)
	f.Fuzz(func(t *testing.T, data []byte) {
		read := story{t: t, engine: s.engine}
		if read.profile.UnmarshalBinary(data) != nil {
			return
		}
		read.engine.Describe(&read.profile)
		once := read.stored()
		if err := read.profile.UnmarshalBinary(once); err != nil || !bytes.Equal(once, read.stored()) {
			t.Errorf("the profile does not survive a second trip: %v", err)
		}
		read.peek(probe)
	})
}

func TestDamagedProfilesAreRefused(t *testing.T) {
	data := newStory(t).enrol(1, "phone", home).stored()
	for n := 1; n < len(data); n++ {
		if new(Profile).UnmarshalBinary(data[:n]) == nil {
			t.Fatalf("the first %d of %d bytes were accepted", n, len(data))
		}
	}
	if data[0]++; new(Profile).UnmarshalBinary(data) == nil {
		t.Error("a later format was accepted")
	}
}
