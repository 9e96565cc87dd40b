// Package faulttest runs logins against the real binary while its nodes are killed and its database is cut off.
package faulttest

import (
	"context"
	"flag"
	"math/rand/v2"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/tacit/tacit/api/wire"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/testbed"
	"github.com/tacit/tacit/internal/testbed/process"
)

var (
	kills = flag.Int("kills", 8, "how many times a node is killed, on each database")
	seed  = flag.Uint64("seed", 1, "picks the logins and the faults, though not how they interleave")
)

const (
	customers     = 6
	killsPerRound = 25 // of every kind of outage
	// forever ends a wait that even a busy machine should have finished long before.
	forever = 90 * time.Second
	// slowestRefusal is five times what the database is given.
	slowestRefusal = 15 * time.Second
)

func TestFaults(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds the binary and waits out real timeouts")
	}
	binary := testbed.Must(process.Build(t.TempDir()))
	for name, open := range map[string]func(*testing.T) *site{"PostgreSQL": onPostgres, "SQLite": onSQLite} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := newBank(t, binary, open(t))
			b.suffer()
			b.endLeases()
			b.audit()
			b.searchForSecrets()
		})
	}
}

// suffer keeps customers logging in until the faults are over.
func (b *bank) suffer() {
	ctx, stop := context.WithCancel(b.t.Context())
	var crowd sync.WaitGroup
	defer crowd.Wait()
	defer stop()
	for range customers {
		crowd.Go(func() {
			for ctx.Err() == nil {
				b.visit()
			}
		})
	}
	random := rand.New(rand.NewPCG(*seed, 0))
	for kill := 0; kill < *kills && !b.t.Failed(); kill++ {
		enough := b.visits.Load() + 3
		b.await("more logins", func() bool { return b.visits.Load() >= enough })
		time.Sleep(time.Duration(random.IntN(50)) * time.Millisecond)
		if kill%killsPerRound == 2 {
			for name, cut := range b.site.outages {
				b.endure(name, cut)
			}
		}
		victim := b.nodes[random.IntN(len(b.nodes))]
		victim.kill()
		b.await("a restart", victim.start)
	}
}

// endure gives each node a right code while the database is cut off, and again afterwards.
func (b *bank) endure(outage string, cut func() (mend func())) {
	var waiting []*login
	b.await("codes to hold", func() bool {
		if l := b.start(b.newCustomer(), true); b.awaitCode(l) {
			waiting = append(waiting, l)
		}
		return len(waiting) == len(b.nodes)
	})
	mend := cut()
	together(len(b.nodes), func(i int) {
		began := time.Now()
		r := b.call(b.nodes[i], http.MethodPost, waiting[i].path("/check"), wire.CheckRequest{Code: waiting[i].code}, "")
		took := time.Since(began).Round(time.Millisecond)
		b.t.Logf("%s: %d after %v", outage, r.status, took)
		if r.status != http.StatusServiceUnavailable || took > slowestRefusal {
			b.t.Errorf("%s: want a prompt 503: %s", outage, r.body)
		}
	})
	mend()
	mended := time.Now()
	for i, l := range waiting {
		var r reply
		key := b.newKey(true)
		b.await("recovery", func() bool {
			r = b.call(b.nodes[i], http.MethodPost, l.path("/check"), wire.CheckRequest{Code: l.code}, key)
			return r.definite()
		})
		if l.decided = r.Status; r.status != http.StatusOK {
			b.t.Errorf("%s: a code that was refused in the outage was spent: %s", outage, r.body)
		}
	}
	b.t.Logf("%s: every node had recovered after %v", outage, time.Since(mended).Round(time.Millisecond))
}

// endLeases brings forward the leases that dead nodes left on sends and events, and waits for both queues to empty.
func (b *bank) endLeases() {
	db := b.site.open()
	defer db.Close()
	later := time.Now().Add(time.Hour)
	b.await("the leases to be moved", func() bool {
		return db.Write(b.t.Context(), func(tx *store.Tx) error {
			for _, tenant := range testbed.Must(tx.TenantsWithEvents(later)) {
				testbed.Must(tx.ClaimEvents(tenant, later, time.Now(), 1e6))
			}
			for _, id := range testbed.Must(tx.DueVerifications(later, 1e6)) {
				deliveries := testbed.Must(tx.Deliveries(id))
				for i, d := range deliveries {
					if !d.Due.IsZero() {
						deliveries[i].Due = time.Now()
					}
				}
				if err := tx.SaveDeliveries(id, deliveries); err != nil {
					return err
				}
			}
			return nil
		}) == nil
	})
	b.await("the queues to empty", func() (empty bool) {
		return db.Read(b.t.Context(), func(tx *store.Tx) error {
			sends, _ := tx.DueVerifications(later, 1)
			tenants, err := tx.TenantsWithEvents(later) // which repeats any error
			empty = len(sends)+len(tenants) == 0
			return err
		}) == nil && empty
	})
}

// audit compares what the bank was told with what is stored, and with what the gateway and the receiver got.
func (b *bank) audit() {
	var decisions, blocks int
	for _, l := range b.logins {
		got := b.insist(http.MethodGet, l.path(""), nil, "")
		if got.status != http.StatusOK || l.decided != "" && got.Status != l.decided || got.Verdict != l.verdict || len(got.Deliveries) != l.sends {
			b.t.Errorf("acknowledged status %q, verdict %q and %d sends, but stored %s", l.decided, l.verdict, l.sends, got.body)
		}
		want := 0
		if got.Decision != nil {
			want = 1
			decisions++
		}
		if events := b.eventsOf(l.id); events != want || l.spent != (want == 1) && l.decided == "" {
			b.t.Errorf("%d decisions were announced, and spent is %t, for %s", events, l.spent, got.body)
		}
		if l.blocked {
			blocks++
			if r := b.insist(http.MethodPost, "/v1/verifications", l.customer.request, ""); r.code != "blocked" {
				b.t.Errorf("a block was lost: %s", r.body)
			}
		}
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, l := range b.logins {
		if sent := b.textsTo[l.customer.request.Phone]; l.keyed && sent > l.customer.sends {
			b.t.Errorf("%s: %d SMS went out for %d requests", l.id, sent, l.customer.sends)
		}
	}
	b.t.Logf("seed %d: %d kills, %d verifications, %d decisions, %d blocks, %d SMS, %d calls unanswered or refused with 503",
		*seed, *kills, len(b.logins), decisions, blocks, len(b.texts), b.retries.Load())
}

// await polls, since what it waits for happens in other processes.
func (b *bank) await(what string, done func() bool) {
	b.t.Helper()
	if !within(forever, done) {
		b.t.Fatalf("gave up waiting for %s", what)
	}
}

func within(limit time.Duration, done func() bool) bool {
	for end := time.Now().Add(limit); !done(); time.Sleep(40 * time.Millisecond) {
		if time.Now().After(end) {
			return false
		}
	}
	return true
}

func together(n int, work func(i int)) {
	var all sync.WaitGroup
	for i := range n {
		all.Go(func() { work(i) })
	}
	all.Wait()
}
