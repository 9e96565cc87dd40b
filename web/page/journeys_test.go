package page_test

import (
	"strings"
	"testing"

	"github.com/tacit/tacit/api/wire"
	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/testbed"
)

const approved, stepUp = wire.StatusApproved, wire.StatusStepUp

func (s *site) user() wire.User {
	s.T.Helper()
	return testbed.Decode[wire.User](s.Call("GET", "/v1/users/u1", nil).Is(200))
}

func (s *site) pickups() int {
	s.T.Helper()
	for _, signal := range s.user().Signals {
		if signal.Name == "pickup" {
			return signal.Samples
		}
	}
	return 0
}

func TestFromTheLinkToAnApprovalAndBackToTheBank(t *testing.T) {
	c := newSite(t).phone(bothSensors...)
	c.open(JSON{"send": "on_ready", "transaction": payment, "return_url": c.bank})
	terms := c.Text("#terms li")
	c.Press("#begin")
	c.See(`div[data-step="rest"]`)
	if len(c.v.Texts()) != 0 {
		t.Error("the SMS went before the phone was put down")
	}
	c.pickUp("buzz")
	c.finish(approved)
	c.Until(`location.href === "` + c.bank + "&verification_id=" + c.v.ID + `"`)
	if c.Holds("document.referrer") {
		t.Error("the bank was given a referrer")
	}

	e := c.uploaded()
	if e.Mode() != evidence.Prompted || len(e.Capture.Cues) != 1 || len(e.Motion) != 2 || e.Location.Lat != 51.5 || len(e.Keys) != 6 || c.pickups() != 1 {
		t.Errorf("%+v, %d streams, %+v, %d keys, %d pickups learnt", e.Capture, len(e.Motion), e.Location, len(e.Keys), c.pickups())
	}
	if consent := c.user().Consent; consent.GivenBy != "customer" || !strings.Contains(consent.Wording, terms) || !strings.HasSuffix(consent.Wording, "[Agree and continue]") {
		t.Errorf("%+v", consent)
	}
	if strings.Contains(c.Log(), c.v.DeviceToken) {
		t.Error("the token is in the log")
	}
}
