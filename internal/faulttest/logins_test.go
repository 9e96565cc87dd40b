package faulttest

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/tacit/tacit/api/wire"
	"github.com/tacit/tacit/internal/simulate"
	"github.com/tacit/tacit/internal/testbed"
)

// customer is a simulated user, who visits once.
type customer struct {
	random  *rand.Rand
	request wire.StartRequest
	sends   int
}

// login is a verification, and what has been acknowledged about it.
type login struct {
	customer *customer
	id, code string
	// keyed is set if its requests carry Idempotency-Keys, so that no reply is lost.
	keyed          bool
	sends          int
	decided        wire.Status
	verdict        wire.Verdict
	spent, blocked bool
}

func (l *login) path(action string) string { return "/v1/verifications/" + l.id + action }

func (b *bank) newCustomer() *customer {
	n := b.people.Add(1)
	c := &customer{random: rand.New(rand.NewPCG(*seed, uint64(n)))}
	c.request = wire.StartRequest{UserID: fmt.Sprintf("%016x-customer", c.random.Uint64()), Phone: testbed.Number(512345 + int(n)), Consent: new(true)}
	b.secrets.add("user id", c.request.UserID)
	b.secrets.add("phone number", strings.TrimPrefix(c.request.Phone, "+44"))
	return c
}

func (b *bank) visit() {
	defer b.visits.Add(1)
	c := b.newCustomer()
	l := b.start(c, c.random.IntN(2) == 0)
	if l == nil {
		return
	}
	if c.random.IntN(12) == 0 {
		b.resend(l)
	}
	switch {
	case !b.awaitCode(l), c.random.IntN(6) == 0: // left pending, when a send could still be repeated
	case c.random.IntN(4) == 0:
		b.guess(l)
	default:
		b.enter(l)
	}
}

// start returns nil if retries without a key have used up the number's sends.
func (b *bank) start(c *customer, keyed bool) *login {
	r := b.insist(http.MethodPost, "/v1/verifications", c.request, b.newKey(keyed))
	if r.status != http.StatusCreated {
		if keyed || r.code != "too-many-sends" {
			b.t.Errorf("a start was refused: %s", r.body)
		}
		return nil
	}
	_, mac, _ := strings.Cut(r.DeviceToken, ".")
	b.secrets.add("device token", mac)
	l := &login{customer: c, id: r.ID, keyed: keyed, sends: 1}
	c.sends++
	b.mu.Lock()
	defer b.mu.Unlock()
	b.logins = append(b.logins, l)
	return l
}

// awaitCode gives up soon, since a send is lost with the node that had claimed it.
func (b *bank) awaitCode(l *login) bool {
	if l == nil {
		return false
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	l.code, _ = b.gateway.Code(ctx, l.id)
	return l.code != ""
}

// resend races one request to every node, which must make one send.
func (b *bank) resend(l *login) {
	time.Sleep(time.Second) // resend_after
	key := b.newKey(true)
	var sent atomic.Bool
	together(3, func(int) {
		if r := b.insist(http.MethodPost, l.path("/resend"), nil, key); r.status/100 == 2 {
			sent.Store(true)
		} else if r.status != http.StatusTooManyRequests {
			b.t.Errorf("a resend was refused: %s", r.body)
		}
	})
	if sent.Load() {
		l.sends++
		l.customer.sends++
	}
}

// guess races nine wrong codes over two of a user's verifications, and then tries the right one.
func (b *bank) guess(l *login) {
	targets := []*login{l}
	if l.keyed {
		if second := b.start(l.customer, true); second != nil {
			targets = append(targets, second)
		}
	}
	var judged atomic.Int64
	together(9, func(i int) {
		if b.insist(http.MethodPost, targets[i%len(targets)].path("/check"), wire.CheckRequest{Code: "1"}, b.newKey(l.keyed)).code == "wrong-code" {
			judged.Add(1)
		}
	})
	if n := judged.Load(); n > 5 || l.keyed && n < 5 {
		b.t.Errorf("%s: %d wrong guesses were judged", l.id, n)
	}
	if r := b.insist(http.MethodPost, l.path("/check"), wire.CheckRequest{Code: l.code}, ""); r.status == http.StatusOK {
		b.t.Errorf("a sixth guess was accepted: %s", r.body)
	}
	l.blocked = true
}

// enter races the right code to every node, and may give feedback.
func (b *bank) enter(l *login) {
	random, check := l.customer.random, wire.CheckRequest{Code: l.code}
	if random.IntN(2) == 0 {
		world := simulate.NewWorld(random.Uint64())
		check.Evidence = world.Login(simulate.Unhurried, world.Phone(), world.Place(-33-random.Float64(), -70-random.Float64()))
		b.secrets.addEvidence(check.Evidence)
	}
	var accepted atomic.Int64
	together(3, func(int) {
		switch r := b.insist(http.MethodPost, l.path("/check"), check, b.newKey(l.keyed)); {
		case r.status == http.StatusOK:
			if accepted.Add(1) == 1 {
				l.decided = r.Status
			}
		case r.code != "not-pending":
			b.t.Errorf("a right code was refused: %s", r.body)
		}
	})
	if n := accepted.Load(); n > 1 || l.keyed && n == 0 {
		b.t.Errorf("%s: the code was accepted %d times", l.id, n)
	}
	if l.spent = true; random.IntN(2) == 0 {
		l.verdict = []wire.Verdict{"genuine", "fraud"}[random.IntN(2)]
		if r := b.insist(http.MethodPost, l.path("/feedback"), wire.FeedbackRequest{Verdict: l.verdict}, b.newKey(l.keyed)); r.status/100 != 2 {
			b.t.Errorf("feedback was refused: %s", r.body)
		}
	}
}
