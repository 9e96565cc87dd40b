package login

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/otp"
	"github.com/tacit/tacit/otp/sms"
)

// deliver outlives the request that caused it. If its result cannot be stored,
// the lease runs out and the delivery becomes unknown.
func (s *Service) deliver(a attempt) {
	ctx, id := context.Background(), a.message.Verification
	result := s.opt.Sender.Send(ctx, a.message)
	var err error
	if result.Outcome == sms.Accepted && result.Before == nil {
		err = s.recordSent(ctx, id, a.n, result)
	} else {
		err = s.recordTrouble(ctx, id, a.n, result)
	}
	if err != nil {
		s.opt.Log.Error("recording a send failed", "verification", id, "error", err)
	}
}

// recordSent is the usual case, which needs nothing decrypted.
func (s *Service) recordSent(ctx context.Context, id string, n int, result sms.Result) error {
	return s.opt.Store.WriteWithin(ctx, store.Scope{Verification: id, Bare: true}, func(tx *store.Tx) error {
		deliveries, err := tx.Deliveries(id)
		if err != nil {
			return err
		}
		deliveries[n].Finish(result, s.Now())
		return tx.SaveDeliveries(id, deliveries)
	})
}

func (s *Service) recordTrouble(ctx context.Context, id string, n int, result sms.Result) error {
	failures := slices.DeleteFunc([]*sms.Result{result.Before, &result}, func(r *sms.Result) bool { return r == nil || r.Outcome == sms.Accepted })
	for _, r := range failures {
		s.opt.Log.Warn("the SMS gateway did not accept a message", "verification", id, "gateway", r.Gateway, "cause", r.Detail)
	}
	return s.tend(ctx, id, func(st *step) error {
		for _, r := range failures {
			if r.Outcome != sms.Misconfigured {
				continue
			}
			detail := "The gateway refuses messages because of its account or sender settings (" + r.Detail + ")."
			if err := st.raise(store.Alert{Kind: alertGateway, Subject: r.Gateway, Detail: detail}); err != nil {
				return err
			}
		}
		return st.moveDelivery(n, func(d *sms.Delivery) { d.Finish(result, st.now) })
	})
}

// Report records a gateway's word on a message. One about no known message is ignored.
func (s *Service) Report(ctx context.Context, messageID string, report sms.Report) error {
	id, ordinal, _ := strings.Cut(messageID, "-")
	n, _ := strconv.Atoi(ordinal)
	err := s.tend(ctx, id, func(st *step) error {
		if n < 1 || n > len(st.v.Deliveries) {
			return store.ErrNotFound
		}
		return st.moveDelivery(n-1, func(d *sms.Delivery) { d.Update(report, st.now) })
	})
	if errors.Is(err, store.ErrNotFound) {
		return nil
	}
	return err
}

// moveDelivery changes a delivery. If it has now gone wrong, the bank is told,
// and a message that certainly never left is not held against the customer.
func (st *step) moveDelivery(n int, move func(*sms.Delivery)) error {
	d := &st.v.Deliveries[n]
	before := d.Status
	if move(d); d.Status == before || st.v.User == nil {
		return nil
	}
	st.countDelivery(before, -1)
	st.countDelivery(d.Status, 1)
	switch d.Status {
	case sms.Dropped, sms.Failed:
		if err := st.refundSend(d.Queued()); err != nil {
			return err
		}
	case sms.Unknown, sms.Undelivered:
	default:
		return nil
	}
	if status := st.v.Challenge.StatusAt(st.now); status != otp.Pending && status != otp.Expired {
		return nil // nobody was left waiting
	}
	return st.announce(eventDeliveryFailed, eventData{Delivery: &deliveryFailure{d.Status, d.Events[len(d.Events)-1].Detail}})
}
