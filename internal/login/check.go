package login

import (
	"context"
	"errors"

	"github.com/tacit/tacit/environment/carrier"
	"github.com/tacit/tacit/internal/input"
	"github.com/tacit/tacit/internal/refusal"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/otp"
	"github.com/tacit/tacit/otp/message"
	"github.com/tacit/tacit/otp/phone"
)

// Guess is an attempt to complete a verification.
type Guess struct {
	Code string
	// Transaction is the payment as the bank is about to make it.
	Transaction *message.Transaction
	Upload      Upload
}

// errAskCarrier interrupts a check whose code is right. The carrier charges and
// takes time, so it is asked only then, and outside any transaction.
var errAskCarrier = errors.New("the carrier must be asked first")

// Check judges a code and, only if it is right, the evidence. A fault in the
// request uses up no guess.
func (s *Service) Check(ctx context.Context, c Caller, id string, g Guess) (*View, error) {
	var number phone.Number
	scope := store.Scope{Verification: id, Profile: true}
	view, err := s.commit(ctx, c, scope, &id, func(st *step) error {
		number = st.v.Phone
		return st.check(g, nil)
	})
	if !errors.Is(err, errAskCarrier) {
		return view, err
	}
	report := s.askCarrier(ctx, id, number)
	return s.commit(ctx, c, scope, &id, func(st *step) error { return st.check(g, &report) })
}

// askCarrier asks once for however many checks are waiting. A failure is "unknown".
func (s *Service) askCarrier(ctx context.Context, id string, number phone.Number) carrier.Report {
	report, err, _ := s.lookups.Do(id, func() (any, error) {
		// A caller must not be able to make the answer unknown by hanging up.
		return s.opt.Carrier.SIMSwap(context.WithoutCancel(ctx), number.E164)
	})
	if err != nil {
		s.opt.Log.WarnContext(ctx, "the SIM swap look-up failed", "verification", id, "cause", err)
	}
	return report.(carrier.Report)
}

func (st *step) check(g Guess, report *carrier.Report) error {
	if err := st.loadNumber(); err != nil {
		return err
	}
	v, guesses := st.v, st.guesses()
	if err := v.Challenge.Guessable(guesses, st.now); err != nil {
		return err
	}
	if same, err := st.sameTransaction(g.Transaction); !same {
		return err
	}
	uploads, err := st.gather(g.Upload)
	if err != nil {
		return err
	}
	switch right, err := v.Challenge.Check(st.settings.Rules, guesses, g.Code, st.now); {
	case err != nil:
		return err
	case right && report == nil && st.settings.RecentSwap > 0 && !codeOnly(v):
		return errAskCarrier
	case right:
		return st.complete(uploads, report)
	}
	switch err := st.countWrong(guesses); {
	case err == nil && v.Challenge.Status == otp.Failed:
		return st.tx.DropUploads(v)
	case err == nil && g.Upload.Evidence != nil:
		return st.hold(uploads)
	default:
		return err
	}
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
