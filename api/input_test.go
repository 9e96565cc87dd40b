package api_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/tacit/tacit/api/wire"
	"github.com/tacit/tacit/internal/testbed"
)

func TestBadEvidenceUsesNoGuess(t *testing.T) {
	b := testbed.New(t)
	v := b.Start(JSON{"consent": true})
	motion := func(sensor, times, z string) string {
		return fmt.Sprintf(`{"motion":[{"sensor":%q,"t":[%s],"x":[0,0],"y":[0,0],"z":[%s]}]}`, sensor, times, z)
	}
	for _, c := range []struct {
		evidence    string
		status      int
		field, says string
	}{
		{`{"wifi":[}`, 400, "wifi[0]", "not valid JSON"},
		{`{"wify":[]}`, 400, "wify", "not a known field"},
		{motion("accelerometer", "0,20", "9.8"), 422, "motion[0].z", "same length"},
		{motion("accelerometer", "20,0", "9.8,9.8"), 422, "motion[0].t[1]", "backwards"},
		{motion("accelerometer", "0,20", "1,1"), 422, "motion[0]", "units of g"},
		{motion("gyroscope", "0,20", "90,120"), 422, "motion[0]", "degrees"},
		{`{"location":{"lat":151,"lon":0}}`, 422, "location.lat", "between"},
		{`{"keys":` + strings.Repeat("[", 100_000), 400, "keys[0]", "object"},
		{`{"device":{"id":"` + strings.Repeat("x", 2<<20) + `"}}`, 413, "", "at most"},
	} {
		for prefix, reply := range map[string]testbed.Reply{
			"":          v.Device("evidence", c.evidence),
			"evidence.": v.Post("check", `{"code":"1","evidence":`+c.evidence+`}`),
		} {
			problem := testbed.Decode[wire.Problem](reply.Is(c.status))
			if c.field != "" && problem.Field != prefix+c.field || !strings.Contains(problem.Detail, c.says) {
				t.Errorf("%.60s: %+v", c.evidence, problem)
			}
		}
	}
	if left := v.Get().Verification(wire.StatusPending).AttemptsLeft; left != 5 {
		t.Errorf("%d attempts left", left)
	}
	useless := v.Post("check", `{"code":"`+v.Code()+`","evidence":`+motion("accelerometer", "0,20", "9.8,9.8")+`}`).Verification(approved)
	if pickup := useless.Decision.Signals[0]; pickup.Name != "pickup" || pickup.Score != nil || pickup.Reason == "" {
		t.Errorf("two samples should make the signal abstain: %+v", pickup)
	}
}

func TestUploadsCountTowardOneLimit(t *testing.T) {
	v := testbed.New(t).Start(JSON{"consent": true})
	padded := func(n int) string { return fmt.Sprintf(`{"keys":[{"down":%d}]}`, n) + strings.Repeat(" ", 900<<10) }
	v.Device("evidence", padded(1)).Is(204)
	v.Device("evidence", padded(2)).Is(204)
	v.Device("evidence", padded(2)).Is(204)
	v.Device("evidence", padded(3)).Refused(413, "too-large")
	v.Post("evidence", padded(3)).Is(204)
	v.Right().Verification(approved)
}

func TestABadStartNamesItsField(t *testing.T) {
	b := testbed.New(t)
	for _, c := range []struct {
		fields JSON
		status int
		field  string
	}{
		{JSON{"user_id": ""}, 400, "user_id"},
		{JSON{"user_id": 7}, 400, "user_id"},
		{JSON{"user_id": "a\nb"}, 422, "user_id"},
		{JSON{"user_id": strings.Repeat("x", 256)}, 422, "user_id"},
		{JSON{"phone": nil}, 400, "phone"},
		{JSON{"consent": "yes"}, 400, "consent"},
		{JSON{"consent_wording": "Terms"}, 422, "consent_wording"},
		{JSON{"channel": "sms"}, 400, "channel"},
		{JSON{"purpose": "Log in"}, 422, "purpose"},
		{JSON{"transaction": JSON{"amount": 5, "currency": "GBP", "payee": "x"}}, 400, "transaction.amount"},
		{JSON{"transaction": JSON{"amount": "1,250", "currency": "GBP", "payee": "x"}}, 422, "transaction.amount"},
		{JSON{"transaction": JSON{"amount": "5", "currency": "£", "payee": "x"}}, 422, "transaction.currency"},
		{JSON{"transaction": JSON{"amount": "5", "currency": "GBP"}}, 400, "transaction.payee"},
		{JSON{"locale": "not a tag"}, 422, "locale"},
		{JSON{"client": "desktop"}, 422, "client"},
		{JSON{"app_hash": "short"}, 422, "app_hash"},
		{JSON{"app_hash": "FA+9qCX9VSu", "client": "web"}, 422, "app_hash"},
		{JSON{"send": "later"}, 422, "send"},
		{JSON{"return_url": "https://evil.example/"}, 422, "return_url"},
	} {
		if problem := testbed.Decode[wire.Problem](b.TryStart(c.fields).Is(c.status)); problem.Field != c.field {
			t.Errorf("%v: %+v", c.fields, problem)
		}
	}
	b.Call(http.MethodGet, "/v1/users/u1", nil).Refused(404, "not-found")
}

func TestEveryErrorIsAProblemDocument(t *testing.T) {
	b := testbed.New(t)
	b.Call(http.MethodPost, "/v1/verifications", nil).Refused(400, "malformed")
	b.Call(http.MethodPost, "/v1/verifications", "user_id=u1").Refused(400, "malformed")
	b.TryStart(nil, "Content-Encoding", "gzip").Refused(400, "malformed")
	b.Call(http.MethodGet, "/v1/nothing", nil).Refused(404, "not-found")
	b.Call(http.MethodGet, "/v1/verifications/nothing", nil).Refused(404, "not-found")
	b.Call(http.MethodPost, "/v1/verifications//check", JSON{"code": "1"}).Refused(404, "not-found")
	wrong := b.Call(http.MethodPatch, "/v1/users/u1", nil)
	if wrong.Refused(405, "wrong-method"); wrong.Header.Get("Allow") != "GET, DELETE" {
		t.Error(wrong.Header)
	}
	b.Call(http.MethodPost, "/v1/verifications", "\ufeff{\r\n\"user_id\":\"u\",\"phone\":\"+447400123456\"}\r\n").Is(201)
}
