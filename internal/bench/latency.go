package main

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"
	"time"
)

func (b *bench) latency() error {
	check, receipt, late := make([]time.Duration, b.Logins), make([]time.Duration, b.Logins), make([]time.Duration, b.Logins)
	if err := b.withSite(b.Users, false, func(s *site) error {
		return s.serve(func(t target) error {
			return cmp.Or(t.warmUp(s.scored), t.openLoop(b.Logins, b.Rate, s.scored, func(i int, due, began time.Time, r result) {
				check[i], receipt[i], late[i] = r.checked.Sub(due.Add(typing)), r.received.Sub(due), began.Sub(due)
			}))
		})
	}); err != nil {
		return err
	}
	b.row("At %d scored logins a second|p50 ms|p99 ms|Worst ms", b.Rate)
	b.spread("The check", check, 50, 99, 100)
	b.spread("From the start to the gateway", receipt, 50, 99, 100)
	b.spread("The generator's own lateness, included", late, 50, 99, 100)
	return nil
}

// spread adds a row of percentiles.
func (b *bench) spread(name string, times []time.Duration, percents ...int) {
	cells := []any{name}
	for _, percent := range percents {
		cells = append(cells, percentile(times, percent))
	}
	b.row("%s"+strings.Repeat("|%.1f", len(percents)), cells...)
}

func (b *bench) start() error {
	large, err := b.largeSite()
	if err != nil {
		return err
	}
	fresh, full := make([]time.Duration, b.Repeats), make([]time.Duration, b.Repeats)
	for i := range b.Repeats {
		if fresh[i], err = b.emptySite().timeToReady(); err != nil {
			return err
		}
		if full[i], err = large.timeToReady(); err != nil {
			return err
		}
	}
	b.row("From the process's start to /readyz|Median ms|Worst ms")
	b.spread("No database yet", fresh, 50, 100)
	b.spread(fmt.Sprint(b.Many, " enrolled users"), full, 50, 100)
	return nil
}

func (s *site) timeToReady() (took time.Duration, err error) {
	began := time.Now()
	err = s.serve(func(t target) error {
		reply, err := http.Get("http://" + t.Address + "/readyz")
		if err != nil {
			return err
		}
		defer reply.Body.Close()
		if took = time.Since(began); reply.StatusCode != http.StatusOK {
			return fmt.Errorf("/readyz: %s", reply.Status)
		}
		return nil
	})
	return took, err
}
