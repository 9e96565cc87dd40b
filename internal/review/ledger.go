package review

import (
	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/store"
)

// Outcomes counts decided logins.
type Outcomes struct{ Approve, StepUp, Deny int }

func (o *Outcomes) add(outcome fusion.Outcome, n int) {
	switch outcome {
	case fusion.Approve:
		o.Approve += n
	case fusion.StepUp:
		o.StepUp += n
	case fusion.Deny:
		o.Deny += n
	}
}

// Total counts them all.
func (o Outcomes) Total() int { return o.Approve + o.Rejected() }

// Rejected counts those that were not approved.
func (o Outcomes) Rejected() int { return o.StepUp + o.Deny }

// Ledger counts logins in all, and those with each verdict.
type Ledger struct{ All, Genuine, Fraud Outcomes }

func (l *Ledger) add(outcome fusion.Outcome, verdict string, n int) {
	l.All.add(outcome, n)
	switch store.Verdict(verdict) {
	case store.Genuine:
		l.Genuine.add(outcome, n)
	case store.Fraud:
		l.Fraud.add(outcome, n)
	}
}
