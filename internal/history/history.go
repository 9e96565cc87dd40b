// Package history gives a tenant's past logins as captures, to measure and to train on.
package history

import (
	"cmp"
	"context"
	"encoding/hex"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/capture"
	"github.com/tacit/tacit/internal/store"
)

// Logins is the decided logins of a tenant whose evidence is still kept. A capture's
// subject is its user's ref in hexadecimal, and its session the date in UTC.
type Logins struct {
	Store  *store.Store
	Tenant *store.Tenant
	// Keep, if set, picks the subjects that are read.
	Keep func(subject string) bool
	// MostPeople bounds the subjects that are read, and so the memory used: those who logged in first
	// are taken. Zero is defaultPeople.
	MostPeople int
	// Progress, if set, is told the share that has been read.
	Progress func(share float64)
}

func (l Logins) String() string { return "the database of tenant " + l.Tenant.Name }

// Of returns the logins of the subjects that keep picks.
func (l Logins) Of(keep func(subject string) bool) capture.Source {
	l.Keep = keep
	return l
}

// defaultPeople take about a gigabyte to evaluate, with 20 logins each.
const defaultPeople = 5000

// pageLogins keeps each read short, so that a running service is not held up.
const pageLogins = 128

// Each reads the logins, oldest first.
func (l Logins) Each(ctx context.Context, work func(*capture.Capture) (func() error, error)) error {
	var total int
	if err := l.Store.Browse(ctx, func(tx *store.Tx) (err error) {
		total, err = tx.CountWithEvidence(l.Tenant)
		return err
	}); err != nil {
		return err
	}
	people := map[string]bool{}
	for after, order, read := "", 0, 0; ; {
		var page []*capture.Capture
		last := after
		if err := l.Store.Browse(ctx, func(tx *store.Tx) error {
			logins, err := tx.WithEvidence(l.Tenant, after, pageLogins)
			for i := 0; i < len(logins) && err == nil; i++ {
				var c *capture.Capture
				if c, err = l.capture(tx, logins[i], people); c != nil {
					c.Order, order, page = order, order+1, append(page, c)
				}
				last = logins[i].ID
			}
			return err
		}); err != nil || last == after {
			return err
		}
		if err := emitAll(page, work); err != nil {
			return err
		}
		if after, read = last, read+pageLogins; l.Progress != nil {
			l.Progress(min(1, float64(read)/float64(total)))
		}
	}
}

func emitAll(page []*capture.Capture, work func(*capture.Capture) (func() error, error)) error {
	emits := make([]func() error, len(page))
	var workers errgroup.Group
	for i, c := range page {
		workers.Go(func() (err error) {
			emits[i], err = work(c)
			return err
		})
	}
	err := workers.Wait()
	for i := 0; i < len(emits) && err == nil; i++ {
		err = emits[i]()
	}
	return err
}

// capture returns nil for a login that says nothing of how its user behaves, or whose user is not read.
// It adds the user to the people who are.
func (l Logins) capture(tx *store.Tx, v *store.Verification, people map[string]bool) (*capture.Capture, error) {
	if v.User == nil || v.Decision == nil || v.LockOf != "" {
		return nil, nil
	}
	c := &capture.Capture{ID: v.ID, Subject: hex.EncodeToString(v.User.Ref), Session: v.Decided.Format(time.DateOnly), Time: v.Decided}
	switch {
	case l.Keep != nil && !l.Keep(c.Subject), !people[c.Subject] && len(people) >= cmp.Or(l.MostPeople, defaultPeople):
		return nil, nil
	case v.Verdict == store.Fraud:
		c.Standing = capture.Fraud
	case !v.Learn || v.Decision.Gated(fusion.GateReplay):
		return nil, nil
	case v.Verdict != store.Genuine && v.Decision.Outcome != fusion.Approve:
		c.Standing = capture.Unconfirmed
	}
	uploads, err := tx.Uploads(v)
	if err != nil {
		return nil, err
	}
	if c.Evidence = uploads.Consented(v); c.Evidence == nil {
		return nil, nil
	}
	people[c.Subject] = true
	return c, nil
}
