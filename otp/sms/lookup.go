package sms

import (
	"context"
	"errors"
	"fmt"
	"time"

	lookups "github.com/twilio/twilio-go/rest/lookups/v2"

	"github.com/tacit/tacit/environment/carrier"
)

// lookupTimeout is how long a customer who has typed their code is kept waiting.
const lookupTimeout = 3 * time.Second

// SIMSwap asks Twilio Lookup v2, which charges for each call. Its errors leave the number out.
func (a *TwilioAccount) SIMSwap(ctx context.Context, number string) (carrier.Report, error) {
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	c, try := a.client(ctx)
	found, err := lookups.NewApiServiceWithClient(c).FetchPhoneNumber(number, (&lookups.FetchPhoneNumberParams{}).SetFields("sim_swap"))
	switch {
	case try.err != nil:
		return carrier.Report{}, errors.New(try.unanswered("twilio").Detail)
	case err != nil:
		return carrier.Report{}, fmt.Errorf("HTTP %d, with no usable answer", try.status)
	}
	// Where Twilio has no answer every field is null, which twilio-go reads as "not
	// swapped". Only the period tells the two apart.
	last := found.SimSwap.LastSimSwap
	report := carrier.Report{Swapped: last.LastSimSwapDate}
	if last.SwappedInPeriod || last.SwappedPeriod != "" && found.SimSwap.ErrorCode == 0 {
		report.Lately = &last.SwappedInPeriod
	}
	return report, nil
}
