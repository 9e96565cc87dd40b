package evaluate

import "slices"

// Verdict is how a candidate model compares with the current one.
type Verdict string

// The verdicts. Same is any difference that resampling explains.
const (
	Better Verdict = "better"
	Same   Verdict = "same"
	Worse  Verdict = "worse"
	TooFew Verdict = "too few"
)

// Summary is the decision's accuracy against thieves at home and elsewhere together. Rates are shares of 1.
type Summary struct{ EER, Cllr, FalseRejects, FalseAccepts float64 }

// Comparison is two models on the same trials. With too few people, the summaries are zero.
type Comparison struct {
	People             int
	Current, Candidate Summary
	Verdict            Verdict
}

// negligible is a difference in a rate or in Cllr that decides nothing, however steady it is.
const negligible = 0.002

func staged(t *Trial) bool { return t.Scenario != RealFraud }

// Compare resamples people, the same for both models. The candidate is worse if its EER or
// its Cllr is, and otherwise better if either is. The policy's thresholds take no part, since each
// model needs its own. Only the people in both results count, so a login between the two
// readings does no harm.
func Compare(current, candidate *Results) Comparison {
	current = current.among(candidate.People)
	candidate = candidate.among(current.People)
	a, b := current.contest(decisionColumn, staged), candidate.contest(decisionColumn, staged)
	c := Comparison{People: len(current.People), Verdict: TooFew}
	if !a.decisive() || !b.decisive() {
		return c
	}
	c.Current, c.Candidate, c.Verdict = summarise(a), summarise(b), Same
	var changes []measures
	for _, d := range draws(c.People, current.Protocol.Seed) {
		before, change := a.measure(d), b.measure(d)
		for i := range change {
			change[i] -= before[i]
		}
		changes = append(changes, change)
	}
	for _, which := range []int{equalError, logCost} {
		switch low, high := interval(changes, which); {
		case low > negligible:
			c.Verdict = Worse
			return c
		case high < -negligible:
			c.Verdict = Better
		}
	}
	return c
}

func summarise(c contest) Summary {
	m := c.measure(nil)
	return Summary{m[equalError], m[logCost], m[falseRejects], m[falseAccepts]}
}

// among returns the trials between the named people, who are numbered by name.
func (r *Results) among(names []string) *Results {
	names = slices.Sorted(slices.Values(names))
	kept := &Results{Protocol: r.Protocol, Signals: r.Signals}
	for _, name := range r.People {
		if _, ok := slices.BinarySearch(names, name); ok {
			kept.People = append(kept.People, name)
		}
	}
	slices.Sort(kept.People)
	for _, t := range r.Trials {
		var owner, prober bool
		t.Owner, owner = slices.BinarySearch(kept.People, r.People[t.Owner])
		if t.Prober, prober = slices.BinarySearch(kept.People, r.People[t.Prober]); owner && prober {
			kept.Trials = append(kept.Trials, t)
		}
	}
	return kept
}
