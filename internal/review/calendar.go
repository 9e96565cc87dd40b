package review

import (
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/tally"
)

// calendar is a tenant's daily counts from some day until today, read once for all the figures of a page.
type calendar struct {
	daily        map[store.Day]tally.Counts
	first, today store.Day
}

// lastDays returns the counts of each of the last days, today included.
func (s *Service) lastDays(tx *store.Tx, tenant *store.Tenant, days int) (c calendar, err error) {
	c.today = store.DayOf(s.Now())
	c.first = c.back(days)
	c.daily, err = tx.Tallies(tenant, c.first)
	return c, err
}

// back returns the first of the last days.
func (c calendar) back(days int) store.Day { return c.today - store.Day(days-1) }

// sum adds up the days from one and before another.
func (c calendar) sum(from, until store.Day) tally.Counts {
	sum := tally.Counts{}
	for day := from; day < until; day++ {
		sum.Add(c.daily[day])
	}
	return sum
}

// since adds up the days from one until today.
func (c calendar) since(from store.Day) tally.Counts { return c.sum(from, c.today+1) }
