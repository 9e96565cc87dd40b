package login

import (
	"context"

	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/assertion"
	"github.com/tacit/tacit/internal/input"
	"github.com/tacit/tacit/internal/refusal"
	"github.com/tacit/tacit/internal/scoring"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/otp"
	"github.com/tacit/tacit/otp/message"
)

// Guess is an attempt to complete a verification.
type Guess struct {
	Code string
	// Transaction is the payment as the bank is about to make it.
	Transaction *message.Transaction
	Upload      Upload
}

// Check judges a code and, only if it is right, the evidence. A fault in the
// request uses up no guess.
func (s *Service) Check(ctx context.Context, c Caller, id string, g Guess) (*View, error) {
	return s.change(ctx, c, id, func(st *step) error {
		v, rules := st.v, st.settings.Rules
		if err := v.Challenge.Guessable(&v.User.Guesses, st.now); err != nil {
			return err
		}
		if same, err := st.sameTransaction(g.Transaction); !same {
			return err
		}
		uploads, err := st.gather(g.Upload)
		if err != nil {
			return err
		}
		right, err := v.Challenge.Check(rules, &v.User.Guesses, g.Code, st.now)
		if err != nil {
			return err
		}
		if right {
			return st.decide(uploads)
		}
		st.refused = refusal.New(refusal.WrongCode, "the code is wrong")
		st.refused.AttemptsLeft = v.User.Guesses.Left(rules, st.now)
		switch {
		case v.Challenge.Status == otp.Failed:
			st.refused.Until = v.User.Guesses.BlockedUntil
			return st.tx.DropUploads(v)
		case g.Upload.Evidence != nil:
			return st.hold(uploads)
		}
		return nil
	})
}

// sameTransaction voids the code if the payment is not the one that the customer
// was shown (PSD2 RTS article 5(1)). A device cannot change it, so sends none.
func (st *step) sameTransaction(given *message.Transaction) (bool, error) {
	switch began := st.v.Message.Transaction; {
	case st.caller.isDevice(), began == nil && given == nil, began != nil && given != nil && *began == *given:
		return true, nil
	case given == nil:
		return false, input.Invalid("transaction", "is required, since the verification began with one")
	}
	st.v.Challenge.End(otp.Failed)
	st.refused = refusal.New(refusal.CodeVoided, "the transaction is not the one that the code was sent for, so the code is void")
	return false, st.tx.DropUploads(st.v)
}

var statusOf = map[fusion.Outcome]otp.Status{fusion.Approve: otp.Approved, fusion.StepUp: otp.StepUp, fusion.Deny: otp.Denied}

// decide scores a login whose code was right, and learns from it if it earned that.
func (st *step) decide(uploads *store.Uploads) error {
	v, user := st.v, st.v.User
	if offerStands(v) {
		user.Consent, v.Offered = v.Offered, nil
	}
	profile, err := st.tx.Profile(user)
	if err != nil {
		return err
	}
	v.Decided = st.now
	login := scored(v, uploads)
	if user.Number.E164 != "" && user.Number.E164 != v.Phone.E164 {
		login.Gates = append(login.Gates, fusion.Gate{
			Name: fusion.GateUnconfirmedNumber, Reason: "The code went to a new number, which the bank has not confirmed.",
		})
	}
	assessment := st.opt.Engine.Assess(profile, login, st.settings.Policy)
	v.Decision = &assessment.Decision
	v.Challenge.End(statusOf[v.Decision.Outcome])
	if v.Decision.Gated(fusion.GateRevokedDevice) {
		v.Case = caseRevokedDevice
	}
	if v.Decision.Outcome == fusion.Approve {
		adoptNumber(v)
	}
	profile.Record(assessment, v.Learn)
	if err := st.tx.SaveProfile(user, profile); err != nil {
		return err
	}
	if login.Evidence != nil {
		if err := st.tx.SaveUploads(v, uploads, st.now.Add(st.settings.KeepEvidence)); err != nil {
			return err
		}
	}
	if err := st.answered(); err != nil {
		return err
	}
	return st.vouch()
}

func scored(v *store.Verification, uploads *store.Uploads) scoring.Login {
	return scoring.Login{ID: v.ID, Time: v.Decided, Evidence: uploads.Evidence()}
}

// answered takes the verification's sends out of the limits on unanswered codes.
func (st *step) answered() error {
	number, err := st.tx.Number(st.v.NumberRef)
	if err != nil {
		return err
	}
	number.Verified = true
	number.Sends.Answered(st.v.ID)
	return st.tx.SaveNumber(number)
}

func (st *step) vouch() (err error) {
	if v := st.v; v.Challenge.Status == otp.Approved {
		v.Assertion, err = st.signer.Sign(assertion.Approval{
			Tenant: st.tenant.Name, User: v.User.ID, Verification: v.ID,
			Purpose: v.Message.Purpose, Transaction: v.Message.Transaction, Enforced: true, At: st.now,
		})
	}
	return err
}
