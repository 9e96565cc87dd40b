package api

import (
	"net/url"

	"github.com/tacit/tacit/internal/refusal"
	"github.com/tacit/tacit/otp/sms"
)

// TwilioStatusPath is where Twilio reports on a message, whose id follows.
const TwilioStatusPath = "/v1/twilio/status/"

// twilioStatus takes a status callback. The signature has no timestamp, so a
// callback can be replayed, and recording one twice changes nothing.
func (a *api) twilioStatus(c *call) error {
	body, err := c.read(plainBody)
	if err != nil {
		return err
	}
	id := c.param("message_id")
	form, err := url.ParseQuery(string(body))
	if err != nil || a.twilio == nil || !a.twilio.Signed(a.login.PublicURL(TwilioStatusPath+url.PathEscape(id)), form, c.request.Header.Get("X-Twilio-Signature")) {
		return refusal.New(refusal.Unauthorized, "the request is not signed by the configured Twilio account for the public URL")
	}
	if report, known := sms.TwilioReport(form); known {
		err = a.login.Report(c.context(), id, report)
	}
	return c.done(err)
}
