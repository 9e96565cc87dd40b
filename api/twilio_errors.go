package api

import (
	"net/http"
	"strconv"
	"strings"

	"github.com/tacit/tacit/api/wire"
	"github.com/tacit/tacit/internal/refusal"
)

// The kinds of refusal that arise only in the Twilio Verify dialect.
const (
	noTarget    refusal.Kind = "no-target"
	halfPayment refusal.Kind = "half-payment"
)

// twilioError is an entry of Twilio's error dictionary.
type twilioError struct {
	status, code int
	title        string
}

var (
	twilioInvalid  = twilioError{http.StatusBadRequest, 60200, "Invalid parameter"}
	twilioNotFound = twilioError{http.StatusNotFound, 20404, "The requested resource was not found"}
	twilioNoChecks = twilioError{http.StatusTooManyRequests, 60202, "Max check attempts reached"}
)

// twilioErrors leaves out the faults in a request, which are all twilioInvalid.
var twilioErrors = map[refusal.Kind]twilioError{
	refusal.Unauthorized:      {http.StatusUnauthorized, 20003, "Authenticate"},
	wrongMethod:               {http.StatusMethodNotAllowed, 20004, "Method not allowed"},
	refusal.NotFound:          twilioNotFound,
	refusal.NotPending:        twilioNotFound,
	refusal.CodeVoided:        twilioNotFound,
	refusal.TooSoon:           {http.StatusTooManyRequests, 20429, "Too many requests"},
	internal:                  {http.StatusInternalServerError, 20500, "Internal server error"},
	unavailable:               {http.StatusServiceUnavailable, 20503, "Service unavailable"},
	refusal.Blocked:           twilioNoChecks,
	refusal.Locked:            twilioNoChecks,
	refusal.TooManySends:      {http.StatusTooManyRequests, 60203, "Max send attempts reached"},
	refusal.NotMobile:         {http.StatusForbidden, 60205, "SMS is not supported by landline phone number"},
	halfPayment:               {http.StatusBadRequest, 60206, "'Amount' & 'Payee' params are required"},
	noTarget:                  {http.StatusBadRequest, 60221, "No target verification specified"},
	refusal.Paused:            {http.StatusForbidden, 60410, "Verification delivery attempt blocked"},
	refusal.CountryNotAllowed: {http.StatusForbidden, 60605, "Verification delivery attempt blocked"},
}

func (c *call) inTwilioDialect() bool { return strings.HasPrefix(c.request.URL.Path, "/v2/") }

// failTwilio writes a refusal in Twilio's shape. The field is as classify gives it.
func (a *api) failTwilio(c *call, refused *refusal.Error, field string) {
	switch {
	case refused.Kind == refusal.Unauthorized:
		c.writer.Header().Set("WWW-Authenticate", `Basic realm="Tacit"`)
	case refused.Kind == refusal.InvalidPhone:
		refused = refusal.New(invalid, "To: %s", refused.Detail)
	case refused.Kind == invalid && field == "transaction":
		refused = errHalfPayment()
	}
	kind, listed := twilioErrors[refused.Kind]
	if !listed {
		kind = twilioInvalid
	}
	a.retryAfter(c, refused)
	if err := c.reply(kind.status, wire.TwilioError{
		Status: kind.status, Code: kind.code, Message: kind.title + ": " + refused.Detail,
		MoreInfo: "https://www.twilio.com/docs/errors/" + strconv.Itoa(kind.code),
	}); err != nil {
		c.writer.WriteHeader(kind.status)
	}
}
