package evaluate

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/tacit/tacit/fusion"
)

// A figure needs MinTrials of each side that it counts, from FigurePeople. A threshold
// or a verdict, which will be acted on, needs MinPeople.
const (
	FigurePeople = 5
	MinPeople    = 10
	MinTrials    = 20
)

// resamples is how often the people are drawn again for an interval.
const resamples = 400

// entry is one trial's part in a figure.
type entry struct {
	score, cost      float64
	owner, prober    int32
	genuine, abstain bool
	outcome          fusion.Outcome
}

// contest is owners' and impostors' scores, lowest first.
type contest []entry

// decisionColumn stands for the total in place of a signal's index.
const decisionColumn = -1

// contest gathers one column of the trials that keep accepts. An abstention scores
// zero, which says nothing either way.
func (r *Results) contest(column int, keep func(*Trial) bool) (c contest) {
	for i := range r.Trials {
		t := &r.Trials[i]
		if !keep(t) {
			continue
		}
		e := entry{score: t.Total, owner: int32(t.Owner), prober: int32(t.Prober), genuine: t.Scenario == Owner, outcome: t.Outcome}
		if column != decisionColumn {
			e.score = t.Signals[column]
		}
		if e.abstain = math.IsNaN(e.score); e.abstain {
			e.score = 0
		}
		against := e.score
		if e.genuine {
			against = -against
		}
		e.cost = (max(against, 0) + math.Log1p(math.Exp(-math.Abs(against)))) / math.Ln2
		c = append(c, e)
	}
	slices.SortFunc(c, func(a, b entry) int { return cmp.Compare(a.score, b.score) })
	return c
}

// enough reports whether the owners' side, or the impostors', has the people and trials for a figure.
func (c contest) enough(genuine bool) bool {
	people, trials := c.size(genuine)
	return people >= FigurePeople && trials >= MinTrials
}

// decisive reports whether both sides have the people and trials to act on.
func (c contest) decisive() bool {
	people, _ := c.size(true)
	return people >= MinPeople && c.enough(true) && c.enough(false)
}

func (c contest) size(genuine bool) (people, trials int) {
	seen := map[int32]bool{}
	for _, e := range c {
		if e.genuine == genuine {
			seen[e.prober], trials = true, trials+1
		}
	}
	return len(seen), trials
}

// draw says how many times each person counts. Nil counts everyone once.
type draw []float64

// draws resamples people with replacement.
func draws(people int, seed uint64) []draw {
	random, all := rand.New(rand.NewPCG(seed, 0)), make([]draw, resamples)
	for i := range all {
		all[i] = make(draw, people)
		for range people {
			all[i][random.IntN(people)]++
		}
	}
	return all
}

// weight counts a trial between two people as often as both were drawn, since either can be the unusual one.
func (d draw) weight(e *entry) float64 {
	switch {
	case d == nil:
		return 1
	case e.owner == e.prober:
		return d[e.owner]
	}
	return d[e.owner] * d[e.prober]
}

// The measures of a contest. Each is NaN if a side that it needs is empty.
const (
	equalError = iota
	logCost
	falseRejects
	falseDenials
	falseAccepts
	coverage
	measureCount
)

type measures [measureCount]float64

func (c contest) measure(d draw) (m measures) {
	var owners, impostors, ownerCost, impostorCost float64
	for i := range c {
		e := &c[i]
		w := d.weight(e)
		if !e.genuine {
			impostors, impostorCost = impostors+w, impostorCost+w*e.cost
			if e.outcome == fusion.Approve {
				m[falseAccepts] += w
			}
			continue
		}
		owners, ownerCost = owners+w, ownerCost+w*e.cost
		if e.outcome != fusion.Approve {
			m[falseRejects] += w
		}
		if e.outcome == fusion.Deny {
			m[falseDenials] += w
		}
		if !e.abstain {
			m[coverage] += w
		}
	}
	m[falseAccepts] /= impostors
	m[falseRejects], m[falseDenials], m[coverage] = m[falseRejects]/owners, m[falseDenials]/owners, m[coverage]/owners
	m[logCost], m[equalError] = (ownerCost/owners+impostorCost/impostors)/2, math.NaN()
	before := Errors{FalseAccepts: 1}
	for at := range c.sweep(d, owners, impostors) {
		if at.FalseRejects >= at.FalseAccepts {
			gap := before.FalseAccepts - before.FalseRejects
			m[equalError] = before.FalseRejects + (at.FalseRejects-before.FalseRejects)*gap/(gap+at.FalseRejects-at.FalseAccepts)
			break
		}
		before = at
	}
	return m
}

// Errors is the two error rates at one threshold.
type Errors struct {
	FalseAccepts float64 `json:"false_accepts"`
	FalseRejects float64 `json:"false_rejects"`
}

// sweep yields the errors as the threshold passes each distinct score, given the weight of each side.
func (c contest) sweep(d draw, owners, impostors float64) func(yield func(Errors) bool) {
	return func(yield func(Errors) bool) {
		rejected, accepted := 0.0, impostors
		for i := range c {
			if e := &c[i]; e.genuine {
				rejected += d.weight(e)
			} else {
				accepted -= d.weight(e)
			}
			if (i+1 == len(c) || c[i+1].score != c[i].score) && !yield(Errors{accepted / impostors, rejected / owners}) {
				return
			}
		}
	}
}

// interval returns the middle 95% of one measure over the resamples that have it.
func interval(resampled []measures, which int) (low, high float64) {
	var values []float64
	for _, m := range resampled {
		if !math.IsNaN(m[which]) {
			values = append(values, m[which])
		}
	}
	slices.Sort(values)
	return stat.Quantile(0.025, stat.Empirical, values, nil), stat.Quantile(0.975, stat.Empirical, values, nil)
}
