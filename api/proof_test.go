package api_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/tacit/tacit/api/wire"
	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/proof"
	"github.com/tacit/tacit/internal/testbed"
)

func TestOnceAKeyIsProvedTheIDAloneIsAnUnknownDevice(t *testing.T) {
	b := testbed.New(t)
	c := b.Customer(2)
	own, thiefs := testbed.NewDeviceKey(), testbed.NewDeviceKey()
	// login sends one upload by the token for each key, and then the right code.
	login := func(want wire.Status, keys ...*testbed.DeviceKey) *wire.Verification {
		t.Helper()
		b.Wait(30 * day)
		v := b.Start(nil)
		for _, key := range keys {
			body := string(testbed.Must(json.Marshal(c.AtHome())))
			b.Request(v.DeviceToken, http.MethodPost, "/v1/device/evidence", body, proof.Header, key.Sign(v.ID, body)).Is(204)
		}
		return new(v.Right().Verification(want))
	}

	c.Feedback(login(approved, thiefs), wire.VerdictFraud)
	login(approved, own)
	for _, keys := range [][]*testbed.DeviceKey{{nil}, {thiefs}, {own, nil}, {nil, own}} {
		wantGate(t, login(stepUp, keys...), fusion.GateUnknownDevice)
	}
	wantGate(t, c.Login(c.AtHome(), stepUp), fusion.GateUnknownDevice)
	login(approved, own, own)

	replaced := testbed.NewDeviceKey()
	c.Feedback(login(stepUp, replaced), wire.VerdictGenuine)
	login(approved, replaced)
	login(stepUp, thiefs)

	b.Wait(30 * day)
	relayed, body := b.Start(nil), string(testbed.Must(json.Marshal(c.AtHome())))
	relayed.Post("evidence", body, proof.Header, own.Sign("another verification", body)).Refused(422, "invalid")
	relayed.Post("evidence", body, proof.Header, "nonsense").Refused(400, "malformed")
	relayed.Post("evidence", "{}", proof.Header, own.Sign(relayed.ID, "{}")).Refused(422, "invalid")
	relayed.Post("evidence", body, proof.Header, own.Sign(relayed.ID, body)).Is(204)
	relayed.Post("evidence", `{"bluetooth":[]}`).Is(204)
	relayed.Right().Verification(approved)
}

func TestThreeCuesAreThreePickups(t *testing.T) {
	b := testbed.New(t)
	c := b.Customer(0)
	var whole *evidence.Evidence
	for take := range 3 {
		next := c.AtHome()
		for _, s := range next.Motion {
			for i := range s.T {
				s.T[i] += float64(take) * 7000
			}
		}
		whole = testbed.Must(evidence.Merge(whole, next))
	}
	whole.Capture = &evidence.Capture{Mode: evidence.Prompted, Cues: evidence.Times{600, 7600, 14600}}
	c.Login(whole, approved)
	if got := c.Samples("pickup"); got != 3 {
		t.Errorf("%d samples", got)
	}
	b.Wait(time.Hour)
	whole.Capture.Cues = whole.Capture.Cues[1:2]
	wantGate(t, c.Login(whole, stepUp), fusion.GateReplay)
}

func TestAnyPageMayCallTheDeviceAPIAndNoneTheBankAPI(t *testing.T) {
	b := testbed.New(t)
	allowed := func(r testbed.Reply) bool { return r.Header.Get("Access-Control-Allow-Origin") == "*" }
	v := b.Start(nil)
	if !allowed(b.Request("", http.MethodOptions, "/v1/device/evidence", nil).Is(204)) || !allowed(v.Device("check", JSON{"code": "1"})) || allowed(v.Get()) {
		t.Error("the wrong replies are open to other origins")
	}
}
