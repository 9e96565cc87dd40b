package api_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tacit/tacit/api/wire"
	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/testbed"
)

// listed follows the cursor to the end.
func listed(b *testbed.Bed, query string) (ids []string) {
	b.T.Helper()
	for cursor, more := "", true; more; {
		page := testbed.Decode[wire.VerificationPage](b.Call(http.MethodGet, "/v1/verifications?limit=2&"+query+cursor, nil).Is(200))
		for _, v := range page.Verifications {
			ids = append(ids, v.ID)
		}
		cursor, more = "&cursor="+page.NextCursor, page.NextCursor != ""
	}
	return ids
}

func TestListing(t *testing.T) {
	b := testbed.New(t)
	next := func(fields JSON) *testbed.Started {
		b.Wait(2 * time.Minute)
		return b.Start(fields)
	}
	expired, passed := next(nil), next(nil)
	passed.Right().Is(200)
	moved := next(JSON{"phone": testbed.Number(2)})
	moved.Right().Verification(stepUp)
	canceled := next(JSON{"user_id": "u2"})
	canceled.Post("cancel", nil).Is(200)
	pending := next(JSON{"user_id": "u2"})
	b.Request(b.NewKey("other", false), http.MethodPost, "/v1/verifications", JSON{"user_id": "u1", "phone": testbed.Number(1)}).Is(201)

	for query, want := range map[string][]*testbed.Started{
		"":                                 {pending, canceled, moved, passed, expired},
		"user_id=u1":                       {moved, passed, expired},
		"phone=+44+7400+000002":            {moved},
		"phone=%2B447400000001&user_id=u2": {pending, canceled},
		"status=pending":                   {pending},
		"status=expired":                   {expired},
		"status=approved":                  {passed},
		"status=step_up&user_id=u1":        {moved},
		"user_id=nobody":                   {},
		"created_from=2027-01-04T10:04:00+01:00&created_before=2027-01-04T09:08:00Z": {moved, passed},
	} {
		if got := listed(b, query); !slices.EqualFunc(got, want, func(id string, v *testbed.Started) bool { return id == v.ID }) {
			t.Errorf("%q: %v", query, got)
		}
	}
	for query, status := range map[string]int{"user=u1": 400, "user_id=": 400, "status=new": 422, "limit=201": 422, "cursor=x": 422, "created_from=monday": 422, "phone=12": 422} {
		b.Call(http.MethodGet, "/v1/verifications?"+query, nil).Is(status)
	}
}

func TestARevokedDeviceIsAGateUntilConfirmed(t *testing.T) {
	b := testbed.New(t)
	c := b.Customer(3)
	devices := func() []wire.Device {
		return testbed.Decode[wire.DeviceList](b.Call(http.MethodGet, "/v1/users/u1/devices", nil).Is(200)).Devices
	}
	b.Call(http.MethodDelete, "/v1/users/u1/devices/unknown", nil).Refused(404, "not-found")
	b.Call(http.MethodDelete, "/v1/users/u1/devices/"+devices()[0].ID, nil).Is(204)
	v := c.Login(c.AtHome(), stepUp)
	if wantGate(t, v, fusion.GateRevokedDevice); devices()[0].State != fusion.Revoked {
		t.Errorf("%+v", devices())
	}
	c.Feedback(v, wire.VerdictGenuine)
	c.Login(c.AtHome(), approved)
}

func TestAnExportHoldsEveryLogin(t *testing.T) {
	b := testbed.New(t)
	b.Customer(40)
	b.Work()
	b.Start(stranger(1))
	export := testbed.Decode[wire.Export](b.Call(http.MethodGet, "/v1/users/u1/export", nil).Is(200))
	if len(export.Logins) != 40 || len(export.Samples) == 0 || export.User.Consent == nil {
		t.Fatalf("%d logins, %+v", len(export.Logins), export.User)
	}
	if newest, oldest := export.Logins[0], export.Logins[39]; len(newest.Evidence.Motion[0].T) != 250 || oldest.Evidence != nil || oldest.Verification.Decision == nil {
		t.Errorf("%+v", oldest)
	}
}

func TestRetentionKeepsWhatProtectsTheUser(t *testing.T) {
	b := testbed.New(t)
	b.Customer(2)
	together(5, func(int) testbed.Reply {
		return b.TryStart(JSON{"user_id": "never finished", "phone": testbed.Number(2)})
	})
	b.Wait(399 * day)
	if b.Work(); len(listed(b, "")) != 6 {
		t.Errorf("a day early: %v", listed(b, ""))
	}
	b.Wait(2 * day)
	if b.Work(); len(listed(b, "")) != 0 {
		t.Errorf("a day late: %v", listed(b, ""))
	}
	b.Call(http.MethodGet, "/v1/users/never%20finished", nil).Is(404)
	b.Start(nil).Right().Verification(stepUp)
}

func TestAFraudulentFirstLoginConfirmsNoNumber(t *testing.T) {
	c := testbed.New(t).Customer(0)
	c.Feedback(c.Login(nil, approved), wire.VerdictFraud)
	wantGate(t, c.Login(nil, stepUp), fusion.GateUnconfirmedNumber)
}

func TestEveryRouteKeepsOthersOut(t *testing.T) {
	b := testbed.New(t)
	c := b.Customer(1)
	v := b.Start(nil)
	b.Work()
	before := string(b.Call(http.MethodGet, "/v1/users/u1/export", nil).Body)
	other := b.NewKey("other", true)
	fill := strings.NewReplacer("{id}", v.ID, "{user_id}", "u1", "{device_id}", c.Enrolled().Devices[0].ID, "{message_id}", v.ID+"-1")
	bodies := map[string]any{"check": JSON{"code": v.Code()}, "feedback": JSON{"verdict": "fraud"}, "evidence": JSON{}}

	for _, route := range routes(b) {
		method, pattern, _ := strings.Cut(route, " ")
		security := testbed.Spec().Paths.Value(pattern).GetOperation(method).Security
		if security != nil && len(*security) == 0 {
			continue // open to all, by the description
		}
		body := bodies[pattern[strings.LastIndex(pattern, "/")+1:]]
		if strings.HasSuffix(pattern, "/phone") || strings.HasPrefix(pattern, "/v1/numbers/") {
			body = JSON{"phone": v.Phone}
		}
		want := map[string]int{"": 401, "wrong": 401, v.DeviceToken: 401, other: 401}
		switch {
		case strings.HasPrefix(pattern, "/v1/device/"):
			delete(want, v.DeviceToken)
			want[b.Bank.Key] = 401
		case security != nil: // the Twilio routes take no bearer token at all
		case strings.Contains(pattern, "{") && method != http.MethodPut:
			want[other] = 404
		default: // the call is about the other tenant's own data
			want[other] = 0
		}
		for token, status := range want {
			reply := b.Request(token, method, fill.Replace(pattern), body)
			if status != 0 && reply.Status != status || strings.Contains(string(reply.Body), v.Phone) {
				t.Errorf("%s with %q: %d %s", route, token, reply.Status, reply.Body)
			}
		}
		b.Request(other, http.MethodDelete, "/v1/users/u1", nil) // the PUT makes a user of the other tenant's own
	}
	if after := string(b.Call(http.MethodGet, "/v1/users/u1/export", nil).Body); after != before {
		t.Errorf("an outsider changed something:\n%s\n%s", before, after)
	}
}

func TestKeysEnd(t *testing.T) {
	b := testbed.New(t)
	old := b.Bank.Key
	works := func(key string) bool { return b.Request(key, http.MethodGet, "/v1/verifications", nil).Status == 200 }
	rotated := testbed.Must(b.Store.RotateKey(t.Context(), old[:13], b.Now(), time.Hour))
	if !works(old) || !works(rotated) {
		t.Error("both keys should work during the grace period")
	}
	b.Wait(time.Hour)
	if err := b.Store.RevokeKey(t.Context(), rotated[:13], b.Now()); err != nil || works(old) || works(rotated) {
		t.Errorf("an ended key works (%v)", err)
	}
	if _, err := b.Store.RotateKey(t.Context(), rotated, b.Now(), time.Hour); err == nil || works(rotated) {
		t.Error("a revoked key was rotated")
	}
}
