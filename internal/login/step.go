package login

import (
	"bytes"
	"context"
	"errors"
	"time"

	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/refusal"
	"github.com/tacit/tacit/internal/store"
)

// step is one request's work on one verification, inside its transaction.
type step struct {
	*Service
	tx       *store.Tx
	caller   Caller
	tenant   *store.Tenant
	settings *config.Tenant
	now      time.Time
	v        *store.Verification
	// refused is a refusal whose changes are kept, such as a counted guess.
	refused *refusal.Error
	// attempts are sends that the step has claimed. They start once it commits.
	attempts []attempt
}

// reply is the end of a step, as an Idempotency-Key replays it.
type reply struct {
	Request store.Ref
	View    *View
	Refused *refusal.Error
}

const (
	// keepReplies is how long an Idempotency-Key is remembered.
	keepReplies = 24 * time.Hour
	// tokenGrace lets a page say how its verification ended.
	tokenGrace = time.Hour
)

// change runs work on a verification, or on a new one if id is "", and stores
// the result. If work returns an error, nothing changes.
func (s *Service) change(ctx context.Context, c Caller, id string, work func(*step) error) (*View, error) {
	var (
		st     *step
		result reply
	)
	err := s.opt.Store.Write(ctx, func(tx *store.Tx) (err error) {
		if st, err = s.begin(tx, c, id); err == nil {
			result, err = st.once(work)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	s.launch(st.attempts)
	if result.Refused != nil {
		return nil, result.Refused
	}
	return result.View, nil
}

// begin reads the clock inside the transaction, so that time spent waiting for it
// cannot stretch a code's life.
func (s *Service) begin(tx *store.Tx, c Caller, id string) (*step, error) {
	st := &step{Service: s, tx: tx, caller: c, tenant: c.Key.Tenant, now: s.Now()}
	if id != "" {
		var err error
		if st.v, err = tx.Verification(id); err != nil && !errors.Is(err, store.ErrNotFound) {
			return nil, err
		}
		switch {
		case c.isDevice() && (st.v == nil || st.v.User == nil || id != c.Verification || st.now.After(st.v.Challenge.Expires.Add(tokenGrace))):
			return nil, errBadToken()
		case !c.isDevice() && (st.v == nil || st.v.Tenant.ID != st.tenant.ID):
			return nil, refusal.New(refusal.NotFound, "there is no such verification")
		}
		st.tenant = st.v.Tenant
	}
	st.settings = s.opt.Config.For(st.tenant.Name)
	return st, nil
}

// once stores the reply in the same transaction as the change, so a retry finds
// either both or neither. A refusal that changed nothing is not stored.
func (st *step) once(work func(*step) error) (reply, error) {
	if st.caller.IdempotencyKey == "" {
		return st.run(work)
	}
	ref := st.tenant.Ref("reply", st.caller.Verification+" "+st.caller.IdempotencyKey)
	request := st.tenant.Ref("request", st.caller.Request)
	var stored reply
	switch err := st.tx.Reply(st.tenant, ref, st.now, &stored); {
	case err == nil && !bytes.Equal(stored.Request, request):
		return reply{}, refusal.New(refusal.KeyReused, "this Idempotency-Key was used for a different request")
	case !errors.Is(err, store.ErrNotFound):
		return stored, err
	}
	result, err := st.run(work)
	if err != nil {
		return reply{}, err
	}
	result.Request = request
	return result, st.tx.SaveReply(st.v.User, ref, st.now.Add(keepReplies), result)
}

func (st *step) run(work func(*step) error) (reply, error) {
	save := st.tx.SaveVerification
	if st.v == nil {
		save = st.tx.CreateVerification
	} else if st.v.User == nil {
		return reply{}, refusal.New(refusal.NotFound, "the verification's user has been erased")
	}
	if err := work(st); err != nil {
		return reply{}, err
	}
	if err := st.tx.SaveUser(st.v.User); err != nil {
		return reply{}, err
	}
	return reply{View: st.view(st.v), Refused: st.refused}, save(st.v)
}

// Get returns a verification.
func (s *Service) Get(ctx context.Context, c Caller, id string) (view *View, err error) {
	err = s.opt.Store.Read(ctx, func(tx *store.Tx) error {
		st, err := s.begin(tx, c, id)
		if err == nil {
			view = st.view(st.v)
		}
		return err
	})
	return view, err
}
