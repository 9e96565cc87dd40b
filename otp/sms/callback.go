package sms

import (
	"net/url"
	"strconv"

	"github.com/twilio/twilio-go/client"
)

// Report is what a gateway says of a message after taking it.
type Report struct {
	Gateway, Reference string
	Status             Status
	Detail             string
}

// Signed reports whether Twilio signed a form that it posted. The address must be
// the public one that Twilio was given, whatever a proxy has made of it since.
func (a *TwilioAccount) Signed(address string, form url.Values, signature string) bool {
	fields := make(map[string]string, len(form))
	for name := range form {
		fields[name] = form.Get(name)
	}
	validator := client.NewRequestValidator(a.token)
	return validator.Validate(address, fields, signature)
}

var twilioStatuses = map[string]Status{
	"accepted": Queued, "scheduled": Queued, "queued": Queued, "sending": Sending, "sent": Sent,
	"delivered": Delivered, "read": Delivered,
	"undelivered": Undelivered, "partially_delivered": Undelivered, "failed": Undelivered, "canceled": Undelivered,
}

// TwilioReport reads a status callback. It reports false for a status that it does not know.
func TwilioReport(form url.Values) (Report, bool) {
	name := form.Get("MessageStatus")
	status, known := twilioStatuses[name]
	report := Report{Gateway: "twilio", Reference: form.Get("MessageSid"), Status: status, Detail: "Twilio reports " + name}
	if code, err := strconv.Atoi(form.Get("ErrorCode")); err == nil && code != 0 {
		report.Detail += ", error " + strconv.Itoa(code)
	}
	return report, known
}
