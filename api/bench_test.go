package api_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/tacit/tacit/api"
	"github.com/tacit/tacit/api/wire"
	"github.com/tacit/tacit/internal/testbed"
	"github.com/tacit/tacit/web/page"
)

// BenchmarkAPI times every call and the hosted page over loopback, on simulated evidence, with each change flushed to disk.
func BenchmarkAPI(b *testing.B) {
	testbed.TimeCalls(b, func(t testing.TB, size testbed.Size) testbed.Calls { return newTimed(t, size).Calls })
}

func TestTheBenchmarkHasEveryRoute(t *testing.T) {
	b := newTimed(t, testbed.Sizes()["small"])
	b.Cover(t, map[string]http.Handler{"": api.New(b.Service, api.Options{}), page.Path: page.Handler(b.Service, page.Options{})})
}

// timed is a table of calls, made by or about one customer.
type timed struct {
	*testbed.Bed
	testbed.Calls
	size testbed.Size
	c    *testbed.Customer
}

func newTimed(t testing.TB, size testbed.Size) *timed {
	bed := testbed.New(t, func(b *testbed.Bed) {
		b.Options.Config.Defaults.Page.Logo, b.Options.Config.Defaults.Page.LogoType = []byte("<svg/>"), "image/svg+xml"
	})
	bed.Bank.Client = http.DefaultClient // checking replies against the description would cost more than making them
	b := &timed{bed, testbed.Calls{}, size, bed.Practised(size.Past)}
	b.addDocuments()
	b.addVerifications()
	b.addSessions()
	b.addUsers()
	b.addDialect()
	return b
}

// request is a call whose id takes the place of the route's first parameter. Without a token, it has the bank's key.
type request struct {
	id, token string
	body      any
	headers   []string
}

func (b *timed) add(route string, want int, prepare func() request) {
	b.Calls[route] = func() func() {
		r := prepare()
		method, path, _ := strings.Cut(route, " ")
		if before, rest, has := strings.Cut(path, "{"); has {
			_, after, _ := strings.Cut(rest, "}")
			path = before + r.id + after
		}
		if _, isText := r.body.(string); !isText && r.body != nil {
			r.body = string(testbed.Must(json.Marshal(r.body)))
		}
		if r.token == "" {
			r.token = b.Bank.Key
		}
		return func() { b.Request(r.token, method, path, r.body, r.headers...).Is(want) }
	}
}

func fixed(r request) func() request { return func() request { return r } }

func (b *timed) addDocuments() {
	for _, path := range []string{"/healthz", "/readyz", "/.well-known/jwks.json", "/docs", "/openapi.yaml", "/v1/verifications"} {
		b.add("GET "+path, 200, fixed(request{}))
	}
	b.add("GET /collector/v1/{module}", 200, fixed(request{id: "core.js"}))
	b.add("GET /verify/assets/{name}", 200, fixed(request{id: "page.js"}))
	for _, action := range []string{"status", "consent", "ready", "evidence", "check", "resend", "window"} {
		b.add("OPTIONS /v1/device/"+action, 204, fixed(request{}))
	}
}

func (b *timed) addVerifications() {
	type body = func(*testbed.Started) any
	none := func(*testbed.Started) any { return nil }
	later := func(*testbed.Started) any {
		b.Wait(time.Minute)
		return nil
	}
	recording := func(*testbed.Started) any { return b.size.Stretch(b.c.AtHome()) }
	guess := func(v *testbed.Started) any { return JSON{"code": v.Code(), "evidence": recording(v)} }
	decided := func(v *testbed.Started) any {
		v.Post("check", guess(v)).Is(200)
		return JSON{"verdict": "genuine"}
	}
	for route, c := range map[string]struct {
		want int
		body body
	}{
		"GET /v1/verifications/{id}":           {200, none},
		"POST /v1/verifications/{id}/evidence": {204, recording},
		"POST /v1/verifications/{id}/check":    {200, guess},
		"POST /v1/verifications/{id}/resend":   {200, later},
		"POST /v1/verifications/{id}/cancel":   {200, none},
		"POST /v1/verifications/{id}/feedback": {200, decided},
		"GET /v1/device/status":                {200, none},
		"POST /v1/device/consent":              {200, func(*testbed.Started) any { return JSON{"consent": true} }},
		"POST /v1/device/evidence":             {204, recording},
		"POST /v1/device/check":                {200, guess},
		"POST /v1/device/resend":               {200, later},
	} {
		b.add(route, c.want, func() request {
			v := b.c.Pending("now")
			if strings.Contains(route, "/device/") {
				return request{token: v.DeviceToken, body: c.body(v)}
			}
			return request{id: v.ID, body: c.body(v)}
		})
	}
	b.add("POST /v1/verifications", 201, func() request {
		b.Wait(time.Hour)
		return request{body: b.c.Start}
	})
	b.add("POST /v1/device/ready", 200, func() request { return request{token: b.c.Pending("on_ready").DeviceToken} })
	for _, query := range []string{"limit=200", "status=denied", "outcome=deny", "outcome=deny&user_id=" + b.c.Start.UserID} {
		b.add("GET /v1/verifications?"+query, 200, fixed(request{}))
	}
	for _, part := range []string{"", "/logo", "/qr"} {
		b.add("GET /verify/{token}"+part, 200, func() request { return request{id: b.c.Pending("now").DeviceToken} })
	}
	b.add("POST /verify/{token}", 200, func() request {
		v := b.c.Pending("now")
		v.Device("evidence", recording(v)).Is(204)
		return request{id: v.DeviceToken, body: "do=check&code=" + v.Code(), headers: []string{"Content-Type", "application/x-www-form-urlencoded"}}
	})
	b.Calls["POST "+api.TwilioStatusPath+"{message_id}"] = func() func() {
		address := testbed.PublicURL + api.TwilioStatusPath + b.c.Pending("now").ID + "-1"
		return func() { b.Callback(address, testbed.TwilioToken, url.Values{"MessageStatus": {"delivered"}}).Is(204) }
	}
}

// addSessions has a customer of its own, who logs in while walking. A window has one size.
func (b *timed) addSessions() {
	s := &stroll{Bed: b.Bed, Customer: b.Veteran(b.size.Past)}
	b.Call(http.MethodDelete, "/v1/users/"+s.Customer.Start.UserID+"/profile", nil).Is(204) // which holds a pickup
	again := func() *stroll {
		b.Wait(time.Hour)
		s = s.again()
		b.Wait(5 * time.Second)
		return s
	}
	for range 10 {
		again()
	}
	b.add("POST /v1/sessions", 201, func() request {
		b.Wait(time.Hour)
		return request{body: JSON{"verification_id": s.Login(b.World.Walk(owner, s.Phone, 0), approved).ID}}
	})
	b.add("GET /v1/sessions/{id}", 200, func() request { return request{id: again().ID} })
	b.add("POST /v1/sessions/{id}/end", 200, func() request { return request{id: again().ID} })
	b.add("POST /v1/sessions/{id}/evidence", 200, func() request { return request{id: again().ID, body: s.window(owner)} })
	b.add("POST /v1/device/window", 204, func() request { return request{token: again().SessionToken, body: s.window(owner)} })
}

func (b *timed) addUsers() {
	user, number := b.c.Start.UserID, JSON{"phone": b.c.Start.Phone}
	for _, part := range []string{"", "/export", "/devices"} {
		b.add("GET /v1/users/{user_id}"+part, 200, fixed(request{id: user}))
	}
	b.add("PUT /v1/users/{user_id}/phone", 204, fixed(request{id: user, body: number}))
	b.add("POST /v1/users/{user_id}/unlock", 204, fixed(request{id: user}))
	b.add("POST /v1/numbers/unlock", 204, fixed(request{body: number}))
	b.add("POST /v1/numbers/erase", 204, fixed(request{body: number}))
	another := func() request { return request{id: b.Veteran(b.size.Past).Start.UserID} }
	b.add("DELETE /v1/users/{user_id}", 204, another)
	b.add("DELETE /v1/users/{user_id}/profile", 204, another)
	revoked := b.Veteran(b.size.Past)
	path := "/v1/users/" + revoked.Start.UserID + "/devices/" + revoked.Enrolled().Devices[0].ID
	b.Calls["DELETE /v1/users/{user_id}/devices/{device_id}"] = func() func() {
		return func() { b.Call(http.MethodDelete, path, nil).Is(204) }
	}
}

func (b *timed) addDialect() {
	d := dialect{b.Bed, b.NewKey("acme", true), serviceSID, b.c.Start.Phone}
	const service = " /v2/Services/{ServiceSid}"
	b.Calls["POST"+service+"/Verifications"] = func() func() {
		b.Wait(time.Hour)
		return func() { d.trySend("").Is(201) }
	}
	for route, call := range map[string]func(sid, code string){
		"GET" + service + "/Verifications/{Sid}":  func(sid, _ string) { d.call(http.MethodGet, "/Verifications/"+sid, "").Is(200) },
		"POST" + service + "/Verifications/{Sid}": func(sid, _ string) { d.call(http.MethodPost, "/Verifications/"+sid, "Status=canceled").Is(200) },
		"POST" + service + "/VerificationCheck":   func(_, code string) { d.judged(d.checkNumber(code), wire.TwilioCheckStatus(approved)) },
	} {
		b.Calls[route] = func() func() {
			b.Wait(time.Hour)
			sid := d.send("")
			code := d.code(sid)
			return func() { call(sid, code) }
		}
	}
}
