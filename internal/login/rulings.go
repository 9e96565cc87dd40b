package login

import (
	"context"
	"errors"
	"slices"

	"github.com/tacit/tacit/internal/input"
	"github.com/tacit/tacit/internal/refusal"
	"github.com/tacit/tacit/internal/store"
)

// Seen is a case as an analyst last saw it. An ID of 0 stands for a login that is in no case.
type Seen struct{ ID, Version int64 }

// Ruling is an analyst's verdict on some of a case's logins.
type Ruling struct {
	Case Seen
	// Logins are verification ids. With none, it is every login in the case that lacks a verdict.
	Logins       []string
	Verdict      store.Verdict
	Reason, Note string
}

func errCaseChanged() error {
	return refusal.New(refusal.CaseChanged, "the case has changed since this page was loaded")
}

// asSeen returns a case only if nobody, and no new login, has changed it.
func (st *step) asSeen(seen Seen) (*store.Case, error) {
	c, err := st.tx.Case(st.tenant, seen.ID)
	switch {
	case errors.Is(err, store.ErrNotFound):
		return nil, refusal.New(refusal.NotFound, "there is no such case")
	case err == nil && c.Version != seen.Version:
		return nil, errCaseChanged()
	}
	return c, err
}

// Assign gives a case to an analyst, or with 0 to nobody.
func (s *Service) Assign(ctx context.Context, c Caller, seen Seen, analyst int64) error {
	return s.write(ctx, nil, func(tx *store.Tx) (*step, error) {
		st := s.stepFor(tx, c.Key.Tenant)
		found, err := st.asSeen(seen)
		if err != nil {
			return nil, err
		}
		colleagues, err := tx.Colleagues(st.tenant)
		if err != nil {
			return nil, err
		}
		if analyst != 0 && !slices.ContainsFunc(colleagues, func(a store.Colleague) bool { return a.ID == analyst && a.Role >= store.Reviewer }) {
			return nil, input.Invalid("assignee", "is not an analyst of this tenant")
		}
		found.Assignee = analyst
		if err := tx.SaveCase(found); err != nil {
			return nil, err
		}
		return st, s.audit(tx, c)
	})
}

// Rule gives a verdict on each login exactly as the API's feedback does, and keeps the note. All of it happens, or none.
func (s *Service) Rule(ctx context.Context, c Caller, r Ruling) error {
	return s.write(ctx, nil, func(tx *store.Tx) (*step, error) {
		st := s.stepFor(tx, c.Key.Tenant)
		logins, err := st.loginsOf(r)
		if err != nil {
			return nil, err
		}
		for _, id := range logins {
			one, err := s.begin(tx, c, &id)
			if err != nil {
				return nil, err
			}
			if _, err := one.run(func(one *step) error { return one.rule(r) }); err != nil {
				return nil, err
			}
			st.v, st.announced = one.v, st.announced || one.announced
		}
		note := store.Note{At: st.now, Analyst: c.Audit.Analyst, Verdict: r.Verdict, Logins: logins, Reason: r.Reason, Text: r.Note}
		if err := tx.AddNote(st.v.User, st.v.CaseID, note); err != nil {
			return nil, err
		}
		return st, s.audit(tx, c)
	})
}

// loginsOf returns the ruling's logins oldest first, the order in which they would have taught.
func (st *step) loginsOf(r Ruling) ([]string, error) {
	logins := slices.Clone(r.Logins)
	if r.Case.ID != 0 {
		if _, err := st.asSeen(r.Case); err != nil {
			return nil, err
		}
		if len(logins) == 0 {
			var err error
			if logins, err = st.tx.Unjudged(r.Case.ID); err != nil {
				return nil, err
			}
		}
	}
	if len(logins) == 0 {
		return nil, input.Invalid("logins", "must hold at least one login")
	}
	slices.Sort(logins)
	return slices.Compact(logins), nil
}

func (st *step) rule(r Ruling) error {
	switch {
	case st.v.CaseID != r.Case.ID:
		return errCaseChanged()
	case st.v.CaseID == 0 && st.v.Decision != nil: // a note needs a case to live in
		if err := st.file(st.v, CaseReviewed); err != nil {
			return err
		}
		if err := st.noteVerdict(false); err != nil {
			return err
		}
	}
	return st.feedback(r.Verdict)
}

// audit logs an analyst's action in the transaction that makes it.
func (s *Service) audit(tx *store.Tx, c Caller) error {
	if c.Audit.Action == "" {
		return nil
	}
	c.Audit.At, c.Audit.Tenant = s.Now(), c.Key.Tenant.ID
	return tx.Audit(c.Audit)
}
