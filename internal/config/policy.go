package config

import (
	"math/big"

	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/otp/message"
)

// Policy is a tenant's thresholds, and their exceptions.
type Policy struct {
	fusion.Policy
	// Observe approves on the code alone, and records what would have happened.
	Observe bool
	// Rules are tried in order, and the first that matches replaces the thresholds.
	Rules []Rule
}

// Rule is the thresholds for some purposes or amounts. A condition that is empty matches anything.
type Rule struct {
	Purpose  string
	Currency string
	// AmountFrom is the least amount that matches.
	AmountFrom *big.Rat
	fusion.Policy
}

// For returns the thresholds for one login.
func (p Policy) For(login message.Request) fusion.Policy {
	for _, rule := range p.Rules {
		if rule.matches(login) {
			return rule.Policy
		}
	}
	return p.Policy
}

// matches counts anything with a transaction as a payment, whatever else it is called.
func (r Rule) matches(login message.Request) bool {
	payment := login.Transaction
	switch {
	case r.Purpose != "" && r.Purpose != login.Purpose && (r.Purpose != message.Payment || payment == nil):
		return false
	case payment == nil:
		return r.Currency == "" && r.AmountFrom == nil
	case r.Currency != "" && r.Currency != payment.Currency:
		return false
	case r.AmountFrom == nil:
		return true
	}
	amount, ok := new(big.Rat).SetString(payment.Amount)
	return ok && amount.Cmp(r.AmountFrom) >= 0
}
