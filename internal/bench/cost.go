package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"time"
)

// price is what a login cost, in microseconds of CPU.
type price struct {
	server, database float64
	perSecond        float64
	// approved is a percentage. Only an approved login is learnt.
	approved float64
}

func (p price) total() float64 { return p.server + p.database }

// price measures a closed loop. The database is PostgreSQL's first process, or 0.
func (t target) price(logins int, next func() visit, database int) (p price, err error) {
	if err := t.warmUp(next); err != nil {
		return p, err
	}
	meter := func(sign float64) error {
		server, err := cpuSeconds(t.PID)
		if p.server += sign * server * 1e6 / float64(logins); err != nil || database == 0 {
			return err
		}
		others, err := cpuSeconds(database)
		p.database += sign * others * 1e6 / float64(logins)
		return err
	}
	if err := meter(-1); err != nil {
		return p, err
	}
	began := time.Now()
	approved, err := t.closedLoop(logins, next)
	p.perSecond, p.approved = float64(logins)/time.Since(began).Seconds(), 100*float64(approved)/float64(logins)
	err = cmp.Or(err, meter(+1))
	return p, err
}

func (b *bench) cost() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	var floor price
	bare := &site{bench: b, users: b.Users}
	if err := bare.during(exec.CommandContext(b.ctx, self, "--floor-to", b.gateway.URL), func(t target) (err error) {
		floor, err = t.price(3*b.Logins, bare.codeOnly, 0)
		return err
	}); err != nil {
		return err
	}
	b.row("Server|Login|Server µs|Database µs|Floors|Against SQLite|Logins/s|Approved")
	b.row("Bare net/http|code only|%.0f||1.0||%.0f|", floor.server, floor.perSecond)
	var onSQLite [2]float64
	measure := func(name string, database int) error {
		return b.withSite(b.Users, database != 0, func(s *site) error {
			return s.serve(func(t target) error {
				for i, next := range []func() visit{s.codeOnly, s.scored} {
					p, err := t.price(b.Logins, next, database)
					if err != nil {
						return err
					}
					onSQLite[i] = cmp.Or(onSQLite[i], p.total())
					b.row("%s|%s|%.0f|%.0f|%.1f|%.2f|%.0f|%.1f%%", name, []string{"code only", "scored"}[i],
						p.server, p.database, p.total()/floor.server, p.total()/onSQLite[i], p.perSecond, p.approved)
				}
				return nil
			})
		})
	}
	if err := measure("SQLite", 0); err != nil || b.Postgres == "" {
		return err
	}
	database, fsync, err := b.postmaster()
	if err != nil {
		return err
	}
	return measure(fmt.Sprintf("PostgreSQL, fsync %s", fsync), database)
}

func (b *bench) scale() error {
	large, err := b.largeSite()
	if err != nil {
		return err
	}
	b.row("Enrolled users|µs a scored login|Ratio|Peak resident MB|Logins/s|Approved")
	var usual float64
	measure := func(s *site) error {
		return s.serve(func(t target) error {
			p, err := t.price(b.Logins, s.scored, 0)
			if err != nil {
				return err
			}
			_, peak, err := resident(t.PID)
			usual = cmp.Or(usual, p.server)
			b.row("%d|%.0f|%.2f|%.0f|%.0f|%.1f%%", s.users, p.server, p.server/usual, peak, p.perSecond, p.approved)
			return err
		})
	}
	if err := b.withSite(b.Users, false, measure); err != nil {
		return err
	}
	return measure(large)
}
