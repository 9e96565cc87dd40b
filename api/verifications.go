package api

import (
	"cmp"
	"context"
	"net/http"

	"github.com/tacit/tacit/api/wire"
	"github.com/tacit/tacit/internal/input"
	"github.com/tacit/tacit/internal/login"
	"github.com/tacit/tacit/internal/proof"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/otp"
	"github.com/tacit/tacit/web/page"
)

func (a *api) start(c *call) error {
	var body wire.StartRequest
	if err := c.decode(&body, plainBody); err != nil {
		return err
	}
	request, err := startRequest(&body)
	if err != nil {
		return err
	}
	view, err := a.login.Start(c.context(), c.caller, request)
	if err != nil {
		return err
	}
	reply := verification(view)
	reply.DeviceToken = a.login.DeviceToken(view.ID)
	reply.PageURL = a.login.PublicURL(page.Path + "/" + reply.DeviceToken)
	c.writer.Header().Set("Location", a.login.PublicURL("/v1/verifications/"+view.ID))
	return c.reply(http.StatusCreated, reply)
}

// onVerification serves an operation that takes no body.
func (a *api) onVerification(operation func(context.Context, login.Caller, string) (*login.View, error)) handler {
	return func(c *call) error {
		if err := c.decode(nil, plainBody); err != nil {
			return err
		}
		return c.show(operation(c.context(), c.caller, c.verification()))
	}
}

func (a *api) addEvidence(c *call) error {
	var body wire.Evidence
	if err := c.decode(&body, evidenceBody); err != nil {
		return err
	}
	upload, err := c.upload("", &body)
	if err == nil {
		_, err = a.login.AddEvidence(c.context(), c.caller, c.verification(), upload)
	}
	return c.done(err)
}

// upload checks the evidence in a field of the body, and any proof of the body.
func (c *call) upload(field string, recorded *wire.Evidence) (login.Upload, error) {
	if err := recorded.Validate(); err != nil {
		return login.Upload{}, input.Within(field, err)
	}
	key, err := proof.Verify(c.request.Header.Get(proof.Header), c.verification(), c.body)
	return login.Upload{Evidence: recorded, Bytes: len(c.body), Key: key}, err
}

func (a *api) check(c *call) error {
	var body wire.CheckRequest
	if err := c.decode(&body, evidenceBody); err != nil {
		return err
	}
	return a.judge(c, body)
}

func (a *api) deviceCheck(c *call) error {
	var body wire.DeviceCheckRequest
	if err := c.decode(&body, evidenceBody); err != nil {
		return err
	}
	return a.judge(c, wire.CheckRequest{Code: body.Code, Evidence: body.Evidence})
}

func (a *api) judge(c *call, body wire.CheckRequest) error {
	upload, err := c.upload("evidence", body.Evidence)
	if err := cmp.Or(checkCode("code", body.Code), checkTransaction(body.Transaction), err); err != nil {
		return err
	}
	return c.show(a.login.Check(c.context(), c.caller, c.verification(), login.Guess{Code: body.Code, Transaction: body.Transaction, Upload: upload}))
}

func (a *api) consent(c *call) error {
	var body wire.ConsentRequest
	if err := c.decode(&body, plainBody); err != nil {
		return err
	}
	if body.Consent == nil {
		return input.Missing("consent")
	}
	general, audio := login.Answer{Given: body.Consent, Wording: body.ConsentWording}, login.Answer{Given: body.AudioConsent, Wording: body.AudioConsentWording}
	if err := cmp.Or(
		checkAnswer("consent", general), checkAnswer("audio_consent", audio),
		unless(*general.Given || audio.Given == nil || !*audio.Given, "audio_consent", "needs consent: true beside it"),
	); err != nil {
		return err
	}
	return c.show(a.login.Consent(c.context(), c.caller, c.verification(), general, audio))
}

func (a *api) feedback(c *call) error {
	var body wire.FeedbackRequest
	if err := c.decode(&body, plainBody); err != nil {
		return err
	}
	if err := cmp.Or(required("verdict", string(body.Verdict)), unless(body.Verdict == wire.VerdictGenuine || body.Verdict == wire.VerdictFraud, "verdict", "must be genuine or fraud")); err != nil {
		return err
	}
	return c.show(a.login.Feedback(c.context(), c.caller, c.verification(), store.Verdict(body.Verdict)))
}

// show replies with as much of a verification as the caller may know.
func (c *call) show(view *login.View, err error) error {
	switch {
	case err != nil:
		return err
	case c.fromDevice():
		return c.reply(http.StatusOK, deviceStatus(view))
	default:
		return c.reply(http.StatusOK, verification(view))
	}
}

func verification(v *login.View) *wire.Verification {
	reply := &wire.Verification{
		ID: v.ID, Status: wire.Status(v.Status), UserID: v.UserID, Phone: v.Phone, Purpose: v.Purpose, Transaction: v.Transaction,
		CreatedAt: v.Created, ExpiresAt: v.Expires, ExpiresIn: seconds(v.ExpiresIn), ResendIn: seconds(v.ResendIn),
		AttemptsLeft: v.AttemptsLeft, DecidedAt: v.Decided, Decision: v.Decision, Assertion: v.Assertion,
		Verdict: wire.Verdict(v.Verdict), Case: wire.VerificationCase(v.Case), Erased: v.Erased,
	}
	for _, d := range v.Deliveries {
		delivery := wire.Delivery{Status: wire.DeliveryStatus(d.Status), Gateway: wire.DeliveryGateway(d.Gateway), Reference: d.Reference}
		for _, e := range d.Events {
			delivery.Timeline = append(delivery.Timeline, wire.DeliveryEvent{At: e.At, Status: wire.DeliveryStatus(e.Status), Detail: e.Detail})
		}
		reply.Deliveries = append(reply.Deliveries, delivery)
	}
	return reply
}

func deviceStatus(v *login.View) wire.DeviceStatus {
	reply := wire.DeviceStatus{Status: deviceState(v.Status)}
	if v.Status == otp.Pending {
		reply.ExpiresIn, reply.ResendIn, reply.AttemptsLeft = new(seconds(v.ExpiresIn)), new(seconds(v.ResendIn)), &v.AttemptsLeft
		reply.SendFailed = login.SendFailed(v.Deliveries)
		if len(v.Deliveries) == 0 {
			reply.Status = wire.DeviceStatusStatusWaiting
		}
	}
	return reply
}

// deviceState hides the outcome, which would tell a thief what to change.
func deviceState(status otp.Status) wire.DeviceStatusStatus {
	if status.Decided() {
		return wire.DeviceStatusStatusFinished
	}
	return wire.DeviceStatusStatus(status)
}
