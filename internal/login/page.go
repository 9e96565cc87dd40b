package login

import (
	"cmp"
	"context"
	"slices"
	"time"

	"golang.org/x/text/language"

	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/otp"
	"github.com/tacit/tacit/otp/message"
	"github.com/tacit/tacit/otp/sms"
)

// Stage is how far a verification has come, as its customer may know it.
type Stage string

// The stages. Finished follows every right code, whatever the outcome.
const (
	StageWaiting  Stage = "waiting"
	StageSent     Stage = "sent"
	StageFinished Stage = "finished"
	StageExpired  Stage = "expired"
	StageBlocked  Stage = "blocked"
	StageCanceled Stage = "canceled"
)

// Agreement is where consent stands for one verification.
type Agreement string

// The states of consent. Either the bank or the customer can withhold it.
const (
	Unasked  Agreement = "unasked"
	Agreed   Agreement = "agreed"
	Withheld Agreement = "withheld"
)

// Page is all that the holder of a device token may be shown.
type Page struct {
	// Name is how customers know the tenant.
	Name     string
	Settings config.Page
	// Locale is that of the SMS.
	Locale      language.Tag
	Purpose     string
	Transaction *message.Transaction
	// NumberEnd is the last digits of the phone number.
	NumberEnd string
	// ReturnURL is "" unless the request gave one that the tenant still lists.
	ReturnURL string
	Consent   Agreement
	Stage     Stage
	// SendFailed is set while the latest SMS is known not to arrive.
	SendFailed bool

	Digits, AttemptsLeft int
	// BlockedFor is zero unless the user is blocked and waiting will end it.
	ResendIn, BlockedFor time.Duration
}

// shownDigits tell a customer's numbers apart, and are too few to dial.
const shownDigits = 3

// Page describes a device's verification, and changes nothing.
func (s *Service) Page(ctx context.Context, c Caller) (page *Page, err error) {
	err = s.read(ctx, c, &c.Verification, func(st *step) error {
		if err := st.loadNumber(); err != nil {
			return err
		}
		page = st.page()
		return nil
	})
	return page, err
}

func (st *step) page() *Page {
	v, rules, guesses := st.v, st.settings.Rules, st.guesses()
	page := &Page{
		Name: message.OneLine(st.tenantName()), Settings: st.settings.Page, Locale: st.settings.Catalog.Locale(v.Message.Locale),
		Purpose: v.Message.Purpose, NumberEnd: v.Phone.E164[len(v.Phone.E164)-shownDigits:], Consent: Unasked, Stage: st.stage(),
		Digits: cmp.Or(len(v.Challenge.Code), rules.Digits), AttemptsLeft: guesses.Left(rules, st.now),
		ResendIn: max(0, v.Challenge.NextSend(rules).Sub(st.now)), SendFailed: SendFailed(v.Deliveries),
	}
	if t := v.Message.Transaction; t != nil {
		page.Transaction = &message.Transaction{Amount: t.Amount, Currency: t.Currency, Payee: message.OneLine(t.Payee)}
	}
	if slices.Contains(st.settings.ReturnURLs, v.ReturnURL) {
		page.ReturnURL = v.ReturnURL
	}
	if page.Stage == StageBlocked && !guesses.Locked() {
		page.BlockedFor = max(0, guesses.BlockedUntil.Sub(st.now))
	}
	if v.Withheld {
		page.Consent = Withheld
	} else if consented(v) {
		page.Consent = Agreed
	}
	return page
}

// SendFailed reports whether the latest of a verification's sends is known not to arrive.
func SendFailed(deliveries []sms.Delivery) bool {
	if len(deliveries) == 0 {
		return false
	}
	latest := deliveries[len(deliveries)-1].Status
	return latest == sms.Failed || latest == sms.Undelivered
}

func (st *step) stage() Stage {
	switch status := st.v.Challenge.StatusAt(st.now); {
	case status.Decided():
		return StageFinished
	case status == otp.Expired:
		return StageExpired
	case status != otp.Canceled && st.guesses().Allow(st.now) != nil:
		return StageBlocked
	case status != otp.Pending:
		return StageCanceled
	case st.v.Challenge.Sends == 0:
		return StageWaiting
	default:
		return StageSent
	}
}

// tenantName is how customers know the tenant.
func (st *step) tenantName() string { return cmp.Or(st.settings.Name, st.tenant.Name) }
