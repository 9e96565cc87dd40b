package login

import (
	"bytes"
	"context"
	"errors"
	"time"

	"github.com/tacit/tacit/fusion"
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
	// number is the verification's, once loadNumber has read it.
	number *store.Number
	// noteUpload lets a repeat of the step's upload be recognised. That is needless if the login ends with it.
	noteUpload func()
	// refused is a refusal whose changes are kept, such as a counted guess.
	refused *refusal.Error
	// alert is to be raised because the step was turned down.
	alert *store.Alert

	// These take effect once the step commits: the sends that it claimed, the
	// alerts to log, and whether there is an event to carry.
	attempts  []attempt
	raised    []store.Alert
	announced bool
	// These are reported once it commits: the outcome that it reached, and the signals that failed.
	outcome fusion.Outcome
	faults  []string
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

// stepFor reads the clock inside the transaction, so that time spent waiting for
// it cannot stretch a code's life.
func (s *Service) stepFor(tx *store.Tx, tenant *store.Tenant) *step {
	return &step{Service: s, tx: tx, tenant: tenant, settings: s.opt.Config.For(tenant.Name), now: s.Now()}
}

// write commits a step, and then does what had to wait for that. With no scope, it may touch anything.
func (s *Service) write(ctx context.Context, scope *store.Scope, work func(*store.Tx) (*step, error)) error {
	var st *step
	change := func(tx *store.Tx) (err error) {
		st, err = work(tx)
		return err
	}
	var err error
	if scope == nil {
		err = s.opt.Store.Write(ctx, change)
	} else {
		err = s.opt.Store.WriteWithin(ctx, *scope, change)
	}
	if err != nil {
		if st != nil && st.alert != nil {
			s.raiseApart(ctx, st.tenant, *st.alert)
		}
		return err
	}
	s.launch(st.attempts)
	st.report(ctx)
	for _, alert := range st.raised {
		s.opt.Log.ErrorContext(ctx, "alert", "tenant", st.tenant.Name, "kind", alert.Kind, "subject", alert.Subject, "detail", alert.Detail)
	}
	if st.announced {
		nudge(s.announced)
	}
	return nil
}

// change runs a caller's work on a verification, and stores the result. If work
// returns an error, nothing changes.
func (s *Service) change(ctx context.Context, c Caller, id string, work func(*step) error) (*View, error) {
	return s.commit(ctx, c, store.Scope{Verification: id}, &id, work)
}

// commit is change that, given no id, leaves it to work to find or make the verification.
func (s *Service) commit(ctx context.Context, c Caller, scope store.Scope, id *string, work func(*step) error) (*View, error) {
	var result reply
	if c.IdempotencyKey != "" && !c.isDevice() { // a device's keys are its verification's own
		scope.Reply = c.replyRef(c.Key.Tenant)
	}
	err := s.write(ctx, &scope, func(tx *store.Tx) (*step, error) {
		st, err := s.begin(tx, c, id)
		if err == nil {
			result, err = st.once(work)
		}
		return st, err
	})
	switch {
	case err != nil:
		return nil, err
	case result.Refused != nil:
		return nil, result.Refused
	}
	return result.View, nil
}

// read is commit for work that changes nothing.
func (s *Service) read(ctx context.Context, c Caller, id *string, look func(*step) error) error {
	return s.opt.Store.Read(ctx, func(tx *store.Tx) error {
		st, err := s.begin(tx, c, id)
		if err != nil {
			return err
		}
		return look(st)
	})
}

// begin loads a verification that the caller may see.
func (s *Service) begin(tx *store.Tx, c Caller, id *string) (st *step, err error) {
	var v *store.Verification
	tenant := c.Key.Tenant
	if id != nil {
		if v, err = tx.Verification(*id); err != nil && !errors.Is(err, store.ErrNotFound) {
			return nil, err
		}
		switch {
		case c.isDevice() && (v == nil || v.User == nil || v.ID != c.Verification || s.Now().After(v.Challenge.Expires.Add(tokenGrace))):
			return nil, errBadToken()
		case !c.isDevice() && (v == nil || v.Tenant.ID != tenant.ID || c.Service != "" && c.Service != v.Service):
			return nil, refusal.New(refusal.NotFound, "there is no such verification")
		}
		tenant = v.Tenant
	}
	st = s.stepFor(tx, tenant)
	st.caller, st.v = c, v
	return st, nil
}

// once stores the reply in the same transaction as the change, so a retry finds
// either both or neither. A refusal that changed nothing is not stored.
func (st *step) once(work func(*step) error) (reply, error) {
	if st.caller.IdempotencyKey == "" {
		return st.run(work)
	}
	ref := st.caller.replyRef(st.tenant)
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

func (st *step) run(work func(*step) error) (result reply, err error) {
	switch {
	case st.v == nil:
	case st.v.User == nil:
		return reply{}, refusal.New(refusal.NotFound, "the verification's user has been erased")
	case st.v.Service != st.caller.Service:
		return reply{}, refusal.New(refusal.NotFound, "the verification belongs to the Twilio Verify dialect, and can only be read here")
	}
	if err := work(st); err != nil {
		return reply{}, err
	}
	if result.View, err = st.view(); err != nil {
		return reply{}, err
	}
	result.Refused = st.refused
	return result, st.save()
}

// save stores the verification, and its user and number if they have changed.
func (st *step) save() error {
	if st.v.User != nil {
		if err := st.tx.SaveUser(st.v.User); err != nil {
			return err
		}
	}
	if st.number != nil {
		if err := st.tx.SaveNumber(st.number, st.now); err != nil {
			return err
		}
	}
	return st.tx.SaveVerification(st.v)
}

// Get returns a verification.
func (s *Service) Get(ctx context.Context, c Caller, id string) (view *View, err error) {
	err = s.read(ctx, c, &id, func(st *step) (err error) {
		view, err = st.view()
		return err
	})
	return view, err
}
