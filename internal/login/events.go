package login

import (
	"context"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/otp"
	"github.com/tacit/tacit/otp/message"
	"github.com/tacit/tacit/otp/sms"
)

// The types of event. openapi.yaml describes each.
const (
	eventDecided        = "verification.decided"
	eventVerdict        = "verification.verdict"
	eventDeliveryFailed = "delivery.failed"
	eventSessionLocked  = "session.locked"
	eventAlert          = "alert.raised"
)

// The kinds of alert.
const (
	alertPumping    = "sms_pumping"
	alertDailyLimit = "daily_limit"
	alertGateway    = "gateway_refused"
	alertLocked     = "user_locked"
)

type event struct {
	Type      string    `json:"type"`
	Timestamp time.Time `json:"timestamp"`
	Data      eventData `json:"data"`
}

type eventData struct {
	Tenant       string               `json:"tenant"`
	Verification string               `json:"verification_id,omitzero"`
	Session      string               `json:"session_id,omitzero"`
	UserID       string               `json:"user_id,omitzero"`
	Status       otp.Status           `json:"status,omitzero"`
	Purpose      string               `json:"purpose,omitzero"`
	Transaction  *message.Transaction `json:"transaction,omitzero"`
	Decision     *fusion.Decision     `json:"decision,omitzero"`
	Verdict      store.Verdict        `json:"verdict,omitzero"`
	Delivery     *deliveryFailure     `json:"delivery,omitzero"`
	Alert        *store.Alert         `json:"alert,omitzero"`
}

type deliveryFailure struct {
	Status sms.Status `json:"status"`
	Detail string     `json:"detail"`
}

// announce queues an event, about the step's verification if it has one. Being in
// the same transaction as the change, it is neither lost nor sent for nothing.
func (st *step) announce(kind string, data eventData) error {
	if st.settings.EventsURL == nil || st.v != nil && st.v.User == nil {
		return nil
	}
	var about *store.User
	if v := st.v; v != nil {
		about, data.Verification, data.UserID, data.Status = v.User, v.ID, v.User.ID, v.Challenge.StatusAt(st.now)
		data.Purpose, data.Transaction = v.Message.Purpose, v.Message.Transaction
	}
	data.Tenant = st.tenant.Name
	body, err := json.Marshal(event{kind, st.now, data})
	if err != nil {
		return err
	}
	st.announced = true
	return st.tx.QueueEvent(st.tenant, about, body, st.now)
}

// raise logs and announces an alert, unless it was raised within the hour.
func (st *step) raise(alert store.Alert) error {
	news, err := st.tx.RaiseAlert(st.tenant, alert, st.now, st.now.Add(st.settings.KeepVerifications))
	if err != nil || !news {
		return err
	}
	st.raised = append(st.raised, alert)
	return st.announce(eventAlert, eventData{Alert: &alert})
}

// raiseApart raises an alert in a transaction of its own, since the request that
// gave cause for it was refused and changed nothing.
func (s *Service) raiseApart(ctx context.Context, tenant *store.Tenant, alert store.Alert) {
	if err := s.write(ctx, &store.Scope{}, func(tx *store.Tx) (*step, error) {
		st := s.stepFor(tx, tenant)
		return st, st.raise(alert)
	}); err != nil {
		s.opt.Log.ErrorContext(ctx, "raising an alert failed", "kind", alert.Kind, "error", err)
	}
}
