package sms_test

import (
	"context"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/tacit/tacit/internal/testbed"
	"github.com/tacit/tacit/otp/sms"
)

var message = sms.Message{ID: "VE1-1", Verification: "VE1", To: "+447400000001", Text: "012345 & more", Life: 260 * time.Second}

func TestTwilioGetsTheMessageAndItsRemainingLife(t *testing.T) {
	mock := testbed.NewTwilio(t)
	service := "MG" + strings.Repeat("0", 32)
	for _, from := range []string{"MGBank", service} {
		result := (&sms.Twilio{Account: mock.Account, From: from}).Send(t.Context(), message)
		if result.Outcome != sms.Accepted || !strings.HasPrefix(result.Reference, "SM") {
			t.Errorf("%+v", result)
		}
	}
	sent, _ := mock.Sent()
	if m := sent[0]; m.Get("To") != message.To || m.Get("Body") != message.Text || m.Get("ValidityPeriod") != "260" || m.Get("From") != "MGBank" {
		t.Error(m)
	}
	if m := sent[1]; m.Get("MessagingServiceSid") != service || m.Has("From") {
		t.Error(m)
	}
}

func TestWhatEachTwilioFailureMeans(t *testing.T) {
	mock := testbed.NewTwilio(t)
	for fault, want := range map[testbed.Fault]sms.Outcome{
		{Status: 429, Code: 20429}: sms.NotTaken,
		{Status: 429}:              sms.NotTaken,
		{Status: 400, Code: 21211}: sms.Rejected,
		{Status: 400, Code: 21610}: sms.Rejected,
		{Status: 400, Code: 21606}: sms.Misconfigured,
		{Status: 401, Code: 20003}: sms.Misconfigured,
		{Status: 500, Code: 20500}: sms.Unsure,
		{Status: 503, Code: 20503}: sms.Unsure,
		{Status: 502}:              sms.Unsure,
	} {
		mock.Fail(fault)
		if got := (&sms.Twilio{Account: mock.Account, From: "Acme"}).Send(t.Context(), message); got.Outcome != want || strings.Contains(got.Detail, "7400") {
			t.Errorf("%+v: got %+v", fault, got)
		}
	}
}

func TestATimeOutIsUnsureButARefusedConnectionIsNot(t *testing.T) {
	mock := testbed.NewTwilio(t)
	mock.Fail(testbed.Fault{Sends: true})
	ctx, giveUp := context.WithCancel(t.Context())
	mock.OnSilence.Store(giveUp)
	if got := (&sms.Twilio{Account: mock.Account, From: "Acme"}).Send(ctx, message); got.Outcome != sms.Unsure {
		t.Errorf("%+v", got)
	}

	gone := httptest.NewServer(nil)
	gone.Close()
	account := testbed.Must(sms.NewTwilioAccount(testbed.TwilioSID, testbed.TwilioToken, testbed.Must(url.Parse(gone.URL))))
	if got := (&sms.Twilio{Account: account, From: "Acme"}).Send(t.Context(), message); got.Outcome != sms.NotTaken {
		t.Errorf("%+v", got)
	}
}

func TestTwilioIsGivenOnlyACallbackThatItWouldTake(t *testing.T) {
	for address, want := range map[string]bool{
		"https://otp.bank.example": true, "http://203.0.113.7:8080": true,
		"http://localhost:8080": false, "http://127.0.0.1:8080": false, "http://[::1]": false, "https://10.0.0.7": false, "https://my_host.example": false,
	} {
		if sms.TwilioCanCall(testbed.Must(url.Parse(address))) != want {
			t.Errorf("%s: want %t", address, want)
		}
	}
}
