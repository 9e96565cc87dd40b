package api

import (
	"cmp"
	"context"
	"net/http"

	"github.com/tacit/tacit/api/wire"
	"github.com/tacit/tacit/internal/login"
)

func (a *api) user(c *call) error {
	view, err := a.login.User(c.context(), c.caller, c.param("user_id"))
	if err != nil {
		return err
	}
	return c.reply(http.StatusOK, user(view))
}

// onUser serves an operation that takes no body and gives none.
func onUser(operation func(context.Context, login.Caller, string) error) handler {
	return func(c *call) error { return c.done(operation(c.context(), c.caller, c.param("user_id"))) }
}

func (a *api) confirmPhone(c *call) error {
	var body wire.PhoneRequest
	if err := c.decode(&body, plainBody); err != nil {
		return err
	}
	id := c.param("user_id")
	if err := cmp.Or(checkUserID(id), required("phone", body.Phone)); err != nil {
		return err
	}
	return c.done(a.login.ConfirmNumber(c.context(), c.caller, id, body.Phone))
}

func user(v *login.UserView) wire.User {
	reply := wire.User{
		UserID: v.ID, Phone: v.Phone, BlockedUntil: v.BlockedUntil,
		Profile: wire.UserProfile(v.Profile.State), Devices: v.Profile.Devices, Signals: v.Profile.Signals,
	}
	if v.Consent != nil {
		reply.Consent = &wire.Consent{GivenAt: v.Consent.At, GivenBy: wire.ConsentGivenBy(v.Consent.By), Wording: v.Consent.Wording}
	}
	return reply
}
