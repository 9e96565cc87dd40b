package sms

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/twilio/twilio-go/client"
	messaging "github.com/twilio/twilio-go/rest/api/v2010"
)

// TwilioAccount is a Twilio account's credentials, and the way to its API.
type TwilioAccount struct {
	sid, token string
	// endpoint stands in for Twilio's hosts when it is set.
	endpoint  *url.URL
	transport http.RoundTripper
}

var (
	accountSID = regexp.MustCompile(`^AC[[:xdigit:]]{32}$`)
	authToken  = regexp.MustCompile(`^[[:alnum:]]+$`) // twilio-go refuses anything else
)

// NewTwilioAccount checks the form of the credentials. The endpoint is nil, or
// the address of a proxy or a mock that stands in for Twilio.
func NewTwilioAccount(sid, token string, endpoint *url.URL) (*TwilioAccount, error) {
	if !accountSID.MatchString(sid) {
		return nil, errors.New("a Twilio account SID must be AC followed by 32 hexadecimal digits")
	}
	if !authToken.MatchString(token) {
		return nil, errors.New("a Twilio auth token must be letters and digits only")
	}
	return &TwilioAccount{sid, token, endpoint, newTransport()}, nil
}

// client returns a client for one call. twilio-go takes no context and hides how
// far a request got, so the attempt carries both.
func (a *TwilioAccount) client(ctx context.Context) (*client.Client, *attempt) {
	try := &attempt{ctx: ctx, transport: a}
	c := &client.Client{
		Credentials: client.NewCredentials(a.sid, a.token),
		HTTPClient: &http.Client{
			Transport:     try,
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
	}
	c.SetAccountSid(a.sid)
	return c, try
}

// RoundTrip sends a request to Twilio, or to the endpoint that stands in for it.
func (a *TwilioAccount) RoundTrip(request *http.Request) (*http.Response, error) {
	if a.endpoint != nil {
		request = request.Clone(request.Context())
		request.URL.Scheme, request.URL.Host, request.Host = a.endpoint.Scheme, a.endpoint.Host, ""
	}
	return a.transport.RoundTrip(request)
}

// Twilio sends through Twilio's Messages API.
type Twilio struct {
	Account *TwilioAccount
	// From is a number, an alphanumeric sender id or a Messaging Service SID.
	From string
	// Callback is the URL, up to a message's id, at which Twilio reports on it. It may be "".
	Callback string
}

var senderForm = regexp.MustCompile(`^(MG[[:xdigit:]]{32}|\+[1-9][0-9]{6,14}|[0-9]{3,8})$`)

// senderID must have a letter, so a number in national form is not one.
var senderID = regexp.MustCompile(`^[A-Za-z0-9 +_&-]*[A-Za-z][A-Za-z0-9 +_&-]*$`)

// CheckSender refuses what cannot be a Twilio sender.
func CheckSender(from string) error {
	if !senderForm.MatchString(from) && (len(from) > 11 || !senderID.MatchString(from)) {
		return errors.New("must be a number in E.164 form, a short code, a sender id of up to 11 letters and digits, or a Messaging Service SID")
	}
	return nil
}

// Send creates the message.
func (t *Twilio) Send(ctx context.Context, m Message) Result {
	// Twilio would otherwise keep trying for ten hours.
	params := (&messaging.CreateMessageParams{}).SetTo(m.To).SetBody(m.Text).SetValidityPeriod(max(1, int(m.Life/time.Second)))
	if from := cmp.Or(m.From, t.From); len(from) == 34 && strings.HasPrefix(from, "MG") {
		params.SetMessagingServiceSid(from)
	} else {
		params.SetFrom(from)
	}
	if t.Callback != "" {
		params.SetStatusCallback(t.Callback + m.ID)
	}
	c, try := t.Account.client(ctx)
	created, err := messaging.NewApiServiceWithClient(c).CreateMessage(params)
	result := Result{Gateway: "twilio"}
	switch {
	case try.err != nil:
		return try.unanswered(result.Gateway)
	case try.status/100 == 2:
		if result.Outcome = Accepted; err == nil && created.Sid != nil {
			result.Reference = *created.Sid
		}
	default:
		// Twilio's own message is left out, since it quotes the number.
		var code int
		result.Detail = fmt.Sprintf("HTTP %d", try.status)
		if refused, ok := errors.AsType[*client.TwilioRestError](err); ok && refused.Code != 0 {
			code = refused.Code
			result.Detail += fmt.Sprintf(", Twilio error %d", code)
		}
		result.Outcome = twilioOutcome(try.status, code)
	}
	return result
}

// twilioOutcome follows https://www.twilio.com/docs/api/errors. Messages have no
// idempotency key, so a 5xx is never tried again.
func twilioOutcome(status, code int) Outcome {
	const (
		invalidFrom, regionOff, unusableFrom, trialLimit        = 21212, 21408, 21606, 21608
		foreignFrom, mismatchedFrom, noSuchService, badCallback = 21659, 21660, 21701, 21609
	)
	switch code {
	case invalidFrom, regionOff, unusableFrom, trialLimit, foreignFrom, mismatchedFrom, noSuchService, badCallback:
		return Misconfigured
	}
	switch {
	case status == http.StatusTooManyRequests:
		return NotTaken
	case status == http.StatusBadRequest:
		return Rejected
	case status/100 == 3, status/100 == 4:
		return Misconfigured
	default:
		return Unsure
	}
}
