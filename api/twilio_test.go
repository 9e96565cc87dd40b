package api_test

import (
	"encoding/base64"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/tacit/tacit/api/wire"
	"github.com/tacit/tacit/internal/testbed"
)

const (
	accountSID = "AC0123456789abcdef0123456789abcdef"
	serviceSID = "VA0123456789abcdef0123456789abcdef"
)

// dialect is a caller of the Twilio Verify dialect. Its number is user u1's.
type dialect struct {
	*testbed.Bed
	key, service, to string
}

func newDialect(t testing.TB) dialect {
	b := testbed.New(t)
	return dialect{b, b.NewKey("acme", true), serviceSID, testbed.Number(1)}
}

func (d dialect) call(method, path, form string, headers ...string) testbed.Reply {
	d.T.Helper()
	return d.Request("", method, "/v2/Services/"+d.service+path, form, append([]string{
		"Authorization", "Basic " + base64.StdEncoding.EncodeToString([]byte(accountSID+":"+d.key)),
		"Content-Type", "application/x-www-form-urlencoded",
	}, headers...)...)
}

func (d dialect) trySend(more string) testbed.Reply {
	return d.call(http.MethodPost, "/Verifications", "Channel=sms&To="+url.QueryEscape(d.to)+more)
}

func (d dialect) send(more string) (sid string) {
	d.T.Helper()
	return testbed.Decode[wire.TwilioVerification](d.trySend(more).Is(201)).Sid
}

func (d dialect) code(sid string) string { return testbed.Must(d.Gateway.Code(d.T.Context(), sid)) }

func (d dialect) check(sid, code, more string) testbed.Reply {
	return d.call(http.MethodPost, "/VerificationCheck", "VerificationSid="+sid+"&Code="+code+more)
}

func (d dialect) checkNumber(code string) testbed.Reply {
	return d.call(http.MethodPost, "/VerificationCheck", "To="+url.QueryEscape(d.to)+"&Code="+code)
}

func (d dialect) judged(r testbed.Reply, want wire.TwilioCheckStatus) {
	d.T.Helper()
	if check := testbed.Decode[wire.TwilioCheck](r.Is(200)); check.Status != want || check.Valid != (want == "approved") {
		d.T.Fatalf("want %s: %s", want, r.Body)
	}
}

func (d dialect) refused(r testbed.Reply, status, code int) (message string) {
	d.T.Helper()
	e := testbed.Decode[wire.TwilioError](r.Is(status))
	if e.Code != code || e.Status != status {
		d.T.Fatalf("want the error %d: %s", code, r.Body)
	}
	return e.Message
}

// cannotSee fails the test if any call finds the verification.
func (d dialect) cannotSee(sid string) {
	d.T.Helper()
	for _, name := range []string{sid, d.to} {
		d.refused(d.call(http.MethodGet, "/Verifications/"+name, ""), 404, 20404)
		d.refused(d.call(http.MethodPost, "/Verifications/"+name, "Status=canceled"), 404, 20404)
	}
	d.refused(d.check(sid, d.code(sid), ""), 404, 20404)
	d.refused(d.checkNumber(d.code(sid)), 404, 20404)
}

func TestTwilioNeedsItsOwnKindOfKey(t *testing.T) {
	d := newDialect(t)
	v := d.Start(nil)
	for _, d.key = range []string{"", "wrong", d.Bank.Key, v.DeviceToken} {
		d.refused(d.trySend(""), 401, 20003)
		d.refused(d.checkNumber("0000"), 401, 20003)
		d.refused(d.call(http.MethodGet, "/Verifications/"+v.ID, ""), 401, 20003)
		d.refused(d.call(http.MethodPost, "/Verifications/"+v.ID, "Status=canceled"), 401, 20003)
	}
}

func TestTwilioResendsTheSameCodeOnce(t *testing.T) {
	d := newDialect(t)
	if statuses := together(8, func(int) testbed.Reply { return d.trySend("") }); statuses[201] != 1 || statuses[429] != 7 {
		t.Fatal(statuses)
	}
	if wait := d.trySend("").Header.Get("Retry-After"); wait != "30" {
		t.Errorf("Retry-After is %q", wait)
	}
	d.Wait(30 * time.Second)
	sid := d.send("&RiskCheck=enable&EnableSnaClientToken=false&Locale=es&AppHash=FA%2B9qCX9VSu")
	d.Service.Settle()
	sent := d.Gateway.Messages(sid)
	if len(sent) != 2 || !strings.Contains(sent[0].Text, d.code(sid)) || !strings.Contains(sent[1].Text, d.code(sid)) ||
		!strings.Contains(sent[1].Text, "es tu clave") || !strings.HasSuffix(sent[1].Text, "\nFA+9qCX9VSu") {
		t.Errorf("%+v", sent)
	}
}

func TestTwilioForgetsWhatHasEnded(t *testing.T) {
	d := newDialect(t)
	for _, end := range []func(sid string){
		func(sid string) { d.judged(d.check(sid, d.code(sid), ""), "approved") },
		func(sid string) { d.call(http.MethodPost, "/Verifications/"+sid, "Status=canceled").Is(200) },
		func(string) { d.Wait(5 * time.Minute) },
	} {
		sid := d.send("")
		end(sid)
		d.cannotSee(sid)
	}
}

func TestTwilioBindsTheCodeToAPayment(t *testing.T) {
	d := newDialect(t)
	const payment, other = "&Amount=€39.99&Payee=Acme+Inc.", "&Amount=€399.90&Payee=Acme+Inc."
	sid := d.send(payment)
	d.refused(d.check(sid, d.code(sid), ""), 400, 60206)
	d.refused(d.check(sid, d.code(sid), "&Amount=€39.99"), 400, 60206)
	d.judged(d.check(sid, d.code(sid), payment), "approved")
	if text := d.Gateway.Messages(sid)[0].Text; !strings.Contains(text, "€39.99") || !strings.Contains(text, "Acme Inc.") {
		t.Error(text)
	}

	replaced, voided := d.send(payment), d.send(other)
	d.refused(d.check(replaced, d.code(replaced), payment), 404, 20404)
	d.refused(d.check(voided, d.code(voided), payment), 404, 20404)
	d.refused(d.check(voided, d.code(voided), other), 404, 20404)
}

func TestTwilioRefusesWhatItCannotHonour(t *testing.T) {
	d := newDialect(t)
	for _, field := range []string{
		"CustomFriendlyName=x", "CustomMessage=x", "SendDigits=1", "CustomCode=1234", "RateLimits={}", "ChannelConfiguration={}",
		"TemplateSid=HJ1", "TemplateCustomSubstitutions={}", "Templates=[]", "DeviceIp=192.0.2.1", "Tags={}", "locale=en",
		"RiskCheck=disable", "EnableSnaClientToken=true", "Channel=sms", "Locale=!", "AppHash=short", "Payee=%ff&Amount=1",
		"Amount=" + strings.Repeat("9", 41) + "&Payee=x",
	} {
		name, _, _ := strings.Cut(field, "=")
		if message := d.refused(d.trySend("&"+field), 400, 60200); !strings.Contains(message, name) {
			t.Errorf("%s: %s", field, message)
		}
	}
	sid := d.send("") // no refused call began the wait to resend
	for _, c := range []struct {
		path, form   string
		status, code int
	}{
		{"/Verifications", "To=%2B447400000002&Channel=call", 400, 60200},
		{"/Verifications", "To=%2B447400000002", 400, 60200},
		{"/Verifications", "To=07400000002&Channel=sms", 400, 60200},
		{"/Verifications", "To=%zz", 400, 60200},
		{"/Verifications", strings.Repeat("x", 40<<10), 400, 60200},
		{"/Verifications?CustomCode=1234", "To=%2B447400000002&Channel=sms", 400, 60200},
		{"/Verifications", "To=%2B442079460000&Channel=sms", 403, 60205},
		{"/Verifications", "To=%2B33612345678&Channel=sms", 403, 60605},
		{"/Verifications", "To=%2B447400000002&Channel=sms&Payee=x", 400, 60206},
		{"/Verifications/" + sid, "Status=approved", 400, 60200},
		{"/Verifications/" + sid, "", 400, 60200},
		{"/VerificationCheck", "Code=1234", 400, 60221},
		{"/VerificationCheck", "Code=123&VerificationSid=" + sid, 400, 60200},
		{"/VerificationCheck", "Code=1234&SnaClientToken=x&VerificationSid=" + sid, 400, 60200},
		{"/VerificationCheck", "Code=" + d.code(sid) + "&To=%2B447400000002&VerificationSid=" + sid, 404, 20404},
		{"/VerificationCheck", "Code=" + d.code(sid) + "&To=%2B447400000001&VerificationSid=VE1", 404, 20404},
		{"/RateLimits", "", 404, 20404},
	} {
		d.refused(d.call(http.MethodPost, c.path, c.form), c.status, c.code)
	}
	d.refused(d.call(http.MethodDelete, "/Verifications/"+sid, ""), 405, 20004)
	d.refused(d.call(http.MethodPost, "/Verifications", "{}", "Content-Type", "application/json"), 400, 60200)
	if v := testbed.Decode[wire.Verification](d.Call(http.MethodGet, "/v1/verifications/"+sid, nil)); v.AttemptsLeft != 5 {
		t.Errorf("a refused call used a guess: %+v", v)
	}
}

func FuzzTwilioForms(f *testing.F) {
	f.Add("To=%2B447400000001&Channel=sms&Amount=1&Payee=x")
	f.Add("VerificationSid=VE1&Code=1234&%ff=%")
	f.Add("\xff=\xff")
	d := newDialect(f)
	f.Fuzz(func(t *testing.T, form string) {
		for _, path := range []string{"/Verifications", "/VerificationCheck"} {
			request := testbed.Must(http.NewRequest(http.MethodPost, d.Bank.URL+"/v2/Services/"+serviceSID+path, strings.NewReader(form)))
			request.SetBasicAuth(accountSID, d.key)
			request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
			reply, err := http.DefaultClient.Do(request)
			if err != nil {
				t.Fatal(err)
			}
			if _ = reply.Body.Close(); reply.StatusCode >= 500 || reply.Header.Get("Content-Type") != "application/json" {
				t.Errorf("%s gave %s %v", path, reply.Status, reply.Header)
			}
		}
	})
}
