package sms

import (
	"net/netip"
	"net/url"
	"strconv"
	"strings"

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
	reference := strings.ToValidUTF8(form.Get("MessageSid"), "?") // it is stored, and the store reads only UTF-8
	report := Report{Gateway: "twilio", Reference: reference, Status: status, Detail: "Twilio reports " + name}
	if code, err := strconv.Atoi(form.Get("ErrorCode")); err == nil && code != 0 {
		report.Detail += ", error " + strconv.Itoa(code)
	}
	return report, known
}

// TwilioCanCall reports whether Twilio would take a callback at an address. It
// refuses the whole message otherwise (error 21609).
func TwilioCanCall(address *url.URL) bool {
	host := address.Hostname()
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.IsGlobalUnicast() && !ip.IsPrivate()
	}
	return strings.Contains(host, ".") && !strings.Contains(host, "_") && !strings.HasSuffix(host, ".localhost")
}
