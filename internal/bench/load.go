package main

import (
	"bufio"
	"cmp"
	"net"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tacit/tacit/internal/testbed/process"
)

const (
	// closedClients each start a login as soon as their last has ended.
	closedClients = 64
	// openClients take turns at a schedule. If all are busy, the wait counts as latency.
	openClients = 256
	// typing is the time from a start to its check, in a schedule.
	typing = 100 * time.Millisecond
)

// target is a server to send logins to.
type target struct {
	*process.Server
	*site
}

// each shares some jobs among some clients, in order, and stops at the first error.
func (t target) each(clients, jobs int, do func(c *client, job int) error) error {
	var next atomic.Int64
	group, ctx := errgroup.WithContext(t.ctx)
	for range clients {
		group.Go(func() error {
			conn, err := net.Dial("tcp", t.Address)
			if err != nil {
				return err
			}
			defer conn.Close()
			c := &client{target: t, conn: conn, replies: bufio.NewReader(conn), inbox: make(chan receipt, 1)}
			for job := int(next.Add(1)) - 1; job < jobs && err == nil; job = int(next.Add(1)) - 1 {
				err = cmp.Or(do(c, job), ctx.Err())
			}
			return err
		})
	}
	return group.Wait()
}

// closedLoop makes logins as fast as they are answered, and counts the approved.
func (t target) closedLoop(logins int, next func() visit) (int, error) {
	var approved atomic.Int64
	err := t.each(min(closedClients, t.users/models), logins, func(c *client, _ int) error {
		r, err := c.login(next(), time.Time{})
		if r.approved {
			approved.Add(1)
		}
		return err
	})
	return int(approved.Load()), err
}

// openLoop makes logins to a schedule, however late the answers are. It tells see when each was due and when it began.
func (t target) openLoop(logins, rate int, next func() visit, see func(job int, due, began time.Time, r result)) error {
	first := time.Now().Add(200 * time.Millisecond) // for the clients to connect
	return t.each(min(openClients, rate), logins, func(c *client, job int) error {
		due := first.Add(time.Duration(job) * time.Second / time.Duration(rate))
		time.Sleep(time.Until(due))
		began := time.Now()
		r, err := c.login(next(), due.Add(typing))
		see(job, due, began, r)
		return err
	})
}

// warmUp opens connections and prepares statements before anything is measured.
func (t target) warmUp(next func() visit) error {
	_, err := t.closedLoop(t.Logins/10, next)
	return err
}
