package api_test

import (
	"bytes"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/tacit/tacit/api/wire"
	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/simulate"
	"github.com/tacit/tacit/internal/testbed"
)

var ownersHabits = simulate.Habits{Typist: simulate.Pecker, Swiper: simulate.Dragger}

func named(findings []fusion.Finding, name string) fusion.Finding {
	return findings[slices.IndexFunc(findings, func(f fusion.Finding) bool { return f.Name == name })]
}

func TestBreathNeedsTheTenantAndTheCustomerAndIsNeverKept(t *testing.T) {
	off := testbed.New(t)
	breath := &evidence.Evidence{Breath: off.World.Breath(simulate.Athlete)}
	off.TryStart(JSON{"audio_consent": true}).Refused(422, "invalid")
	off.Start(JSON{"consent": true}).Post("evidence", breath).Refused(403, "no-consent")

	b := testbed.New(t, func(b *testbed.Bed) { b.Options.Config.Defaults.Breath = true })
	c := b.Customer(0)
	v := b.Start(JSON{"consent": true})
	v.Post("evidence", breath).Refused(403, "no-consent")
	v.Device("consent", JSON{"consent": true, "audio_consent": true, "audio_consent_wording": "Listen to me breathe"}).Is(200)
	v.Device("evidence", breath).Is(204)
	if c.Enrolled().AudioConsent != nil {
		t.Error("a device's word stood before the code was right")
	}
	v.Right().Verification(approved)
	if given := c.Enrolled().AudioConsent; given == nil || given.GivenBy != "customer" || given.Wording != "Listen to me breathe" || c.Samples("breath") != 1 {
		t.Errorf("%+v", c.Enrolled())
	}
	if export := b.Call(http.MethodGet, "/v1/users/"+c.Start.UserID+"/export", nil).Is(200); bytes.Contains(export.Body, []byte("UklGR")) {
		t.Error("the export holds a WAV file")
	}
	b.Start(nil).Post("evidence", `{"breath":{"wav":"AAAA"}}`).Is(422)
	b.Start(JSON{"audio_consent": false}).Post("evidence", breath).Refused(403, "no-consent")
	if c.Feedback(&wire.Verification{ID: v.ID}, wire.VerdictGenuine); c.Samples("breath") != 0 {
		t.Error("a breath outlasted the consent to it")
	}
}

func TestStrokesAddUpOverASession(t *testing.T) {
	b := testbed.New(t)
	s := &stroll{Bed: b, Customer: b.Customer(0)}
	for range 8 {
		s.login = s.Login(b.World.Touch(s.AtHome(), ownersHabits), approved)
	}
	s.Session = testbed.Decode[wire.Session](open(b, s.login.ID).Is(201))
	stroke := func(swiper simulate.Swiper) wire.Session {
		s.clock += 5000
		return s.send(b.World.Swipe(swiper, s.Phone, s.clock, 1))
	}
	if first := named(stroke(simulate.Dragger).Signals, "swipes"); first.Score != nil || !strings.Contains(first.Reason, "carried over") {
		t.Errorf("one stroke gave %+v", first)
	}
	for range 3 {
		stroke(simulate.Dragger)
	}
	learnt := s.Samples("swipes")
	if s.send(b.World.Swipe(simulate.Flicker, s.Phone, 0, 4)); learnt != 9 || s.Samples("swipes") != learnt {
		t.Errorf("the owner's strokes left %d samples, and a stranger's %d", learnt, s.Samples("swipes"))
	}
	for range 36 {
		stroke(simulate.Dragger)
	}
	if trust := s.is("active").Trust; trust <= fusion.SessionStart {
		t.Errorf("the owner's strokes left trust at %g", trust)
	}
	for range 60 {
		stroke(simulate.Flicker)
	}
	s.is("active") // untrained swipes are too weak to lock alone
	for range 4 {
		s.send(b.World.Touch(&evidence.Evidence{Device: s.Phone}, simulate.Habits{Typist: simulate.Thumber, Swiper: simulate.Flicker}))
	}
	s.is("locked")
}
