package api_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/tacit/tacit/api"
	"github.com/tacit/tacit/internal/testbed"
)

// The client also checks each reply against openapi.yaml.
func FuzzBodies(f *testing.F) {
	const someEvidence = `{"device":{"id":"0123456789abcdef","kind":"phone"},"wifi":[{"bssid":"02:00:00:00:01:0a","rssi":-61}],"keys":[{"down":1,"up":96}]}`
	calls := []struct{ method, path, body string }{
		{http.MethodPost, "/v1/verifications", `{"user_id":"u","phone":"+447400900001","locale":"de","send":"on_ready","purpose":"payment","transaction":{"amount":"1.50","currency":"GBP","payee":"Ø"}}`},
		{http.MethodPost, "/v1/verifications/{id}/evidence", someEvidence},
		{http.MethodPost, "/v1/verifications/{id}/check", `{"code":"١٢٣ 456","evidence":` + someEvidence + `}`},
		{http.MethodPost, "/v1/verifications/{id}/feedback", `{"verdict":"fraud"}`},
		{http.MethodPost, "/v1/sessions", `{"verification_id":"VE00000000000000000000000000000000"}`},
		{http.MethodPut, "/v1/users/{user}/phone", `{"phone":"+44 7400 900002"}`},
		{http.MethodPost, "/v1/numbers/unlock", `{"phone":"+447400900002"}`},
		{http.MethodPost, "/v1/numbers/erase", `{"phone":"+447400900002"}`},
		{http.MethodPost, "/v1/device/consent", `{"consent":true}`},
		{http.MethodPost, "/v1/device/evidence", someEvidence},
		{http.MethodPost, "/v1/device/check", `{"code":"1"}`},
	}
	for i, call := range calls {
		f.Add(uint(i), call.body)
	}
	b := testbed.NewFuzzed(f)
	f.Fuzz(func(t *testing.T, which uint, body string) {
		b.Input(t)
		call, v, token := calls[which%uint(len(calls))], b.Pending(), b.Bank.Key
		if strings.HasPrefix(call.path, "/v1/device/") {
			token = v.DeviceToken
		}
		b.Request(token, call.method, strings.NewReplacer("{id}", v.ID, "{user}", v.UserID).Replace(call.path), body).Withstood()
	})
}

func FuzzListQueries(f *testing.F) {
	b := testbed.NewFuzzed(f)
	v := b.Pending()
	for name, value := range map[string]string{
		"user_id": v.UserID, "phone": " 447400000001", "status": "pending", "outcome": "deny", "limit": "1", "cursor": v.ID,
		"created_from": "2027-01-31T00:00:00 01:00", "created_before": "9999-12-31T23:59:59Z",
	} {
		f.Add(name, value)
	}
	f.Fuzz(func(t *testing.T, name, value string) {
		b.Input(t)
		b.Call(http.MethodGet, "/v1/verifications?"+url.Values{name: {value}}.Encode(), nil).Withstood()
	})
}

func FuzzIdsAndTokens(f *testing.F) {
	b := testbed.NewFuzzed(f)
	v := b.Pending()
	for _, seed := range []string{"", "/", v.ID, v.ID + ".", v.UserID, b.Bank.Key[:13], "a/b%\xff\x00"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		b.Input(t)
		for _, path := range []string{"/v1/verifications/", "/v1/sessions/", "/v1/users/"} {
			if strings.Trim(text, "/") != "" { // or the check against openapi.yaml takes the path for the list's
				b.Call(http.MethodGet, path+url.PathEscape(text), nil).Withstood()
			}
		}
		// A header cannot hold every byte.
		for _, path := range []string{"/v1/verifications", "/v1/device/status"} {
			b.Request(url.PathEscape(text), http.MethodGet, path, nil).Is(http.StatusUnauthorized)
		}
	})
}

func FuzzTwilioCallbacks(f *testing.F) {
	f.Add("-1", "MessageStatus=delivered&MessageSid=%ff")
	f.Add("-1", "MessageStatus=undelivered&MessageSid=SM1&ErrorCode=30003")
	f.Add("--1", "MessageStatus=delivered&MessageSid=%00")
	f.Add("-99999999999999999999", "MessageStatus=sent&MessageStatus=read")
	b := testbed.NewFuzzed(f)
	f.Fuzz(func(t *testing.T, ordinal, fields string) {
		b.Input(t)
		form, _ := url.ParseQuery(fields) // it keeps the fields that are well formed
		address := testbed.PublicURL + api.TwilioStatusPath + url.PathEscape(b.Pending().ID+ordinal)
		b.Callback(address, testbed.TwilioToken, form).Withstood()
		b.Pending().Get().Is(http.StatusOK)
		if reply := b.Callback(address, "another token", form); reply.Status < http.StatusBadRequest {
			t.Errorf("a wrong signature gave %d", reply.Status)
		}
	})
}
