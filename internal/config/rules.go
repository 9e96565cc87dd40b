package config

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/currency"

	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/otp/message"
)

var (
	// threshold is a natural-log likelihood ratio. The range is beyond any sum of capped signals.
	threshold      = decimal(-100, 100)
	withoutProfile = either("approve", "step_up")
	policyMode     = either("enforce", "observe")

	// thousandsOrDecimals finds an amount such as 1.000, which is a thousand in much of the world.
	thousandsOrDecimals = regexp.MustCompile(`^\+?[1-9][0-9]{0,2}\.[0-9]{3}$`)
)

func thresholdKeys(p *fusion.Policy, o *origins) section {
	return section{
		"approve":         threshold.at(&p.Approve, o),
		"deny":            threshold.at(&p.Deny, o),
		"without_profile": withoutProfile.at(&p.StepUpWithoutProfile, o),
	}
}

func ruleKeys(r *Rule, o *origins) section {
	keys := thresholdKeys(&r.Policy, o)
	keys["purpose"] = purposeName.at(&r.Purpose, o)
	keys["currency"] = currencyCode.at(&r.Currency, o)
	keys["amount_from"] = amount.at(&r.AmountFrom, o)
	return keys
}

func (d *draft) policyKeys() section {
	keys := thresholdKeys(&d.Policy.Policy, &d.set)
	keys["mode"] = policyMode.at(&d.Policy.Observe, &d.set)
	keys["version"] = optional(versionLabel).at(&d.policyLabel, &d.set)
	keys["rules"] = setting{
		// Rules inherit the tenant's final thresholds, so finishPolicy reads them.
		read: func(v value) { d.rules = v.items() },
		show: func() any {
			shown := []any{}
			for _, rule := range d.Policy.Rules {
				shown = append(shown, ruleKeys(&rule, nil).show())
			}
			return shown
		},
	}
	return keys
}

// finishPolicy reads the rules, checks them against each other, and names each set of thresholds.
func (d *draft) finishPolicy() {
	p := &d.Policy
	checkThresholds(d.set.last(d.start, &p.Approve, &p.Deny), p.Policy)
	var places []value
	for _, at := range d.rules {
		rule, ok := readRule(at, p.Policy)
		if !ok {
			continue
		}
		if i := slices.IndexFunc(p.Rules, rule.within); i >= 0 {
			at.refuse("can never apply, because the rule on line %d matches first; put the narrower rule before the wider one", places[i].line)
		}
		rule.Version = d.version(rule)
		p.Rules, places = append(p.Rules, rule), append(places, at)
	}
	for i, rule := range p.Rules {
		if rule.Currency != "" && rule.stricterThan(p.inOtherCurrencies(rule.Purpose)) {
			places[i].warn("a payment of any size in a currency that no rule names gets laxer thresholds than this; end the rules with one for amount_from: 0 and no currency")
		}
	}
	if p.Policy != fusion.DefaultPolicy() || p.Observe || d.policyLabel != "" {
		p.Version = d.version(Rule{Policy: p.Policy})
	}
}

func checkThresholds(at value, p fusion.Policy) {
	if p.Deny >= p.Approve {
		at.refuse("deny (%v) must be below approve (%v)", p.Deny, p.Approve)
	}
}

// readRule reports false if the rule's conditions cannot be relied on.
func readRule(at value, inherited fusion.Policy) (Rule, bool) {
	rule, faults := Rule{Policy: inherited}, len(at.file.faults)
	var set origins
	ruleKeys(&rule, &set).read(at)
	if len(at.file.faults) > faults {
		return rule, false
	}
	if rule.Approve != inherited.Approve || rule.Deny != inherited.Deny {
		checkThresholds(set.last(at, &rule.Approve, &rule.Deny), rule.Policy)
	}
	if _, err := currency.ParseISO(rule.Currency); rule.Currency != "" && err != nil {
		set.last(at, &rule.Currency).warn("%s is not a currency that Tacit knows; check its spelling", rule.Currency)
	}
	warnIfMisspelt(set.last(at, &rule.Purpose), rule.Purpose)
	switch amountAt := set.last(at, &rule.AmountFrom); {
	case rule.Purpose == "" && !rule.needsPayment():
		at.refuse("needs a purpose, a currency or an amount_from")
	case rule.AmountFrom != nil && rule.AmountFrom.Sign() > 0 && rule.Currency == "":
		amountAt.refuse("needs a currency beside it, since amounts are never converted")
	case thousandsOrDecimals.MatchString(strings.TrimSpace(amountAt.node.Value)):
		amountAt.refuse("%s could mean thousands or decimals; leave out the point, or add a fourth decimal", amountAt.node.Value)
	default:
		return rule, true
	}
	return rule, false
}

func (r Rule) needsPayment() bool { return r.Currency != "" || r.AmountFrom != nil }

// within reports whether a wider rule matches every login that this one does.
func (r Rule) within(wider Rule) bool {
	switch {
	case wider.Purpose != "" && wider.Purpose != r.Purpose, wider.Currency != "" && wider.Currency != r.Currency:
		return false
	case wider.AmountFrom == nil:
		return true
	case wider.AmountFrom.Sign() == 0:
		return r.needsPayment()
	default:
		return r.AmountFrom != nil && r.AmountFrom.Cmp(wider.AmountFrom) >= 0
	}
}

func (r Rule) stricterThan(p fusion.Policy) bool {
	return r.Approve > p.Approve || r.Deny > p.Deny || r.StepUpWithoutProfile && !p.StepUpWithoutProfile
}

// inOtherCurrencies returns the thresholds for a payment in a currency that no rule names.
func (p Policy) inOtherCurrencies(purpose string) fusion.Policy {
	return p.For(message.Request{Purpose: purpose, Transaction: &message.Transaction{Amount: "0"}})
}

// version spells out a rule's conditions and thresholds, so that a stored
// decision explains itself after the file has changed.
func (d *draft) version(r Rule) string {
	var parts []string
	add := func(present bool, part string) {
		if present {
			parts = append(parts, part)
		}
	}
	add(d.policyLabel != "", d.policyLabel)
	add(r.Purpose != "", "purpose="+r.Purpose)
	add(r.Currency != "", "currency="+r.Currency)
	if r.AmountFrom != nil {
		add(true, "amount_from="+spellAmount(r.AmountFrom))
	}
	add(true, fmt.Sprintf("approve=%s,deny=%s", spellDecimal(r.Approve), spellDecimal(r.Deny)))
	add(r.StepUpWithoutProfile, "without_profile=step_up")
	add(d.Policy.Observe, "mode=observe")
	return strings.Join(parts, ",")
}
