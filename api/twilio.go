package api

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/tacit/tacit/api/wire"
	"github.com/tacit/tacit/internal/login"
	"github.com/tacit/tacit/internal/refusal"
	"github.com/tacit/tacit/otp"
)

var (
	serviceSIDForm = regexp.MustCompile(`^VA[0-9A-Za-z]{1,32}$`)
	accountSIDForm = regexp.MustCompile(`^AC[0-9A-Za-z]{1,32}$`)
)

// dialect serves a call in the Twilio Verify v2 dialect. The caller always gets a
// Service, which is what keeps the bank API's verifications out of its reach.
func (a *api) dialect(h handler) http.HandlerFunc {
	h = a.within(a.lanes.bank, h)
	return a.serve(anyone, func(c *call) (err error) {
		_, key, _ := c.request.BasicAuth()
		if c.caller, err = a.keyHolder(c.request, key); err != nil {
			return err
		}
		if !c.caller.Key.Twilio {
			return refusal.New(refusal.Unauthorized, "this API key was not made with --twilio")
		}
		if c.caller.Service = c.param("ServiceSid"); !serviceSIDForm.MatchString(c.caller.Service) {
			return refusal.New(refusal.NotFound, "a service SID is VA and then up to 32 letters and digits")
		}
		return h(c)
	})
}

func (a *api) twilioCreate(c *call) error {
	to, request, err := c.twilioCreateForm()
	if err != nil {
		return err
	}
	view, err := a.login.SendCode(c.context(), c.caller, to, request)
	if err != nil {
		return err
	}
	return c.reply(http.StatusCreated, a.twilioVerification(c, view))
}

// twilioFetch finds only what is pending, since Twilio deletes a verification that has ended.
func (a *api) twilioFetch(c *call) error {
	if _, err := c.form(); err != nil {
		return err
	}
	id, err := a.twilioTarget(c)
	if err != nil {
		return err
	}
	view, err := a.login.Get(c.context(), c.caller, id)
	if err != nil {
		return err
	}
	if view.Status != otp.Pending {
		return refusal.New(refusal.NotFound, "the verification is no longer pending")
	}
	return c.reply(http.StatusOK, a.twilioVerification(c, view))
}

func (a *api) twilioCancel(c *call) error {
	form, err := c.form("Status")
	if err != nil {
		return err
	}
	if err := cmp.Or(
		required("Status", form.Get("Status")),
		unless(form.Get("Status") == "canceled", "Status", "must be canceled; only the right code approves a verification"),
	); err != nil {
		return err
	}
	id, err := a.twilioTarget(c)
	if err != nil {
		return err
	}
	view, err := a.login.Cancel(c.context(), c.caller, id)
	if err != nil {
		return err
	}
	reply := a.twilioVerification(c, view)
	reply.DateUpdated = twilioTime(a.login.Now())
	return c.reply(http.StatusOK, reply)
}

// twilioTarget returns the id of the verification that the path names, by its SID or by its number.
func (a *api) twilioTarget(c *call) (string, error) {
	sid := c.param("Sid")
	switch {
	case strings.HasPrefix(sid, "VE"):
		return sid, nil
	case !strings.HasPrefix(sid, "+"):
		return "", refusal.New(refusal.NotFound, "there is no such verification")
	}
	id, err := a.login.PendingCode(c.context(), c.caller, sid)
	if refusal.Is(err, refusal.Blocked) || refusal.Is(err, refusal.Locked) {
		err = refusal.New(refusal.NotFound, "the number is blocked, and has no pending verification")
	}
	return id, err
}

func (a *api) twilioCheck(c *call) error {
	check, err := c.twilioCheckForm()
	if err != nil {
		return err
	}
	id := check.sid
	if check.to != "" {
		if id, err = a.login.PendingCode(c.context(), c.caller, check.to); err != nil {
			return err
		}
		if check.sid != "" && check.sid != id {
			return refusal.New(refusal.NotFound, "that verification is not the one pending for this number")
		}
	}
	status := wire.TwilioCheckStatusApproved
	view, err := a.login.Check(c.context(), c.caller, id, check.guess)
	if refusal.Is(err, refusal.WrongCode) {
		// A wrong code is no error to Twilio, even the last that is allowed.
		status = wire.TwilioCheckStatusPending
		view, err = a.login.Get(c.context(), c.caller, id)
	}
	if err != nil {
		return err
	}
	v := a.twilioVerification(c, view)
	return c.reply(http.StatusOK, wire.TwilioCheck{
		Sid: v.Sid, ServiceSid: v.ServiceSid, AccountSid: v.AccountSid, To: v.To, Channel: v.Channel,
		Status: status, Valid: status == wire.TwilioCheckStatusApproved, Amount: v.Amount, Payee: v.Payee,
		DateCreated: v.DateCreated, DateUpdated: twilioTime(a.login.Now()),
	})
}

func (a *api) twilioVerification(c *call, v *login.View) *wire.TwilioVerification {
	reply := &wire.TwilioVerification{
		Sid: v.ID, ServiceSid: v.Service, To: v.Phone, Channel: smsChannel, Status: wire.TwilioVerificationStatus(v.Status),
		DateCreated: twilioTime(v.Created), URL: a.login.PublicURL("/v2/Services/" + v.Service + "/Verifications/" + v.ID),
	}
	if user, _, _ := c.request.BasicAuth(); accountSIDForm.MatchString(user) {
		reply.AccountSid = &user
	}
	if t := v.Transaction; t != nil {
		reply.Amount, reply.Payee = &t.Amount, &t.Payee
	}
	for i, delivery := range v.Deliveries {
		digest := sha256.Sum256(fmt.Appendf(nil, "%s %d", v.ID, i))
		reply.DateUpdated = twilioTime(delivery.Events[0].At)
		reply.SendCodeAttempts = append(reply.SendCodeAttempts, wire.TwilioSendAttempt{
			AttemptSid: fmt.Sprintf("VL%x", digest[:16]), Channel: smsChannel, Time: reply.DateUpdated,
		})
	}
	return reply
}

// twilioTime gives the only form that all of Twilio's clients parse: whole seconds, in UTC.
func twilioTime(t time.Time) time.Time { return t.Truncate(time.Second).UTC() }
