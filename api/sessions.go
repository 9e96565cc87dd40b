package api

import (
	"context"
	"net/http"

	"github.com/tacit/tacit/api/wire"
	"github.com/tacit/tacit/internal/login"
)

func (a *api) openSession(c *call) error {
	var body wire.SessionRequest
	if err := c.decode(&body, plainBody); err != nil {
		return err
	}
	if err := required("verification_id", body.VerificationID); err != nil {
		return err
	}
	view, err := a.login.OpenSession(c.context(), c.caller, body.VerificationID)
	if err != nil {
		return err
	}
	reply := session(view, false)
	if body.Token {
		reply.SessionToken = a.login.DeviceToken(view.ID)
	}
	c.writer.Header().Set("Location", a.login.PublicURL("/v1/sessions/"+view.ID))
	return c.reply(http.StatusCreated, reply)
}

// onSession serves an operation that takes no body, and gives the session with its curve.
func onSession(operation func(context.Context, login.Caller, string) (*login.SessionView, error)) handler {
	return func(c *call) error {
		view, err := operation(c.context(), c.caller, c.param("id"))
		if err != nil {
			return err
		}
		return c.reply(http.StatusOK, session(view, true))
	}
}

// addWindow tells a device nothing, not even that its session has locked.
func (a *api) addWindow(c *call) error {
	var body wire.Evidence
	if err := c.decode(&body, evidenceBody); err != nil {
		return err
	}
	upload, err := c.upload("", &body)
	if err != nil {
		return err
	}
	view, err := a.login.AddWindow(c.context(), c.caller, c.verification(), upload)
	if err != nil || c.fromDevice() {
		return c.done(err)
	}
	return c.reply(http.StatusOK, session(view, false))
}

func session(v *login.SessionView, withCurve bool) wire.Session {
	reply := wire.Session{
		ID: v.ID, Status: wire.SessionStatus(v.Status), Trust: v.Trust, VerificationID: v.Verification, UserID: v.UserID,
		CreatedAt: v.Created, EndsAt: v.Ends, LockID: v.Lock, Signals: v.Findings,
	}
	for i := 0; withCurve && i < len(v.Curve); i++ {
		r := v.Curve[i]
		reply.Windows = append(reply.Windows, wire.Window{At: r.At, Trust: r.Trust, Effect: wire.WindowEffect(r.Effect), Source: string(r.Kind), Score: r.Score})
	}
	return reply
}
