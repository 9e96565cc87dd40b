package api

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/language"

	"github.com/tacit/tacit/api/wire"
	"github.com/tacit/tacit/internal/input"
	"github.com/tacit/tacit/internal/login"
	"github.com/tacit/tacit/otp/message"
)

var (
	purposeForm  = regexp.MustCompile(message.PurposePattern)
	appHashForm  = regexp.MustCompile(`^[A-Za-z0-9+/]{11}$`)
	amountForm   = regexp.MustCompile(`^[0-9]{1,15}(\.[0-9]{1,8})?$`)
	currencyForm = regexp.MustCompile(message.CurrencyPattern)
)

// The longest texts, in characters.
const (
	longestUserID  = 255
	longestCode    = 64
	longestPayee   = 140 // a creditor's name in ISO 20022
	longestWording = 2000
)

// startRequest checks a start and fills in its defaults.
func startRequest(r *wire.StartRequest) (login.Request, error) {
	purpose := message.Login
	if r.Transaction != nil {
		purpose = message.Payment
	}
	general, audio := login.Answer{Given: r.Consent, Wording: r.ConsentWording}, login.Answer{Given: r.AudioConsent, Wording: r.AudioConsentWording}
	return login.Request{
			UserID: r.UserID, Phone: r.Phone, Consent: general, AudioConsent: audio,
			Learn: r.Learn == nil || *r.Learn, OnReady: r.Send == wire.StartRequestSendOnReady, ReturnURL: r.ReturnURL,
			Message: message.Request{
				Purpose: cmp.Or(r.Purpose, purpose), Transaction: r.Transaction,
				Locale: r.Locale, Client: message.Client(r.Client), AppHash: r.AppHash,
			},
		}, cmp.Or(
			checkUserID(r.UserID),
			required("phone", r.Phone),
			checkAnswer("consent", general), checkAnswer("audio_consent", audio),
			optional("purpose", r.Purpose, purposeForm, "up to 32 lower-case letters, digits and underscores, such as login"),
			checkTransaction(r.Transaction),
			checkLocale("locale", r.Locale),
			unless(r.Client == "" || r.Client.Valid(), "client", "must be web, android or ios"),
			checkAppHash("app_hash", r.AppHash),
			unless(r.AppHash == "" || r.Client == "" || r.Client == wire.StartRequestClientAndroid, "app_hash", "is only for the android client"),
			unless(r.Send == "" || r.Send.Valid(), "send", "must be now or on_ready"),
		)
}

func checkUserID(id string) error {
	return cmp.Or(
		required("user_id", id), atMost("user_id", id, longestUserID),
		unless(utf8.ValidString(id) && !strings.ContainsFunc(id, unicode.IsControl), "user_id", "must be text with no control characters"),
		unless(id != "." && id != "..", "user_id", "cannot be . or .., which no URL can name"),
	)
}

func checkAnswer(field string, a login.Answer) error {
	return cmp.Or(
		atMost(field+"_wording", a.Wording, longestWording),
		unless(a.Wording == "" || a.Given != nil, field+"_wording", "needs "+field+" beside it"),
	)
}

func checkTransaction(t *message.Transaction) error {
	if t == nil {
		return nil
	}
	return input.Within("transaction", cmp.Or(
		required("amount", t.Amount), optional("amount", t.Amount, amountForm, `digits with an optional decimal point, such as "1250.00"`),
		required("currency", t.Currency), optional("currency", t.Currency, currencyForm, "an ISO 4217 code such as GBP"),
		required("payee", t.Payee), atMost("payee", t.Payee, longestPayee),
	))
}

func checkLocale(field, locale string) error {
	if locale == "" {
		return nil
	}
	if err := atMost(field, locale, 64); err != nil {
		return err
	}
	_, err := language.Parse(locale)
	return unless(err == nil, field, "must be a BCP 47 language tag such as en or pt-BR")
}

func checkAppHash(field, hash string) error {
	return optional(field, hash, appHashForm, "the app's 11-character hash")
}

func checkCode(field, code string) error {
	return cmp.Or(required(field, code), atMost(field, code, longestCode))
}

func required(field, value string) error {
	if strings.TrimSpace(value) == "" {
		return input.Missing(field)
	}
	return nil
}

func optional(field, value string, form *regexp.Regexp, described string) error {
	if value != "" && !form.MatchString(value) {
		return input.Invalid(field, "must be %s", described)
	}
	return nil
}

func atMost(field, value string, characters int) error {
	if utf8.RuneCountInString(value) > characters {
		return input.Invalid(field, "may be at most %d characters long", characters)
	}
	return nil
}

func unless(ok bool, field, problem string) error {
	if !ok {
		return &input.Error{Field: field, Problem: problem}
	}
	return nil
}
