package api_test

import (
	"bytes"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tacit/tacit/api/wire"
	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/simulate"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/testbed"
)

// kept returns the evidence that the store holds for a verification.
func kept(b *testbed.Bed, id string) (e *evidence.Evidence) {
	if err := b.Store.Read(b.T.Context(), func(tx *store.Tx) error {
		uploads, err := tx.Uploads(testbed.Must(tx.Verification(id)))
		e = uploads.Evidence()
		return err
	}); err != nil {
		b.T.Fatal(err)
	}
	return e
}

func TestEvidenceNeedsConsent(t *testing.T) {
	b := testbed.New(t)
	c := b.Customer(0)
	v := b.Start(nil)
	v.Post("evidence", c.AtHome()).Refused(403, "no-consent")
	v.Device("evidence", c.AtHome()).Refused(403, "no-consent")
	v.Post("check", JSON{"code": v.Code(), "evidence": c.AtHome()}).Refused(403, "no-consent")
	if v.Get().Verification(wire.StatusPending).AttemptsLeft != 5 || kept(b, v.ID) != nil {
		t.Error("a guess was used, or evidence kept")
	}

	b.Start(JSON{"consent": true, "consent_wording": "Terms 4.2"}).Post("evidence", JSON{"breath": simulate.NewWorld(1).Breath(simulate.Commuter)}).Refused(403, "no-consent")
	c.Start.Consent = nil
	c.Login(c.AtHome(), approved)
	b.Start(JSON{"consent": false}).Post("evidence", c.AtHome()).Refused(403, "no-consent")
	if user := c.Enrolled(); user.Consent.Wording != "Terms 4.2" || user.Consent.GivenBy != "bank" || user.Profile != "learning" {
		t.Errorf("%+v", user)
	}
}

func TestConsentOnTheDeviceTakesEffectWithTheRightCode(t *testing.T) {
	b := testbed.New(t)
	c := b.Customer(0)
	abandoned := b.Start(nil)
	abandoned.Device("consent", JSON{"consent": true}).Is(200)
	abandoned.Device("evidence", c.AtHome()).Is(204)
	b.Wait(5 * time.Minute)
	if b.Work(); c.Enrolled().Consent != nil || kept(b, abandoned.ID) != nil {
		t.Fatal("consent or evidence outlived a code that was never entered")
	}

	v := b.Start(nil)
	v.Device("consent", JSON{"consent": true, "consent_wording": "I agree"}).Is(200)
	v.Device("check", JSON{"code": v.Code(), "evidence": c.AtHome()}).Is(200)
	if consent := c.Enrolled().Consent; consent.GivenBy != "customer" || consent.Wording != "I agree" || !consent.GivenAt.Equal(b.Now()) {
		t.Errorf("%+v", consent)
	}

	declined := b.Start(nil)
	declined.Device("evidence", c.AtHome()).Is(204)
	declined.Device("consent", JSON{"consent": false}).Is(200)
	declined.Device("evidence", c.AtHome()).Refused(403, "no-consent")
	if got := declined.Right().Verification(stepUp); !got.Decision.Gated(fusion.GateMissingDevice) || c.Samples("pickup") != 1 {
		t.Errorf("declining paid, or removed the profile: %+v", got.Decision)
	}
}

func TestForgettingTheProfileWithdrawsConsent(t *testing.T) {
	b := testbed.New(t)
	c := b.Customer(2)
	old := c.Login(c.AtHome(), approved)
	pending := b.Start(nil)
	pending.Device("consent", JSON{"consent": true}).Is(200)
	b.Call(http.MethodDelete, "/v1/users/u1/profile", nil).Is(204)
	pending.Device("evidence", c.AtHome()).Refused(403, "no-consent")
	c.Feedback(old, wire.VerdictGenuine)
	pending.Right().Verification(approved)
	if user := c.Enrolled(); user.Profile != "none" || user.Consent != nil || len(user.Devices) != 0 || kept(b, old.ID) != nil {
		t.Errorf("%+v", user)
	}
}

func TestTheFirstDeviceBindsAndTheBankWins(t *testing.T) {
	b := testbed.New(t)
	c := b.Customer(10)
	stranger := b.World.Login(simulate.Hasty, b.World.Phone(), b.World.Place(10, 10))

	v := b.Start(nil)
	own := c.AtHome()
	v.Device("evidence", &evidence.Evidence{Device: own.Device, Motion: own.Motion, Location: stranger.Location}).Is(204)
	v.Device("evidence", stranger).Refused(409, "other-device")
	v.Post("evidence", &evidence.Evidence{Location: own.Location}).Is(204)
	v.Device("evidence", &evidence.Evidence{WiFi: own.WiFi, Location: stranger.Location}).Is(204)
	decided := v.Right().Verification(approved)
	v.Post("evidence", stranger).Refused(409, "not-pending")
	if score(&decided, "place") <= 0 || score(&decided, "pickup") <= 0 || *kept(b, v.ID).Location != *own.Location {
		t.Errorf("the parts were not merged with the bank's on top: %+v", decided.Decision)
	}

	v = b.Start(nil)
	v.Device("evidence", c.AtHome()).Is(204)
	v.Post("evidence", &evidence.Evidence{Device: stranger.Device}).Is(204)
	v.Post("evidence", c.AtHome()).Refused(409, "other-device")
	if e := kept(b, v.ID); e.Motion != nil {
		t.Error("the overruled device's motion was kept")
	}
}

func TestARepeatedUploadChangesNothing(t *testing.T) {
	b := testbed.New(t)
	v := b.Start(JSON{"consent": true})
	for _, body := range []string{`{"keys":[{"down":1}]}`, `{"keys":[{"down":2}]}`, `{ "keys": [ {"down": 1} ] }`} {
		v.Device("evidence", body).Is(204)
	}
	if keys := kept(b, v.ID).Keys; len(keys) != 2 {
		t.Errorf("%+v", keys)
	}
}

func TestEvidenceAndFeedbackEndTogether(t *testing.T) {
	b := testbed.New(t)
	c := b.Customer(0)
	b.Start(nil).Post("feedback", JSON{"verdict": "fraud"}).Refused(409, "feedback-closed")
	v := c.Login(c.AtHome(), approved)
	b.Wait(30*day - time.Second)
	if b.Work(); kept(b, v.ID) == nil {
		t.Fatal("the evidence went early")
	}
	c.Feedback(v, wire.VerdictGenuine)
	b.Wait(time.Second)
	if b.Work(); kept(b, v.ID) != nil {
		t.Error("the evidence was kept too long")
	}
	b.Call(http.MethodPost, "/v1/verifications/"+v.ID+"/feedback", JSON{"verdict": "fraud"}).Refused(409, "feedback-closed")
}

func TestFeedbackConfirmsAndUnconfirmsANewNumber(t *testing.T) {
	b := testbed.New(t)
	c := b.Customer(0)
	old := c.Login(nil, approved)
	c.Start.Phone = testbed.Number(2)
	changed := c.Login(nil, stepUp)
	for _, step := range []struct {
		login   *wire.Verification
		verdict wire.Verdict
		number  int
	}{{changed, wire.VerdictGenuine, 2}, {old, wire.VerdictGenuine, 2}, {changed, wire.VerdictFraud, 1}} {
		if c.Feedback(step.login, step.verdict); c.Enrolled().Phone != testbed.Number(step.number) {
			t.Errorf("after %s the number is %s", step.verdict, c.Enrolled().Phone)
		}
	}
}

func TestErasure(t *testing.T) {
	b := testbed.New(t)
	c := b.Customer(0)
	c.Start.UserID = "zoë/42 %2F"
	path := "/v1/users/" + url.PathEscape(c.Start.UserID)
	mine := JSON{"user_id": c.Start.UserID}
	decided := c.Login(c.AtHome(), approved)
	first := testbed.Decode[wire.Verification](b.TryStart(mine, "Idempotency-Key", "k"))
	pending := b.Start(mine)
	for range 5 {
		pending.Wrong().Is(422)
	}
	b.Call(http.MethodDelete, path, nil).Is(204)

	b.Call(http.MethodGet, path, nil).Refused(404, "not-found")
	b.Request(first.DeviceToken, http.MethodGet, "/v1/device/status", nil).Refused(401, "unauthorized")
	b.Call(http.MethodGet, "/v1/verifications/"+first.ID, nil).Verification(wire.StatusCanceled)
	b.Call(http.MethodPost, "/v1/verifications/"+decided.ID+"/feedback", JSON{"verdict": "genuine"}).Refused(404, "not-found")
	left := b.Call(http.MethodGet, "/v1/verifications/"+decided.ID, nil).Verification(approved)
	if !left.Erased || left.Decision == nil || left.UserID+left.Phone+left.Assertion != "" {
		t.Errorf("%+v", left)
	}
	b.TryStart(mine, "Idempotency-Key", "k").Refused(429, "blocked")
	b.Wait(15 * time.Minute)
	b.Work()
	if again := testbed.Decode[wire.Verification](b.TryStart(mine, "Idempotency-Key", "k").Is(201)); again.ID == first.ID {
		t.Error("a stored reply outlived its user")
	}
	if user := testbed.Decode[wire.User](b.Call(http.MethodGet, path, nil)); user.Profile != "none" || user.UserID != c.Start.UserID {
		t.Errorf("%+v", user)
	}
}

func TestNothingPersonalIsStoredOrLoggedInClear(t *testing.T) {
	b := testbed.New(t, testbed.OnSQLite)
	c := b.Customer(0)
	recorded := c.AtHome()
	b.Intercept.Store(new(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) })))
	v := b.Start(JSON{"user_id": "customer-8841", "consent": true, "transaction": JSON{"amount": "1", "currency": "GBP", "payee": "Lettings Ltd"}})
	b.Wait(time.Second)
	b.Intercept.Store(nil)
	b.Work()
	v.Device("evidence", recorded).Is(204)
	v.Device("check", JSON{"code": v.Code()}).Is(200)

	stored := []byte(b.Log())
	for _, name := range testbed.Must(filepath.Glob(filepath.Join(b.Dir, "tacit.db*"))) {
		stored = append(stored, testbed.Must(os.ReadFile(name))...)
	}
	if !bytes.Contains(stored, []byte(v.ID)) || !strings.Contains(b.Log(), "HTTP 503") {
		t.Fatal("the test is not reading the database and the log")
	}
	stored = bytes.ReplaceAll(stored, []byte(v.ID), nil)
	for _, secret := range []string{v.Code(), v.Phone[3:], "customer-8841", "Lettings", c.Phone.ID, recorded.WiFi[0].BSSID, b.Bank.Key, v.DeviceToken[len(v.ID):]} {
		if bytes.Contains(stored, []byte(secret)) {
			t.Errorf("%q is in clear", secret)
		}
	}

	other := b.Start(JSON{"consent": true})
	other.Post("evidence", recorded).Is(204)
	mine, theirs := kept(b, v.ID), kept(b, other.ID)
	if mine.WiFi[0].BSSID == theirs.WiFi[0].BSSID || mine.DeviceID() != theirs.DeviceID() || mine.DeviceID() == c.Phone.ID {
		t.Error("radios should be hashed per user, and devices per tenant")
	}
}
