package api

import (
	"cmp"
	"fmt"
	"maps"
	"mime"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tacit/tacit/internal/input"
	"github.com/tacit/tacit/internal/login"
	"github.com/tacit/tacit/internal/refusal"
	"github.com/tacit/tacit/otp/message"
)

const (
	smsChannel = "sms"
	formType   = "application/x-www-form-urlencoded"
)

// Lengths in characters. Those of a code are Twilio's.
const (
	shortestTwilioCode, longestTwilioCode = 4, 10
	// longestAmount holds the bank API's longest amount with its separators and currency.
	longestAmount = 40
	// longestFieldName bounds how much of a caller's own text an error repeats.
	longestFieldName = 40
)

// form reads the body as a form that has no fields but the given ones, each at most once.
func (c *call) form(fields ...string) (url.Values, error) {
	if c.request.URL.RawQuery != "" {
		return nil, input.Invalid("", "has a query string; fields go in the body")
	}
	body, err := c.read(plainBody)
	if err != nil {
		return nil, err
	}
	if media, _, _ := mime.ParseMediaType(c.request.Header.Get("Content-Type")); len(body) > 0 && media != formType {
		return nil, input.Invalid("Content-Type", "must be %s", formType)
	}
	form, err := url.ParseQuery(string(body))
	if err != nil {
		return nil, input.Invalid("", "is not a valid form: %v", err)
	}
	for _, name := range slices.Sorted(maps.Keys(form)) {
		switch {
		case !slices.Contains(fields, name):
			return nil, input.Invalid(fmt.Sprintf("%.*q", longestFieldName, name), "is not a field that Tacit can honour in this call")
		case len(form[name]) > 1:
			return nil, input.Invalid(name, "is given twice")
		case !utf8.ValidString(form.Get(name)):
			return nil, input.Invalid(name, "must be UTF-8")
		}
	}
	return form, nil
}

func (c *call) twilioCreateForm() (to string, m message.Request, err error) {
	form, err := c.form("To", "Channel", "Locale", "AppHash", "Amount", "Payee", "RiskCheck", "EnableSnaClientToken")
	if err != nil {
		return "", m, err
	}
	m = message.Request{Purpose: message.Login, Locale: form.Get("Locale"), AppHash: form.Get("AppHash")}
	if m.Transaction, err = twilioTransaction(form); m.Transaction != nil {
		m.Purpose = message.Payment
	}
	return form.Get("To"), m, cmp.Or(
		required("To", form.Get("To")),
		required("Channel", form.Get("Channel")),
		onlyAs(form, "Channel", smsChannel),
		onlyAs(form, "RiskCheck", "enable"),
		onlyAs(form, "EnableSnaClientToken", "false"),
		checkLocale("Locale", m.Locale),
		checkAppHash("AppHash", m.AppHash),
		err,
	)
}

// onlyAs accepts a field that is absent, or that asks for what Tacit does anyway.
func onlyAs(form url.Values, field, value string) error {
	return unless(!form.Has(field) || strings.EqualFold(form.Get(field), value), field, "can only be "+value)
}

// codeCheck is a guess at the verification that has a number, a SID or both.
type codeCheck struct {
	to, sid string
	guess   login.Guess
}

func (c *call) twilioCheckForm() (codeCheck, error) {
	form, err := c.form("Code", "To", "VerificationSid", "Amount", "Payee")
	if err != nil {
		return codeCheck{}, err
	}
	check := codeCheck{form.Get("To"), form.Get("VerificationSid"), login.Guess{Code: form.Get("Code")}}
	if check.to == "" && check.sid == "" {
		return check, refusal.New(noTarget, "either To or VerificationSid is required")
	}
	check.guess.Transaction, err = twilioTransaction(form)
	length := utf8.RuneCountInString(check.guess.Code)
	return check, cmp.Or(
		required("Code", check.guess.Code),
		unless(shortestTwilioCode <= length && length <= longestTwilioCode, "Code", "must be 4 to 10 characters long"),
		err,
	)
}

// twilioTransaction returns nil if there is no payment. Twilio's amount is free
// text that carries its own currency, such as €39.99.
func twilioTransaction(form url.Values) (*message.Transaction, error) {
	amount, payee := form.Get("Amount"), form.Get("Payee")
	if amount == "" && payee == "" {
		return nil, nil
	}
	if cmp.Or(required("Amount", amount), required("Payee", payee)) != nil {
		return nil, errHalfPayment()
	}
	return &message.Transaction{Amount: amount, Payee: payee},
		cmp.Or(atMost("Amount", amount, longestAmount), atMost("Payee", payee, longestPayee))
}

func errHalfPayment() *refusal.Error {
	return refusal.New(halfPayment, "a payment needs both Amount and Payee, when its code is sent and when it is checked")
}
