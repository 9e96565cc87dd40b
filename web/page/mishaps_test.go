package page_test

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/network"

	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/testbed/chromium"
	"github.com/tacit/tacit/otp/sms"
)

var held = JSON{"send": "on_ready", "consent": true}

func TestRefusedPermissionsLeadOnToTheCode(t *testing.T) {
	c := newSite(t).phone(bothSensors...)
	c.Permit("geolocation", false)
	c.Prepare(`DeviceMotionEvent.requestPermission = async () => "denied"`)
	c.open(held)
	c.Press("#begin")
	c.finish(approved)
	if e := c.uploaded(); e.Capture.Unavailable["accelerometer"] != "denied" || e.Capture.Unavailable["location"] != "denied" || e.DeviceID() == "" {
		t.Errorf("%+v", e.Capture)
	}
}

func TestMotionIsAskedForWithinATap(t *testing.T) {
	c := newSite(t).phone(bothSensors...)
	// As on iOS, which cannot be asked about the permission, and throws outside a tap.
	c.Prepare(`navigator.permissions.query = () => Promise.reject(new TypeError());
		DeviceMotionEvent.requestPermission = async () => { if (window.event?.type !== "click") throw new Error(); return "granted" }`)
	for _, fields := range []JSON{held, {"user_id": "u2", "consent": true}} {
		if c.open(fields); fields["send"] != nil {
			c.Press("#plain")
		}
		c.finish(approved)
		if e := c.uploaded(); e.DeviceID() == "" || e.Capture.Unavailable["accelerometer"] == "needs_tap" {
			t.Errorf("%v: %+v", fields, e.Capture)
		}
	}
}

func TestAPhoneWithNoGyroscopeIsStillPrompted(t *testing.T) {
	c := newSite(t).phone(evidence.Accelerometer)
	c.open(held)
	c.Press("#begin")
	c.pickUp("buzz")
	c.finish(approved)
	if e := c.uploaded(); len(e.Motion) != 1 || e.Mode() != evidence.Prompted || e.Capture.Unavailable["gyroscope"] == "" {
		t.Errorf("%d streams, %+v", len(e.Motion), e.Capture)
	}
}

func TestNobodyIsStuckAtThePrompt(t *testing.T) {
	const hide = `Object.defineProperty(document, "hidden", {value: true, configurable: true}); document.dispatchEvent(new Event("visibilitychange"));
		delete document.hidden; document.dispatchEvent(new Event("visibilitychange"))`
	c := newSite(t).phone(bothSensors...)
	for i, tc := range []struct {
		name, step string
		leave      func()
		want       evidence.Mode
	}{
		{"never put down", "rest", func() { c.Until("runOut(15000)") }, evidence.Natural},
		{"skipped", "rest", func() { c.Press("#skip") }, evidence.Natural},
		{"never picked up", "buzz", func() { c.Until("runOut(20000)") }, evidence.Prompted},
		{"hidden", "buzz", func() { c.Do(hide) }, evidence.Prompted},
		{"reloaded", "buzz", func() { c.Until(`countdown.hidden === false`); c.Reload(); c.ready() }, evidence.Prompted},
	} {
		c.open(JSON{"send": "on_ready", "consent": true, "user_id": strconv.Itoa(i)})
		if c.Press("#begin"); tc.step == "buzz" {
			c.LayFlat()
		}
		c.See(`div[data-step="` + tc.step + `"]`)
		tc.leave()
		c.finish(approved)
		if e := c.uploaded(); e.Mode() != tc.want || (len(e.Capture.Cues) == 1) != (tc.step == "buzz") || e.DeviceID() == "" || len(c.v.Texts()) != 1 {
			t.Errorf("%s: %+v, %d SMS", tc.name, e.Capture, len(c.v.Texts()))
		}
	}
}

func TestACodeThatArrivesWholeIsCheckedAtOnce(t *testing.T) {
	c := newSite(t).phone()
	c.Prepare(`window.OTPCredential = class {}; navigator.credentials.get = () => new Promise((resolve) => window.allow = resolve)`)
	for name, arrive := range map[string]func(){
		"autofill": func() {
			c.Press("#code")
			chromium.Call(c.Tab, input.InsertText, input.InsertTextParams{Text: c.v.Code()})
		},
		"the whole SMS from the keyboard's clipboard": func() {
			c.Press("#code")
			chromium.Call(c.Tab, input.InsertText, input.InsertTextParams{Text: "250000.00 GBP: " + c.v.Texts()[0]})
		},
		"WebOTP": func() { c.Do(`allow({code: "` + c.v.Code() + `"})`) },
		"the whole SMS pasted": func() {
			c.Do(`{ const clipboardData = new DataTransfer(); clipboardData.setData("text", ` + strconv.Quote("250000.00 GBP: "+c.v.Texts()[0]) + `);
				code.dispatchEvent(new ClipboardEvent("paste", {clipboardData, cancelable: true})) }`)
		},
	} {
		c.open(JSON{"consent": true, "client": "web"})
		arrive()
		c.finished(approved)
		if e := c.uploaded(); e.DeviceID() == "" || len(e.Keys) != 0 {
			t.Errorf("%s: %+v, %d keys", name, e.Device, len(e.Keys))
		}
	}
}

func TestWrongCodesCountDownToABlock(t *testing.T) {
	c := newSite(t).phone()
	c.open(JSON{"consent": true})
	c.enter("12")
	c.See(`[data-notice="incomplete"]`)
	c.Press(`#keypad [value=""]`)
	c.Press(`#keypad [value=""]`)
	c.enter(wrongCode(c.v))
	if c.See(`[data-notice="wrong"]`); !strings.HasSuffix(c.Text("#notice"), "Tries left: 4") {
		t.Error(c.Text("#notice"))
	}
	for range 3 {
		c.v.Wrong()
	}
	c.enter(wrongCode(c.v))
	if c.See(`[data-stage="blocked"]`); !strings.Contains(c.Text("main"), "15") {
		t.Error(c.Text("main"))
	}
}

func TestADroppedUploadIsSentAgain(t *testing.T) {
	c := newSite(t).phone()
	c.drops.Store(2)
	c.open(JSON{"consent": true})
	if c.finish(approved); c.drops.Load() >= 0 || len(c.user().Devices) != 1 {
		t.Errorf("the device was not learnt: %+v", c.user())
	}
}

func TestACodeEnteredOfflineIsKept(t *testing.T) {
	c := newSite(t).phone()
	c.open(JSON{"consent": true})
	chromium.Call(c.Tab, network.SetBlockedURLs, network.SetBlockedURLsParams{URLPatterns: []*network.BlockPattern{{URLPattern: c.public + "/*", Block: true}}})
	c.enter(c.v.Code())
	c.See(`[data-notice="offline"]`)
	chromium.Call(c.Tab, network.SetBlockedURLs, network.SetBlockedURLsParams{})
	c.Press("#confirm")
	if c.finished(approved); c.uploaded().DeviceID() == "" {
		t.Error("the evidence was lost")
	}
}

func TestResendWaitsForItsCountdown(t *testing.T) {
	c := newSite(t).phone()
	c.open(JSON{"consent": true})
	if c.See("#countdown"); c.Shows("#resend") {
		t.Error("resend is offered too soon")
	}
	c.Wait(30 * time.Second)
	c.Do(`Date.now = (now => () => now() + 30000)(Date.now)`)
	c.Press("#resend")
	c.See(`[data-notice="resent"]`)
	if c.See("#countdown"); len(c.v.Texts()) != 2 {
		t.Errorf("%d SMS", len(c.v.Texts()))
	}
}

func TestAnSMSThatWillNotArriveIsOwnedUpTo(t *testing.T) {
	c := newSite(t).phone()
	c.open(JSON{"consent": true, "return_url": c.bank})
	c.Service.Settle()
	if err := c.Service.Report(t.Context(), c.v.ID+"-1", sms.Report{Status: sms.Undelivered}); err != nil {
		t.Fatal(err)
	}
	wantText(t, c.get(c.v, ""), `<div id="unsent" role="alert">`, `<p id="sent" hidden>`)
	c.Do(`dispatchEvent(new Event("online"))`)
	if c.See("#unsent a"); c.Shows("#sent") {
		t.Error("the page still says that it texted the code")
	}
	c.look("unsent", "light")
	c.Wait(30 * time.Second)
	c.Do(`Date.now = (now => () => now() + 30000)(Date.now)`)
	c.Press("#resend")
	if c.See("#sent"); c.Shows("#unsent") {
		t.Error("the failure outlasted a resend")
	}
}

func TestPageAndCollectorAreUnder40kB(t *testing.T) {
	c := newSite(t).phone()
	c.open(JSON{"send": "on_ready", "locale": "hi", "purpose": "enrol", "transaction": payment})
	sizes := chromium.Eval[map[string]int](c.Tab, `Object.fromEntries(performance.getEntries().filter(e => e.encodedBodySize).map(e => [e.name, e.encodedBodySize]))`)
	total := 0
	for address, size := range sizes {
		if total += size; !strings.HasPrefix(address, c.public+"/") {
			t.Errorf("the page fetched %s", address)
		}
	}
	if t.Logf("%d bytes in %d files", total, len(sizes)); total >= 40_000 || sizes[c.v.PageURL] == 0 || sizes[c.public+"/collector/v1/core.js"] == 0 {
		t.Errorf("%v", sizes)
	}
}
