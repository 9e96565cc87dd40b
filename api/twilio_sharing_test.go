package api_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/tacit/tacit/api/wire"
	"github.com/tacit/tacit/internal/testbed"
	"github.com/tacit/tacit/otp"
)

func TestTwilioIsNoWayRoundTheSecondCheck(t *testing.T) {
	d := newDialect(t)
	v := d.Start(nil)
	d.cannotSee(v.ID)
	noService := d
	noService.service = ""
	noService.cannotSee(v.ID)

	sid := d.send("")
	path := "/v1/verifications/" + sid
	d.Call(http.MethodPost, path+"/check", JSON{"code": d.code(sid)}).Refused(404, "not-found")
	d.judged(d.checkNumber(d.code(sid)), "approved")
	if seen := d.Call(http.MethodGet, path, nil).Verification(approved); seen.Assertion != "" || seen.Decision != nil || seen.UserID != "" {
		t.Errorf("%+v", seen)
	}
	d.Call(http.MethodPost, path+"/feedback", JSON{"verdict": "genuine"}).Refused(404, "not-found")
	v.Get().Verification(wire.StatusPending)
	if profile := v.Right().Verification(approved).Decision.Profile; profile != "none" {
		t.Errorf("the profile is %s", profile)
	}
}

func TestTwilioServicesAndTenantsAreApart(t *testing.T) {
	d := newDialect(t)
	sid := d.send("")
	otherService, otherTenant := d, d
	otherService.service, otherTenant.key = "VAother", d.NewKey("other", true)
	for _, other := range []dialect{otherService, otherTenant} {
		other.cannotSee(sid)
		other.judged(other.checkNumber(other.code(other.send(""))), "approved")
	}
	d.judged(d.checkNumber(d.code(sid)), "approved")
}

func TestTwilioWrongCodesBlockTheNumbersUsers(t *testing.T) {
	d := newDialect(t)
	v, sid := d.Start(nil), d.send("")
	for range 5 {
		d.judged(d.checkNumber("0000"), "pending")
	}
	d.refused(d.checkNumber(d.code(sid)), 429, 60202)
	d.refused(d.check(sid, d.code(sid), ""), 429, 60202)
	d.refused(d.trySend(""), 429, 60202)
	d.refused(d.call(http.MethodGet, "/Verifications/"+sid, ""), 404, 20404)
	d.refused(d.call(http.MethodGet, "/Verifications/"+d.to, ""), 404, 20404)
	v.Right().Refused(429, "blocked")
	d.TryStart(nil).Refused(429, "blocked")
	d.Start(JSON{"phone": testbed.Number(2)})

	d.Wait(15 * time.Minute)
	d.cannotSee(sid)
	d.Start(nil).Right().Verification(approved)
	d.judged(d.checkNumber(d.code(d.send(""))), "approved")
}

func TestAUsersBlockStopsTwilioButNotAnotherUser(t *testing.T) {
	d := newDialect(t)
	v, sid := d.Start(nil), d.send("")
	for range 5 {
		v.Wrong().Refused(422, "wrong-code")
	}
	d.refused(d.checkNumber(d.code(sid)), 429, 60202)
	d.Wait(time.Minute)
	d.refused(d.trySend(""), 429, 60202)
	d.Start(JSON{"user_id": "u2"}).Right().Verification(approved)
	d.TryStart(nil).Refused(429, "blocked")
}

func TestTwilioSharesANumbersSendLimit(t *testing.T) {
	d := newDialect(t)
	for range 5 {
		d.send("")
		d.Wait(30 * time.Second)
	}
	d.refused(d.trySend(""), 429, 60203)
	d.TryStart(nil).Refused(429, "too-many-sends")

	d.to = testbed.Number(2)
	for range 5 {
		d.Start(JSON{"phone": d.to})
	}
	d.refused(d.trySend(""), 429, 60203)
}

func TestErasingAUserErasesTwilioVerificationsOfTheirNumber(t *testing.T) {
	d := newDialect(t)
	d.Start(nil).Right().Verification(approved)
	ended := d.send("")
	d.judged(d.checkNumber(d.code(ended)), "approved")
	bystander := d
	bystander.to = testbed.Number(2)
	pending, kept := d.send(""), bystander.send("")
	d.Service.Settle()

	d.Call(http.MethodDelete, "/v1/users/u1", nil).Is(204)
	for _, sid := range []string{ended, pending} {
		d.cannotSee(sid)
		if v := testbed.Decode[wire.Verification](d.Call(http.MethodGet, "/v1/verifications/"+sid, nil).Is(200)); !v.Erased || v.Phone != "" {
			t.Errorf("%+v", v)
		}
	}
	d.judged(bystander.checkNumber(d.code(kept)), "approved")
	d.judged(d.checkNumber(d.code(d.send(""))), "approved")
}

func TestThePumpingGuardPausesTwilio(t *testing.T) {
	d := newDialect(t)
	d.Options.Config.For("acme").Rules.PerPrefix = otp.Guard{Completion: 0.3, Allowance: 2, Burst: 3}
	reply := d.trySend("")
	for n := 2; n < 10 && reply.Status == 201; n++ {
		d.to = testbed.Number(n)
		reply = d.trySend("")
	}
	d.refused(reply, 403, 60410)
}
