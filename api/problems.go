package api

import (
	"errors"
	"net/http"
	"strconv"
	"time"

	"github.com/tacit/tacit/api/wire"
	"github.com/tacit/tacit/internal/input"
	"github.com/tacit/tacit/internal/refusal"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/otp"
)

// The kinds of problem that arise only over HTTP.
const (
	malformed   refusal.Kind = "malformed"
	invalid     refusal.Kind = "invalid"
	wrongMethod refusal.Kind = "wrong-method"
	internal    refusal.Kind = "internal"
	unavailable refusal.Kind = "unavailable"
)

type problemType struct {
	status       int
	title, field string
}

var problemTypes = map[refusal.Kind]problemType{
	malformed:                 {http.StatusBadRequest, "The request is malformed", ""},
	refusal.Unauthorized:      {http.StatusUnauthorized, "The key or token is not accepted", ""},
	refusal.NoConsent:         {http.StatusForbidden, "There is no consent to this evidence", ""},
	refusal.NotFound:          {http.StatusNotFound, "Not found", ""},
	wrongMethod:               {http.StatusMethodNotAllowed, "The method is not allowed", ""},
	refusal.NotPending:        {http.StatusConflict, "The verification is no longer pending", ""},
	refusal.NotSent:           {http.StatusConflict, "The code has not been sent", ""},
	refusal.NoFeedback:        {http.StatusConflict, "This verification takes no feedback", ""},
	refusal.NoSession:         {http.StatusConflict, "This verification cannot open a session", ""},
	refusal.SessionEnded:      {http.StatusConflict, "The session has ended", ""},
	refusal.OtherDevice:       {http.StatusConflict, "The verification is bound to another device", ""},
	refusal.TooLarge:          {http.StatusRequestEntityTooLarge, "The request is too large", ""},
	invalid:                   {http.StatusUnprocessableEntity, "A value cannot be accepted", ""},
	refusal.InvalidPhone:      {http.StatusUnprocessableEntity, "The phone number is not valid", "phone"},
	refusal.NotMobile:         {http.StatusUnprocessableEntity, "The number cannot take an SMS", "phone"},
	refusal.CountryNotAllowed: {http.StatusUnprocessableEntity, "The number's country is not allowed", "phone"},
	refusal.WrongCode:         {http.StatusUnprocessableEntity, "The code is wrong", "code"},
	refusal.CodeVoided:        {http.StatusUnprocessableEntity, "The transaction has changed", "transaction"},
	refusal.KeyReused:         {http.StatusUnprocessableEntity, "The idempotency key was used for another request", ""},
	refusal.Blocked:           {http.StatusTooManyRequests, "The user is blocked", ""},
	refusal.Locked:            {http.StatusTooManyRequests, "The user is locked", ""},
	refusal.Paused:            {http.StatusTooManyRequests, "Sending to new numbers is paused", ""},
	refusal.TooSoon:           {http.StatusTooManyRequests, "It is too soon to resend", ""},
	refusal.TooManySends:      {http.StatusTooManyRequests, "Too many codes have been sent", ""},
	internal:                  {http.StatusInternalServerError, "Something went wrong", ""},
	unavailable:               {http.StatusServiceUnavailable, "The service is unavailable", ""},
}

// classify turns any error into a refusal, and the field at fault if there is one.
// An unknown error's text goes to the log and never to the caller.
func (a *api) classify(c *call, err error) (*refusal.Error, string) {
	if refused, ok := errors.AsType[*refusal.Error](err); ok {
		return refused, problemTypes[refused.Kind].field
	}
	if fault, ok := errors.AsType[*input.Error](err); ok {
		kind := invalid
		if fault.Malformed {
			kind = malformed
		}
		return &refusal.Error{Kind: kind, Detail: fault.Error()}, fault.Field
	}
	if errors.Is(err, store.ErrUnavailable) {
		if a.mayWarn() {
			a.logFailure(c, err)
		}
		return refusal.Wait(unavailable, a.login.Now().Add(time.Second), "the database is unavailable; try again, with the same Idempotency-Key if the request had one"), ""
	}
	a.logFailure(c, err)
	return refusal.New(internal, "the request failed; the service's log has the cause"), ""
}

// logFailure logs an error, unless the client has left.
func (a *api) logFailure(c *call, err error) {
	if c.context().Err() == nil {
		a.log.ErrorContext(c.context(), "a request failed", "route", routeOf(c.request), "error", err)
	}
}

// fail writes an error as an RFC 9457 problem document, or as Twilio would.
func (a *api) fail(c *call, err error) {
	refused, field := a.classify(c, err)
	if c.inTwilioDialect() {
		a.failTwilio(c, refused, field)
		return
	}
	kind := problemTypes[refused.Kind]
	problem := wire.Problem{
		Type: "/docs#" + string(refused.Kind), Code: string(refused.Kind), Title: kind.title, Status: kind.status,
		Detail: refused.Detail, Field: field, VerificationStatus: refused.Status,
	}
	if refused.Status != "" && c.fromDevice() {
		problem.VerificationStatus = string(deviceState(otp.Status(refused.Status)))
	}
	switch refused.Kind {
	case refusal.WrongCode:
		problem.AttemptsLeft = &refused.AttemptsLeft
	case refusal.Unauthorized:
		c.writer.Header().Set("WWW-Authenticate", "Bearer")
	}
	if problem.RetryAfter = a.retryAfter(c, refused); problem.RetryAfter > 0 {
		problem.RetryAt = refused.Until
	}
	if err := c.write(kind.status, "application/problem+json", problem); err != nil {
		c.writer.WriteHeader(kind.status)
	}
}

// retryAfter sets the Retry-After header if waiting helps, and returns its seconds.
func (a *api) retryAfter(c *call, refused *refusal.Error) int {
	if refused.Until.IsZero() {
		return 0
	}
	wait := max(1, seconds(refused.Until.Sub(a.login.Now())))
	c.writer.Header().Set("Retry-After", strconv.Itoa(wait))
	return wait
}

// seconds rounds up, so that a client who waits that long is not early.
func seconds(d time.Duration) int { return int((d + time.Second - 1) / time.Second) }
