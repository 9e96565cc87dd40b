package api_test

import (
	"context"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/tacit/tacit/api"
	"github.com/tacit/tacit/api/wire"
	"github.com/tacit/tacit/internal/testbed"
	"github.com/tacit/tacit/otp/sms"
)

// impatient gives up on a call as soon as the mock falls silent, in place of a ten-second wait.
type impatient struct {
	sms.Sender
	mock *testbed.Twilio
}

func (s impatient) Send(ctx context.Context, m sms.Message) sms.Result {
	ctx, giveUp := context.WithCancel(ctx)
	defer giveUp()
	s.mock.OnSilence.Store(giveUp)
	return s.Sender.Send(ctx, m)
}

func throughTwilio(b *testbed.Bed) {
	b.Options.Sender = impatient{&sms.Twilio{Account: b.Twilio.Account, From: "+15005550006", Callback: testbed.PublicURL + api.TwilioStatusPath}, b.Twilio}
}

func withFallback(b *testbed.Bed) {
	webhook := b.Options.Sender
	throughTwilio(b)
	b.Options.Sender = &sms.Failover{First: b.Options.Sender, Second: webhook, Now: b.Now}
}

func TestNobodyGetsTwoMessagesForOneSend(t *testing.T) {
	for _, c := range []struct {
		fault    testbed.Fault
		alone    wire.DeliveryStatus
		failover bool
		event    bool
	}{
		{testbed.Fault{Status: 429, Code: 20429}, "sent", true, false},
		{testbed.Fault{Status: 500, Code: 20500, Sends: true}, "unknown", false, true},
		{testbed.Fault{Status: 503}, "unknown", false, true},
		{testbed.Fault{Sends: true}, "unknown", false, true},
		{testbed.Fault{Status: 400, Code: 21211}, "failed", false, true},
		{testbed.Fault{Status: 401, Code: 20003}, "failed", true, true},
	} {
		b, events := withEvents(t, throughTwilio)
		b.Twilio.Fail(c.fault)
		v := b.Start(nil)
		retry(b)
		if sent, _ := b.Twilio.Sent(); len(sent) > 1 || delivery(b, v).Status != c.alone || (len(events.of("delivery.failed")) == 1) != c.event {
			t.Errorf("%+v: %d messages, %+v", c.fault, len(sent), delivery(b, v))
		}
		if (len(events.of("alert.raised")) == 1) != (c.fault.Code == 20003) {
			t.Errorf("%+v: only the operator's own faults are alerts", c.fault)
		}

		b = testbed.New(t, withFallback)
		b.Twilio.Fail(c.fault)
		v = b.Start(nil)
		retry(b)
		if sent, calls := b.Twilio.Sent(); len(sent)+len(v.Texts()) > 1 || calls != 1 || (len(v.Texts()) == 1) != c.failover {
			t.Errorf("%+v with a fallback: %d and %d messages", c.fault, len(sent), len(v.Texts()))
		}
	}
}

func TestAGatewayThatIsDownIsPassedOverForAWhile(t *testing.T) {
	b := testbed.New(t, withFallback)
	b.Twilio.Fail(testbed.Fault{Status: 503})
	var gateways []string
	for i, wait := range []time.Duration{0, 10 * time.Second, 25 * time.Second} {
		b.Wait(wait)
		gateways = append(gateways, string(delivery(b, b.Start(stranger(i))).Gateway))
	}
	if got := strings.Join(gateways, " "); got != "twilio webhook twilio" {
		t.Error(got)
	}
}

func TestEachCountryHasItsSenderAndEachMessageItsLife(t *testing.T) {
	b := testbed.New(t, throughTwilio, func(b *testbed.Bed) { b.Options.Config.Defaults.Senders = map[string]string{"GB": "AcmeBank"} })
	delivery(b, b.Start(JSON{"phone": "+12015550123"}))
	v := b.Start(nil)
	b.Wait(40 * time.Second)
	v.Post("resend", nil).Is(200)
	b.Work()
	sent, _ := b.Twilio.Sent()
	if sent[0].Get("From") != "+15005550006" || sent[1].Get("From") != "AcmeBank" || sent[1].Get("ValidityPeriod") != "300" || sent[2].Get("ValidityPeriod") != "260" {
		t.Error(sent)
	}
}

func TestCallbacksOutOfOrder(t *testing.T) {
	b, events := withEvents(t, throughTwilio)
	b.Twilio.Fail(testbed.Fault{Status: 500, Sends: true})
	lost := b.Start(nil)
	b.Work()
	bounced := b.Start(stranger(1))
	b.Work()
	sent, _ := b.Twilio.Sent()
	report := func(message int, token, status, code string) testbed.Reply {
		return b.Callback(sent[message].Get("StatusCallback"), token, url.Values{"MessageSid": {"SM1"}, "MessageStatus": {status}, "ErrorCode": {code}, "To": {"+44 1"}})
	}

	report(0, "another token", "delivered", "").Refused(401, "unauthorized")
	for _, status := range []string{"delivered", "sent", "sending", "delivered", "something new"} {
		report(0, testbed.TwilioToken, status, "").Is(204)
	}
	var timeline []string
	for _, event := range delivery(b, lost).Timeline {
		timeline = append(timeline, string(event.Status))
	}
	if got := strings.Join(timeline, " "); delivery(b, lost).Status != "delivered" || got != "queued unknown delivered sent sending" {
		t.Errorf("%s, after %s", delivery(b, lost).Status, got)
	}

	for _, status := range []string{"undelivered", "undelivered", "sent"} {
		report(1, testbed.TwilioToken, status, "30003").Is(204)
	}
	retry(b)
	failures := events.of("delivery.failed")
	if after, _ := b.Twilio.Sent(); len(after) != 2 || delivery(b, bounced).Status != "undelivered" || len(failures) != 2 || !strings.Contains(failures[1].Data.Delivery.Detail, "30003") {
		t.Errorf("%+v\n%+v", delivery(b, bounced), failures)
	}
	b.Callback(testbed.PublicURL+api.TwilioStatusPath+lost.ID+"-9", testbed.TwilioToken, url.Values{"MessageStatus": {"sent"}}).Is(204)
}
