package login

import (
	"time"

	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/otp"
	"github.com/tacit/tacit/otp/message"
	"github.com/tacit/tacit/otp/sms"
)

// View is a verification at one moment, as its bank may see it.
type View struct {
	ID                        string
	Status                    otp.Status
	Created, Expires, Decided time.Time
	Decision                  *fusion.Decision
	Verdict                   store.Verdict
	Case                      string
	Deliveries                []sms.Delivery

	// Erased is set if the user was erased, which leaves the fields below empty.
	Erased                 bool
	UserID, Phone, Purpose string
	Transaction            *message.Transaction
	Assertion              string
	// Service is set for a code-only verification.
	Service string
	// Consent is whether evidence is accepted.
	Consent bool

	// These are zero unless the verification is pending. The durations spare a
	// client from trusting its own clock.
	AttemptsLeft        int
	ExpiresIn, ResendIn time.Duration
}

func (st *step) view() (*View, error) {
	v := st.v
	view := &View{
		ID: v.ID, Status: v.Challenge.StatusAt(st.now), Created: v.Created, Expires: v.Challenge.Expires, Decided: v.Decided,
		Decision: v.Decision, Verdict: v.Verdict, Case: v.Case, Deliveries: v.Deliveries, Erased: v.User == nil,
	}
	if view.Erased {
		return view, nil
	}
	view.UserID, view.Phone, view.Consent = v.User.ID, v.Phone.E164, consented(v)
	view.Purpose, view.Transaction, view.Service = v.Message.Purpose, v.Message.Transaction, v.Service
	if v.Verdict != store.Fraud {
		view.Assertion = v.Assertion
	}
	if view.Status == otp.Pending {
		if err := st.loadNumber(); err != nil {
			return nil, err
		}
		view.AttemptsLeft = st.guesses().Left(st.settings.Rules, st.now)
		view.ExpiresIn = v.Challenge.Expires.Sub(st.now)
		view.ResendIn = max(0, v.Challenge.NextSend(st.settings.Rules).Sub(st.now))
	}
	return view, nil
}
