package login

import (
	"context"
	"slices"

	"github.com/tacit/tacit/internal/input"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/tally"
	"github.com/tacit/tacit/otp"
	"github.com/tacit/tacit/otp/message"
	"github.com/tacit/tacit/otp/phone"
	"github.com/tacit/tacit/otp/sms"
)

// Request is what a bank asks for when it starts a verification.
type Request struct {
	UserID, Phone string
	Message       message.Request
	// Consent and AudioConsent leave any standing consent in force if they say nothing.
	Consent, AudioConsent Answer
	Learn                 bool
	// OnReady holds the SMS until the device says that it is recording.
	OnReady   bool
	ReturnURL string
}

// Start makes a verification and, unless it is to wait, sends its code.
func (s *Service) Start(ctx context.Context, c Caller, r Request) (*View, error) {
	number, err := s.parseNumber(r.Phone)
	if err != nil {
		return nil, err
	}
	scope := store.Scope{User: c.Key.Tenant.UserRef(r.UserID), Number: c.Key.Tenant.NumberRef(number.E164)}
	return s.commit(ctx, c, scope, nil, func(st *step) error {
		if r.ReturnURL != "" && !slices.Contains(st.settings.ReturnURLs, r.ReturnURL) {
			return input.Invalid("return_url", "is not one of the tenant's return_urls in the configuration file")
		}
		private := store.Private{Phone: number, Message: r.Message, ReturnURL: r.ReturnURL, Learn: r.Learn}
		if err := st.create(scope, private); err != nil {
			return err
		}
		st.v.User.ID = r.UserID
		if err := st.noteBankConsent(r.Consent, r.AudioConsent); err != nil {
			return err
		}
		if r.OnReady {
			_, err := st.maySend()
			return err
		}
		return st.send()
	})
}

// create gives the step a new verification for the scope's user and number, with a code that has not been sent.
func (st *step) create(scope store.Scope, private store.Private) error {
	user, err := st.tx.User(st.tenant, scope.User)
	if err != nil {
		return err
	}
	private.Challenge, err = otp.Issue(st.settings.Rules, st.opt.Random, st.now)
	st.v = &store.Verification{
		ID: store.NewVerificationID(st.now), Tenant: st.tenant, User: user,
		NumberRef: scope.Number, Created: st.now, Private: private,
	}
	return err
}

func (s *Service) parseNumber(text string) (phone.Number, error) {
	number, err := phone.Parse(text)
	if err != nil {
		return number, err
	}
	return number, s.opt.Countries.Allow(number)
}

// Resend sends the same code again, or for the first time if it was waiting.
func (s *Service) Resend(ctx context.Context, c Caller, id string) (*View, error) {
	return s.change(ctx, c, id, (*step).send)
}

// Recording sends a code that was waiting for the device. It does nothing if the code is out.
func (s *Service) Recording(ctx context.Context, c Caller, id string) (*View, error) {
	return s.change(ctx, c, id, func(st *step) error {
		if st.v.Challenge.Sends > 0 {
			return st.v.Challenge.Open(st.now)
		}
		return st.send()
	})
}

// Cancel ends a pending verification.
func (s *Service) Cancel(ctx context.Context, c Caller, id string) (*View, error) {
	return s.change(ctx, c, id, func(st *step) error {
		if err := st.v.Challenge.Cancel(st.now); err != nil {
			return err
		}
		return st.tx.DropUploads(st.v)
	})
}

// send puts the code in the outbox.
func (st *step) send() error {
	if err := st.v.Challenge.Send(st.settings.Rules, st.now); err != nil {
		return err
	}
	if err := st.countSend(); err != nil {
		return err
	}
	if st.countByCountry(tally.Sent); len(st.v.Deliveries) == 0 {
		st.countByCountry(tally.Started)
	}
	st.v.Deliveries = append(st.v.Deliveries, sms.Queue(st.now))
	if st.outbox.room() > 0 {
		return st.claim()
	}
	return nil
}
