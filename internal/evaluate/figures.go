package evaluate

import (
	"math"
	"slices"

	"github.com/tacit/tacit/fusion"
)

// Figure is a measurement with its 95% interval. Rates are shares of 1.
type Figure struct {
	Value float64 `json:"value"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

// Row is the figures of one score against one kind of impostor. A figure is nil if there
// is too little data for it. The published recipe has no Cllr, nor thresholds for its signals.
type Row struct {
	// Recipe is "tacit" or "published", and Score a signal's name or "decision".
	Recipe string `json:"recipe"`
	Score  string `json:"score"`
	// Against is "thief_elsewhere", "thief_at_home" or "real_fraud".
	Against        string  `json:"against"`
	People         int     `json:"people"`
	OwnerTrials    int     `json:"owner_trials"`
	ImpostorTrials int     `json:"impostor_trials"`
	EER            *Figure `json:"eer"`
	FalseAccepts   *Figure `json:"false_accepts"`
	FalseRejects   *Figure `json:"false_rejects"`
	FalseDenials   *Figure `json:"false_denials"`
	Cllr           *Figure `json:"cllr"`
	Coverage       *Figure `json:"coverage"`
	// DET and Scores are given for the rows about everyone that have an EER.
	DET    []Errors   `json:"det,omitempty"`
	Scores *Histogram `json:"scores,omitempty"`
}

// The names in a Row.
const (
	Tacit     = "tacit"
	Published = "published"
	Decision  = "decision"
)

func (s Scenario) String() string {
	return [...]string{"owner", "thief_elsewhere", "thief_at_home", "real_fraud"}[s]
}

// Histogram is the share of each side's scores in equal bins from From to To.
type Histogram struct {
	From      float64   `json:"from"`
	To        float64   `json:"to"`
	Owners    []float64 `json:"owners"`
	Impostors []float64 `json:"impostors"`
}

// gauge measures one recipe's results.
type gauge struct {
	*Results
	recipe string
	draws  []draw
}

// rows measures the trials that keep accepts: the decision against each kind of impostor,
// unless one signal makes it, and then each signal that scored anything.
func (g gauge) rows(keep func(*Trial) bool, pictures bool) (rows []Row) {
	add := func(name string, column int, against Scenario) {
		c := g.contest(column, func(t *Trial) bool { return (t.Scenario == Owner || t.Scenario == against) && keep(t) })
		if !slices.ContainsFunc(c, func(e entry) bool { return !e.abstain && (against != RealFraud || !e.genuine) }) {
			return
		}
		if column != decisionColumn {
			c.decideAlone(g.Protocol.Policy)
		}
		row := g.row(c, name, against)
		if pictures && row.EER != nil {
			row.DET, row.Scores = c.det(), c.histogram()
		}
		rows = append(rows, row)
	}
	if len(g.Signals) > 1 {
		for _, against := range []Scenario{ThiefElsewhere, ThiefAtHome, RealFraud} {
			add(Decision, decisionColumn, against)
		}
	}
	for i, name := range g.Signals {
		add(name, i, ThiefElsewhere)
	}
	return rows
}

// decideAlone sets each outcome by the score and the approval threshold, with no gates.
func (c contest) decideAlone(policy fusion.Policy) {
	for i := range c {
		c[i].outcome = policy.Outcome(c[i].score, fusion.Ready, false, false)
	}
}

func (g gauge) row(c contest, name string, against Scenario) Row {
	row := Row{Recipe: g.recipe, Score: name, Against: against.String()}
	var impostorPeople int
	row.People, row.OwnerTrials = c.size(true)
	impostorPeople, row.ImpostorTrials = c.size(false)
	point, resampled := c.measure(nil), make([]measures, len(g.draws))
	for i, d := range g.draws {
		resampled[i] = c.measure(d)
	}
	figure := func(which int, known bool, people int) *Figure {
		if !known {
			return nil
		}
		f := &Figure{Value: point[which]}
		f.Low, f.High = interval(resampled, which)
		// Resampling cannot show an error that nobody made, so the exact binomial bound over people stands in.
		switch unseen := 1 - math.Pow(0.025, 1/float64(people)); {
		case which == logCost:
		case f.Value == 0:
			f.High = unseen
		case f.Value == 1:
			f.Low = 1 - unseen
		}
		return f
	}
	owners, impostors := c.enough(true), c.enough(false)
	ours, decides := g.recipe == Tacit, name == Decision
	row.EER = figure(equalError, owners && impostors, min(row.People, impostorPeople))
	row.Cllr = figure(logCost, owners && impostors && ours, row.People)
	row.FalseAccepts = figure(falseAccepts, impostors && (ours || decides), impostorPeople)
	row.FalseRejects = figure(falseRejects, owners && (ours || decides), row.People)
	row.FalseDenials = figure(falseDenials, owners && decides, row.People)
	row.Coverage = figure(coverage, owners && !decides, row.People)
	return row
}

func (c contest) sides() (owners, impostors float64) {
	_, genuine := c.size(true)
	return float64(genuine), float64(len(c) - genuine)
}

// det returns the trade-off between the errors, thinned to the points where either has moved by a twentieth.
func (c contest) det() []Errors {
	const step = 1.05
	curve := []Errors{{FalseAccepts: 1}}
	owners, impostors := c.sides()
	for at := range c.sweep(nil, owners, impostors) {
		if last := curve[len(curve)-1]; at.FalseRejects > step*last.FalseRejects || step*at.FalseAccepts < last.FalseAccepts {
			curve = append(curve, at)
		}
	}
	return curve
}

func (c contest) histogram() *Histogram {
	const bins = 30
	h := &Histogram{From: math.Floor(c[0].score), To: math.Floor(c[len(c)-1].score) + 1, Owners: make([]float64, bins), Impostors: make([]float64, bins)}
	owners, impostors := c.sides()
	for _, e := range c {
		if bin := min(bins-1, int(bins*(e.score-h.From)/(h.To-h.From))); e.genuine {
			h.Owners[bin] += 1 / owners
		} else {
			h.Impostors[bin] += 1 / impostors
		}
	}
	return h
}
