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
func (st *step) claim() {
	v := st.v
	wanted := v.User != nil && v.Challenge.Open(st.now) == nil
	for n := range v.Deliveries {
		if !v.Deliveries[n].Claim(wanted, st.now) {
			continue
		}
		writer := message.Writer{
			Name:    cmp.Or(st.settings.Name, st.tenant.Name),
			Host:    cmp.Or(st.settings.Host, st.opt.PublicURL.Hostname()),
			Catalog: st.settings.Catalog,
		}
		life := v.Challenge.Expires.Sub(st.now)
		st.attempts = append(st.attempts, attempt{n, sms.Message{
			ID: fmt.Sprintf("%s-%d", v.ID, n+1), Verification: v.ID, To: v.Phone.E164, Region: v.Phone.Region,
			Text: writer.Write(v.Message, v.Challenge.Code, life), Life: life,
		}})
	}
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
		claims.Go(func() error { return s.dispatch(ctx, id) })
	}
	return claims.Wait()
}

func (s *Service) dispatch(ctx context.Context, id string) error {
	var st *step
	err := s.opt.Store.Write(ctx, func(tx *store.Tx) error {
		v, err := tx.Verification(id)
		if err != nil {
			return err
		}
		st = &step{Service: s, tx: tx, tenant: v.Tenant, settings: s.opt.Config.For(v.Tenant.Name), now: s.Now(), v: v}
		st.claim()
		return tx.SaveDeliveries(id, v.Deliveries)
	})
	if err == nil {
		s.launch(st.attempts)
	}
	return err
}

func (s *Service) launch(attempts []attempt) {
	for _, a := range attempts {
		s.outbox.running.RLock()
		s.outbox.inFlight.Add(1)
		go func() {
			defer s.outbox.running.RUnlock()
			s.deliver(a)
			if s.outbox.inFlight.Add(-1) == mostInFlight/2 {
				select { // sends may have been waiting for room
				case s.outbox.wake <- struct{}{}:
				default:
				}
			}
		}()
	}
}

// Settle waits for the sends in flight.
func (s *Service) Settle() {
	s.outbox.running.Lock()
	defer s.outbox.running.Unlock()
}

// deliver outlives the request that caused it. If its result cannot be stored,
// the lease runs out and the delivery becomes unknown.
func (s *Service) deliver(a attempt) {
	ctx, id := context.Background(), a.message.Verification
	result := s.opt.Sender.Send(ctx, a.message)
	if result.Outcome != sms.Accepted {
		s.opt.Log.Warn("the SMS gateway did not accept a message", "verification", id, "gateway", result.Gateway, "cause", result.Detail)
	}
	if err := s.opt.Store.Write(ctx, func(tx *store.Tx) error {
		deliveries, err := tx.Deliveries(id)
		if err != nil {
			return err
		}
		deliveries[a.n].Finish(result, s.Now())
		return tx.SaveDeliveries(id, deliveries)
	}); err != nil {
		s.opt.Log.Error("recording a send failed", "verification", id, "error", err)
	}
}
