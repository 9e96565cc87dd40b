package login

import (
	"context"

	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/tally"
	"github.com/tacit/tacit/otp/sms"
)

// report tells the operator of a step that has committed.
func (st *step) report(ctx context.Context) {
	if st.outcome != "" {
		st.opt.Metrics.Decision(st.tenant.Name, st.outcome)
	}
	for _, signal := range st.faults {
		st.opt.Metrics.SignalFault(signal)
		st.opt.Log.ErrorContext(ctx, "a signal failed", "signal", signal, "verification", st.v.ID)
	}
}

// countByCountry counts toward the day on which the verification began, so that
// shares of one day's verifications add up.
func (st *step) countByCountry(what string) {
	st.tx.Tally(st.tenant, st.v.Created, tally.Key(what, st.v.Phone.Region), 1)
}

// countDelivery counts a send under its status, unless that is a usual one on the way.
func (st *step) countDelivery(status sms.Status, n int) {
	if status != sms.Queued && status != sms.Sending && status != sms.Sent {
		st.tx.Tally(st.tenant, st.v.Created, tally.Key(tally.Delivery, st.v.Phone.Region, string(status)), n)
	}
}

func (st *step) countDecision() {
	st.countLogin(1)
	if st.v.Decision.Profile == fusion.None {
		return // no signal has anything to compare with yet
	}
	for _, finding := range st.v.Decision.Signals {
		st.tx.Tally(st.tenant, st.v.Created, tally.SignalKey(finding), 1)
	}
}

// countLogin counts a decided login under its present verdict, or with -1 takes it out again.
func (st *step) countLogin(n int) {
	if st.v.LockOf != "" {
		return
	}
	st.tx.Tally(st.tenant, st.v.Created, tally.ShapeOf(st.v.Decision, string(st.v.Verdict)).Key(), n)
}
