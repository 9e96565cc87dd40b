package metrics

import (
	"context"

	"github.com/tacit/tacit/otp/sms"
)

var smsResults = map[sms.Outcome]string{
	sms.Accepted: "accepted", sms.Unsure: "unknown", sms.NotTaken: "not_taken", sms.Rejected: "rejected", sms.Misconfigured: "misconfigured",
}

// Sender returns a gateway whose attempts are counted.
func (m *Metrics) Sender(gateway sms.Sender) sms.Sender { return countedSender{gateway, m} }

type countedSender struct {
	gateway sms.Sender
	metrics *Metrics
}

func (s countedSender) Send(ctx context.Context, message sms.Message) sms.Result {
	result := s.gateway.Send(ctx, message)
	for r := &result; r != nil; r = r.Before {
		s.metrics.sms.WithLabelValues(r.Gateway, smsResults[r.Outcome]).Inc()
	}
	return result
}
