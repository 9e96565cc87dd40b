package page

import (
	"errors"
	"net/http"
	"net/url"

	"github.com/tacit/tacit/internal/login"
	"github.com/tacit/tacit/internal/refusal"
	"github.com/tacit/tacit/internal/typed"
)

// largestForm, in bytes, has room for a whole SMS pasted into the code field.
const largestForm = 8 << 10

// refusalNotices names what the customer is told of a refusal. The others need
// no notice, because the stage that the page then shows explains them.
var refusalNotices = map[refusal.Kind]string{
	refusal.WrongCode:    "wrong",
	refusal.TooSoon:      "resend_in",
	refusal.TooManySends: "cannot_send",
	refusal.Paused:       "cannot_send",
}

// submit does what a form asks and redirects to the page, so that a reload repeats nothing.
func (h *handler) submit(v *visit) error {
	v.request.Body = http.MaxBytesReader(v.writer, v.request.Body, largestForm)
	notice, err := h.act(v)
	if refused, ok := errors.AsType[*refusal.Error](err); ok {
		notice = refusalNotices[refused.Kind]
	} else if err != nil {
		return err
	}
	v.writer.Header().Set("Location", v.address(v.via(), notice))
	v.writer.WriteHeader(http.StatusSeeOther)
	return nil
}

func (h *handler) act(v *visit) (notice string, err error) {
	ctx, id := v.request.Context(), v.caller.Verification
	switch v.request.PostFormValue("do") {
	case "decline":
		if _, err = h.login.Consent(ctx, v.caller, id, login.Answer{Given: new(false)}, login.Answer{}); err == nil {
			_, err = h.login.Recording(ctx, v.caller, id)
		}
		return "", err
	case "send":
		_, err = h.login.Recording(ctx, v.caller, id)
		return "", err
	case "resend":
		_, err = h.login.Resend(ctx, v.caller, id)
		return "resent", err
	case "check":
		code := typed.Digits(v.request.PostFormValue("code"))
		if len(code) != v.Digits {
			return "incomplete", nil // a slip costs no guess
		}
		_, err = h.login.Check(ctx, v.caller, id, login.Guess{Code: code})
		return "", err
	default:
		return "trouble", nil
	}
}

// How the customer came to the page, if not straight from the bank: by its QR
// code, or by choosing to stay on a desktop.
const viaQR, viaDesktop = "qr", "desktop"

func (v *visit) via() string {
	if via := v.request.URL.Query().Get("via"); via == viaQR || via == viaDesktop {
		return via
	}
	return ""
}

// address is the page's own, relative to itself.
func (v *visit) address(via, notice string) string {
	query := url.Values{}
	for name, value := range map[string]string{"via": via, "notice": notice} {
		if value != "" {
			query.Set(name, value)
		}
	}
	return (&url.URL{Path: v.token, RawQuery: query.Encode()}).String()
}
