package login

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/otp/message"
	"github.com/tacit/tacit/otp/sms"
)

// outbox counts this node's sends in flight. The queue itself is in the store.
type outbox struct {
	inFlight atomic.Int64
	// running is held for reading by each send in flight.
	running sync.RWMutex
	wake    chan struct{}
}

// mostInFlight keeps up with 1,000 sends a second at a gateway that takes half a second.
const mostInFlight = 512

func (o *outbox) room() int { return mostInFlight - int(o.inFlight.Load()) }

// attempt is a claimed send: the verification's nth.
type attempt struct {
	n       int
	message sms.Message
}

// claim takes the verification's deliveries that are due. The step that queues a
// send normally claims it too, which saves a second commit before the SMS leaves.
func (st *step) claim() error {
	v := st.v
	wanted := v.User != nil && v.Challenge.Open(st.now) == nil
	for n := range v.Deliveries {
		var claimed bool
		if err := st.moveDelivery(n, func(d *sms.Delivery) { claimed = d.Claim(wanted, st.now) }); err != nil {
			return err
		}
		if !claimed {
			continue
		}
		writer := message.Writer{
			Name:    st.tenantName(),
			Host:    cmp.Or(st.settings.Host, st.opt.PublicURL.Hostname()),
			Catalog: st.settings.Catalog,
		}
		life := v.Challenge.Expires.Sub(st.now)
		st.attempts = append(st.attempts, attempt{n, sms.Message{
			ID: fmt.Sprintf("%s-%d", v.ID, n+1), Verification: v.ID, To: v.Phone.E164, From: st.settings.Senders[v.Phone.Region],
			Text: writer.Write(v.Message, v.Challenge.Code, life), Life: life,
		}})
	}
	return nil
}

// Dispatch starts the sends that are due: retries, and those that found no room.
func (s *Service) Dispatch(ctx context.Context) error {
	var due []string
	err := s.opt.Store.Read(ctx, func(tx *store.Tx) (err error) {
		due, err = tx.DueVerifications(s.Now(), max(0, s.outbox.room()))
		return err
	})
	if err != nil {
		return err
	}
	var claims errgroup.Group // apart, so that one damaged row holds up no other
	for _, id := range due {
		claims.Go(func() error { return s.tend(ctx, id, (*step).claim) })
	}
	return claims.Wait()
}

// tend runs the service's own work on a verification, whose user may have been erased.
func (s *Service) tend(ctx context.Context, id string, work func(*step) error) error {
	return s.write(ctx, &store.Scope{Verification: id}, func(tx *store.Tx) (*step, error) {
		v, err := tx.Verification(id)
		if err != nil {
			return nil, err
		}
		st := s.stepFor(tx, v.Tenant)
		st.v = v
		if err := work(st); err != nil {
			return nil, err
		}
		return st, st.save()
	})
}

func (s *Service) launch(attempts []attempt) {
	for _, a := range attempts {
		s.outbox.running.RLock()
		s.outbox.inFlight.Add(1)
		go func() {
			defer s.outbox.running.RUnlock()
			s.deliver(a)
			if s.outbox.inFlight.Add(-1) == mostInFlight/2 {
				nudge(s.outbox.wake) // sends may have been waiting for room
			}
		}()
	}
}

func (o *outbox) settle() {
	o.running.Lock()
	defer o.running.Unlock()
}
