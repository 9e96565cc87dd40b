package review

import (
	"maps"
	"math"
	"slices"
	"time"

	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/tally"
)

const (
	recentDays, baselineDays = 7, 28
	// furthestBaseline is within the time for which daily counts are kept.
	furthestBaseline = 365
	// DriftLogins is the fewest in each period. Chance alone then gives an index of about 0.04.
	DriftLogins = 500
	// bands is how many parts the baseline's scores are cut into, at most.
	bands = 10
)

// Drift compares the last week's scores with a baseline: the weeks after the live
// model last changed or, if it never has, the weeks before this one.
type Drift struct {
	// From and To are the baseline's first and last days.
	From, To time.Time
	// Shifts holds the total and then the signals, where both periods have DriftLogins.
	Shifts []Shift
}

// Shift is how far the spread of one score has moved.
type Shift struct {
	Name string
	// Before and Now are the means.
	Before, Now float64
	// Index is the population stability index.
	Index float64
}

// State reads the index by the convention of credit scoring.
func (s Shift) State() string {
	switch {
	case s.Index < 0.1:
		return "steady"
	case s.Index < 0.25:
		return "shifting"
	default:
		return "drifted"
	}
}

func (s *Service) drift(tx *store.Tx, tenant *store.Tenant, counts calendar, changed time.Time) (d Drift, err error) {
	recent := counts.back(recentDays)
	from := recent - baselineDays
	if !changed.IsZero() { // the day of the change has both models' scores
		from = max(store.DayOf(changed)+1, recent-furthestBaseline)
	}
	until := min(from+baselineDays, recent)
	before := counts.sum(from, until)
	older, err := tx.TalliesUntil(tenant, from, min(until, counts.first))
	for _, day := range older {
		before.Add(day)
	}
	d.From, d.To = from.Time(), (until - 1).Time()
	earlier := s.spreads(before)
	for _, later := range s.spreads(counts.since(recent)) {
		i := slices.IndexFunc(earlier, func(e *Signal) bool { return e.Name == later.Name })
		// Trust grows with every login, which says nothing of the model.
		if i >= 0 && later.Name != fusion.TrustName && earlier[i].Scored >= DriftLogins && later.Logins() >= DriftLogins {
			d.Shifts = append(d.Shifts, Shift{later.Name, earlier[i].mean(), later.mean(), stability(earlier[i], later)})
		}
	}
	return d, err
}

// spreads returns the total's spread over devices that are ready, and then each signal's.
func (s *Service) spreads(counts tally.Counts) []*Signal {
	total := &Signal{Name: "total", Bins: map[int]int{}}
	for shape, n := range counts.Shapes() {
		if shape.Profile == fusion.Ready {
			total.Scored += n
			total.Bins[shape.Bin] += n
		}
	}
	var o Overview
	o.addSignals(counts, s.Engine.Names())
	return append([]*Signal{total}, o.Signals...)
}

// mean is zero if there is no score.
func (s *Signal) mean() (mean float64) {
	for bin, n := range s.Bins {
		mean += (float64(bin) + 0.5) * tally.Step * float64(n) / float64(s.Scored)
	}
	return mean
}

// stability is the population stability index over bands that each hold at least
// a tenth of the earlier scores, the last aside, and one more for having no score.
func stability(before, now *Signal) float64 {
	term := func(a, b int) float64 { // half a login keeps an empty band finite
		p, q := max(0.5, float64(a))/float64(before.Logins()), max(0.5, float64(b))/float64(now.Logins())
		return (q - p) * math.Log(q/p)
	}
	both := maps.Clone(before.Bins)
	maps.Copy(both, now.Bins)
	index, a, b := term(before.Silent, now.Silent), 0, 0
	for _, bin := range slices.Sorted(maps.Keys(both)) {
		if a, b = a+before.Bins[bin], b+now.Bins[bin]; a*bands >= before.Scored {
			index, a, b = index+term(a, b), 0, 0
		}
	}
	return index + term(a, b)
}
