package page_test

import (
	"bytes"
	"image/png"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	qr "github.com/piglig/go-qr"

	"github.com/tacit/tacit/api/wire"
	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/testbed"
	"github.com/tacit/tacit/internal/testbed/chromium"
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

func TestEnrolmentTakesThreePickupsForOneSMS(t *testing.T) {
	c := newSite(t).phone(bothSensors...)
	c.Prepare(`window.buzzes = 0; navigator.vibrate = () => buzzes++`)
	c.open(JSON{"send": "on_ready", "purpose": "enrol"})
	c.Press("#begin")
	c.pickUp("lift")
	c.pickUp("lift")
	if len(c.v.Texts()) != 0 || !c.Holds("buzzes === 2") {
		t.Error("the page, not the SMS, must cue the first two pickups")
	}
	c.pickUp("buzz")
	c.finish(approved)
	if cues := c.uploaded().Capture.Cues; len(cues) != 3 || len(c.v.Texts()) != 1 || c.pickups() != 3 {
		t.Errorf("cues %v, %d SMS, %d pickups learnt", cues, len(c.v.Texts()), c.pickups())
	}
}

func TestABrowserThatLostItsIDIsSteppedUpOnce(t *testing.T) {
	c := newSite(t).phone()
	login := func(want wire.Status) wire.Verification {
		t.Helper()
		c.open(JSON{"consent": true})
		return c.finish(want)
	}
	login(approved)
	login(approved)
	c.Do(`new Promise(done => indexedDB.deleteDatabase("tacit").onsuccess = () => done())`)
	if v := login(stepUp); !v.Decision.Gated(fusion.GateUnknownDevice) {
		t.Errorf("%+v", v.Decision)
	}
	c.v.Post("feedback", JSON{"verdict": "genuine"}).Is(200)
	login(approved)
}

func TestJustSendMyCode(t *testing.T) {
	c := newSite(t).phone(bothSensors...)
	typeCode := func(want wire.Status) {
		t.Helper()
		c.Press("#code")
		c.ready()
		c.Type(c.v.Code() + "\r")
		c.finished(want)
		if c.uploaded() != nil {
			t.Error("evidence was sent after a refusal")
		}
	}

	t.Log("without consent it is a refusal")
	c.open(JSON{"send": "on_ready"})
	c.Press("#decline")
	typeCode(approved)
	if c.user().Consent != nil {
		t.Error("a refusal was kept as consent")
	}

	t.Log("with consent it skips only the movement")
	c.open(JSON{"send": "on_ready", "consent": true})
	c.Press("#plain")
	c.finish(approved)
	if e := c.uploaded(); e.DeviceID() == "" || e.Mode() != evidence.Natural {
		t.Errorf("%+v %+v", e.Device, e.Capture)
	}

	t.Log("consent can still be refused for one login, at the price of a step-up")
	c.open(JSON{"send": "on_ready"})
	c.Press("summary")
	c.Press("#decline")
	typeCode(stepUp)
}

func TestTheOfferBesideACodeThatHasGone(t *testing.T) {
	c := newSite(t).phone()
	c.open(nil)
	c.Press("#code")
	c.Type(c.v.Code())
	c.Press("#dismiss")
	c.Until(`!document.getElementById("offer")`)
	c.Press("#confirm")
	if c.finished(approved); c.uploaded() != nil || c.user().Consent != nil {
		t.Error("a refusal did not hold")
	}

	c.open(nil)
	c.Press("#agree")
	c.Until(`!document.getElementById("offer")`)
	if c.finish(approved); c.uploaded().DeviceID() == "" || c.user().Consent == nil {
		t.Error("an agreement did not hold")
	}
}

func TestADesktopFollowsThePhoneAndReturnsToTheBank(t *testing.T) {
	s := newSite(t)
	desk, phone := s.desktop(), s.phone()
	desk.open(JSON{"send": "on_ready", "consent": true, "return_url": s.bank})
	if desk.See("#handoff img"); desk.Shows("#intro") {
		t.Error("the desktop offers to record")
	}
	picture := s.Request("", "GET", "/verify/"+desk.v.DeviceToken+"/qr", nil).Is(200).Body
	phone.v = desk.v
	phone.Go(testbed.Must(qr.Decode(testbed.Must(png.Decode(bytes.NewReader(picture))))))
	phone.ready()
	phone.Press("#plain")
	desk.See("#following")
	phone.finish(approved)
	desk.See("#bank")
	if !strings.Contains(phone.Text("main"), "your computer") || len(s.uploads) != 1 || s.uploaded().Device.Kind != evidence.Phone {
		t.Errorf("the phone must stay, and alone send evidence: %s", phone.Text("main"))
	}
}

func TestAPhoneLeftAtThePromptNoticesTheEnd(t *testing.T) {
	s := newSite(t)
	desk, phone := s.desktop(), s.phone(bothSensors...)
	desk.open(JSON{"send": "on_ready"})
	phone.Go(desk.v.PageURL + "?via=qr")
	phone.ready()
	phone.Press("#begin")
	phone.See(`div[data-step="rest"]`)
	desk.See("#stay-warning")
	desk.Press("#stay")
	desk.See("[data-ready] #intro")
	desk.Press("#plain")
	desk.Press("#code")
	desk.Type(desk.v.Code() + "\r")
	desk.finished(approved)
	phone.See(`[data-stage="finished"]`)
}

func TestTheKeyboardAloneIsEnough(t *testing.T) {
	c := newSite(t).desktop()
	c.Locate(51.5, -0.12)
	c.open(JSON{"send": "on_ready"})
	tabTo := func(id string) {
		t.Helper()
		for presses := 0; !c.Holds(`document.activeElement.id === "` + id + `"`); presses++ {
			if c.Type("\t"); presses == 10 {
				t.Fatalf("Tab never reaches %s", id)
			}
		}
	}
	tabTo("stay")
	c.Type("\r")
	c.See("[data-ready] #intro")
	tabTo("begin")
	c.Type("\r")
	c.Until(`document.activeElement === code`)
	c.Type(wrongCode(c.v) + "\r")
	c.See(`[data-notice="wrong"]`)
	c.Type(c.v.Code() + "\r")
	if c.finished(approved); c.uploaded().DeviceID() == "" {
		t.Error("a desktop on which the customer carried on sent no device")
	}
}

func TestTheFormsWorkWithoutJavaScript(t *testing.T) {
	c := newSite(t).phone()
	chromium.Call(c.Tab, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	c.v = c.Start(JSON{"send": "on_ready", "return_url": c.bank})
	if c.Go(c.v.PageURL); c.Shows("#begin") {
		t.Error("the page offers a recording that it cannot make")
	}
	if text := c.Text("#intro"); !strings.Contains(text, "Send my code") || strings.Contains(text, "Just") || strings.Contains(text, "skip") {
		t.Errorf("the page speaks of a check that is not on offer: %s", text)
	}
	c.Press("#decline")
	c.Press("#code")
	c.Type(wrongCode(c.v) + "\r")
	c.See(`[data-notice="wrong"]`)
	c.Wait(time.Minute)
	c.Press("#resend")
	c.See(`[data-notice="resent"]`)
	c.Press("#code")
	c.Type(c.v.Code() + "\r")
	c.See("#bank")
	if c.finished(approved); len(c.v.Texts()) != 2 {
		t.Errorf("%d SMS", len(c.v.Texts()))
	}
}
