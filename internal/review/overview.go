package review

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/registry"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/tally"
	"github.com/tacit/tacit/otp/sms"
)

// Overview is a tenant's figures over some days.
type Overview struct {
	Ledger
	Days      []Day
	Countries []*Country
	// Everywhere is the sum of the countries.
	Everywhere Country
	Signals    []*Signal
	Alerts     []store.RaisedAlert
	OpenCases  int
	// Models, Trial and Drift are as they stand now, whatever the period.
	Models registry.Status
	Trial  registry.Trial
	Drift  Drift
}

// Day is one day's decided logins, by outcome and by how far their device was enrolled.
type Day struct {
	Date time.Time
	Outcomes
	None, Learning, Ready int
}

// Country is the SMS to one country.
type Country struct {
	Code                     string
	Started, Completed, Sent int
	// Delivered counts only what a gateway reported. Failed is what certainly did not arrive.
	Delivered, Failed, Unknown int
}

// Signal is how often a signal had a score, and how those were spread over bins of tally.Step.
type Signal struct {
	Name           string
	Scored, Silent int
	Bins           map[int]int
}

// Logins counts the logins that the signal looked at.
func (s *Signal) Logins() int { return s.Scored + s.Silent }

// Overview returns a tenant's figures for the last days.
func (s *Service) Overview(ctx context.Context, tenant *store.Tenant, days int) (*Overview, error) {
	o := &Overview{}
	return o, s.Store.Browse(ctx, func(tx *store.Tx) error {
		counts, err := s.lastDays(tx, tenant, max(days, registry.ShadowDays))
		if err != nil {
			return err
		}
		first := counts.back(days)
		sum := counts.since(first)
		for day := first; day < first+store.Day(days); day++ {
			o.addDay(day.Time(), counts.daily[day])
		}
		o.addCountries(sum)
		o.addSignals(sum, s.Engine.Names())
		if o.OpenCases, err = tx.CountCases(tenant, store.CaseFilter{}); err != nil {
			return err
		}
		if o.Models, err = s.Engines.Status(tx, tenant); err != nil {
			return err
		}
		o.Trial = o.Models.Trial(counts.daily, s.Now())
		if o.Drift, err = s.drift(tx, tenant, counts, o.Models.Since); err != nil {
			return err
		}
		o.Alerts, err = tx.Alerts(tenant, first.Time(), 10)
		return err
	})
}

func (o *Overview) addDay(date time.Time, counts tally.Counts) {
	day := Day{Date: date}
	for shape, n := range counts.Shapes() {
		o.add(shape.Outcome, shape.Verdict, n)
		switch day.add(shape.Outcome, n); shape.Profile {
		case fusion.None:
			day.None += n
		case fusion.Ready:
			day.Ready += n
		default:
			day.Learning += n
		}
	}
	o.Days = append(o.Days, day)
}

func (o *Overview) addCountries(sum tally.Counts) {
	countries := map[string]*Country{}
	count := func(key string, field func(c *Country, words []string) *int) {
		sum.Each(key, func(words []string, n int) {
			if countries[words[0]] == nil {
				countries[words[0]] = &Country{Code: words[0]}
			}
			*field(countries[words[0]], words) += n
			*field(&o.Everywhere, words) += n
		})
	}
	count(tally.Started, func(c *Country, _ []string) *int { return &c.Started })
	count(tally.Completed, func(c *Country, _ []string) *int { return &c.Completed })
	count(tally.Sent, func(c *Country, _ []string) *int { return &c.Sent })
	count(tally.Delivery, func(c *Country, words []string) *int {
		switch sms.Status(words[1]) {
		case sms.Delivered:
			return &c.Delivered
		case sms.Unknown:
			return &c.Unknown
		default:
			return &c.Failed
		}
	})
	o.Countries = slices.SortedFunc(maps.Values(countries), func(a, b *Country) int { return cmp.Or(b.Sent-a.Sent, cmp.Compare(a.Code, b.Code)) })
}

// addSignals lists the signals in the engine's order, and then any others.
func (o *Overview) addSignals(sum tally.Counts, order []string) {
	signals := map[string]*Signal{}
	sum.Each(tally.Signal, func(words []string, n int) {
		if signals[words[0]] == nil {
			signals[words[0]] = &Signal{Name: words[0], Bins: map[int]int{}}
		}
		signal := signals[words[0]]
		if bin, err := strconv.Atoi(words[1]); err == nil {
			signal.Scored += n
			signal.Bins[bin] += n
		} else {
			signal.Silent += n
		}
	})
	place := func(s *Signal) uint { return uint(slices.Index(order, s.Name)) }
	o.Signals = slices.SortedFunc(maps.Values(signals), func(a, b *Signal) int { return cmp.Or(cmp.Compare(place(a), place(b)), cmp.Compare(a.Name, b.Name)) })
}
