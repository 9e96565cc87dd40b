package api

import (
	"cmp"
	"context"
	"net/http"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tacit/tacit/api/wire"
	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/login"
	"github.com/tacit/tacit/internal/store"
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

func (a *api) devices(c *call) error {
	view, err := a.login.User(c.context(), c.caller, c.param("user_id"))
	if err != nil {
		return err
	}
	return c.reply(http.StatusOK, wire.DeviceList{Devices: view.Profile.Devices})
}

func (a *api) revokeDevice(c *call) error {
	return c.done(a.login.RevokeDevice(c.context(), c.caller, c.param("user_id"), c.param("device_id")))
}

// onNumber serves an operation on a number, which comes in the body so that no proxy logs it.
func onNumber(operation func(context.Context, login.Caller, string) error) handler {
	return func(c *call) error {
		var body wire.PhoneRequest
		if err := c.decode(&body, plainBody); err != nil {
			return err
		}
		if err := required("phone", body.Phone); err != nil {
			return err
		}
		return c.done(operation(c.context(), c.caller, body.Phone))
	}
}

// export streams its reply, since a user may have thousands of logins with evidence.
func (a *api) export(c *call) error {
	held, err := a.login.Holding(c.context(), c.caller, c.param("user_id"))
	if err != nil {
		return err
	}
	logins := json.MarshalToFunc(func(out *jsontext.Encoder, _ []wire.ExportedLogin) error {
		if err := out.WriteToken(jsontext.BeginArray); err != nil {
			return err
		}
		return cmp.Or(a.login.Logins(c.context(), c.caller, held, func(v *login.View, recorded *evidence.Evidence) error {
			return json.MarshalEncode(out, wire.ExportedLogin{Verification: *verification(v), Evidence: recorded})
		}), out.WriteToken(jsontext.EndArray))
	})
	export := wire.Export{User: user(held.UserView), Samples: held.Samples}
	for _, s := range held.Sessions {
		export.Sessions = append(export.Sessions, session(s, true))
	}
	c.describe("application/json")
	if err := json.MarshalWrite(c.writer, export, json.WithMarshalers(logins)); err != nil {
		a.logFailure(c, err)
		panic(http.ErrAbortHandler) // a part must not pass for the whole
	}
	return nil
}

func user(v *login.UserView) wire.User {
	return wire.User{
		UserID: v.ID, Phone: v.Phone, Consent: consent(v.Consent), AudioConsent: consent(v.AudioConsent), BlockedUntil: v.BlockedUntil, Locked: v.Locked,
		Profile: wire.UserProfile(v.Profile.State), Devices: v.Profile.Devices, Signals: v.Profile.Signals,
	}
}

func consent(c *store.Consent) *wire.Consent {
	if c == nil {
		return nil
	}
	return &wire.Consent{GivenAt: c.At, GivenBy: wire.ConsentGivenBy(c.By), Wording: c.Wording}
}
