package login

import (
	"context"
	"reflect"

	"github.com/tacit/tacit/internal/refusal"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/otp"
	"github.com/tacit/tacit/otp/message"
	"github.com/tacit/tacit/otp/phone"
)

// A code-only verification has a number and a service, but no user and no
// evidence. It is approved on the code alone, gets no assertion and teaches
// nothing. Only a Caller with that Service can change it, and such a caller sees
// no other kind.

// SendCode sends a number its pending code again, or else a new one. A changed
// transaction cancels the pending code.
func (s *Service) SendCode(ctx context.Context, c Caller, to string, m message.Request) (*View, error) {
	number, err := s.parseNumber(to)
	if err != nil {
		return nil, err
	}
	ref := c.Key.Tenant.NumberRef(number.E164)
	scope := store.Scope{User: ref, Number: ref}
	return s.commit(ctx, c, scope, nil, func(st *step) error {
		pending, err := st.pendingFor(number)
		if err != nil {
			return err
		}
		if pending != nil && reflect.DeepEqual(pending.Message.Transaction, m.Transaction) {
			st.v, pending.Message = pending, m
			return st.send()
		}
		if err := st.create(scope, store.Private{Phone: number, Message: m, Service: c.Service}); err != nil {
			return err
		}
		if err := st.send(); err != nil || pending == nil {
			return err
		}
		pending.Challenge.End(otp.Canceled)
		return st.tx.SaveVerification(pending)
	})
}

// PendingCode returns the id of the code-only verification that is pending for a number.
func (s *Service) PendingCode(ctx context.Context, c Caller, to string) (id string, err error) {
	number, err := phone.Parse(to)
	if err != nil {
		return "", err
	}
	err = s.read(ctx, c, nil, func(st *step) error {
		pending, err := st.pendingFor(number)
		switch {
		case err != nil:
			return err
		case pending != nil:
			id = pending.ID
			return nil
		}
		// The block says more than the absence of the code that it ended.
		if st.number, err = st.tx.Number(st.tenant.NumberRef(number.E164)); err != nil {
			return err
		}
		if err := st.number.Guesses.Allow(st.now); err != nil {
			return err
		}
		return refusal.New(refusal.NotFound, "no verification is pending for this number")
	})
	return id, err
}

func (st *step) pendingFor(number phone.Number) (*store.Verification, error) {
	const mostServices = 100
	pending, err := st.tx.Verifications(st.tenant, store.Filter{User: st.tenant.NumberRef(number.E164), Status: otp.Pending}, st.now, mostServices)
	if err != nil {
		return nil, err
	}
	for _, v := range pending {
		if v.Service == st.caller.Service {
			return v, nil
		}
	}
	return nil, nil
}
