package sms

import (
	"context"
	"fmt"

	messaging "github.com/twilio/twilio-go/rest/api/v2010"
)

// Check proves the credentials by reading the Account resource, which sends nothing.
// It reports whether the account is a trial, which can text only verified numbers.
func (a *TwilioAccount) Check(ctx context.Context) (trial bool, err error) {
	c, try := a.client(ctx)
	account, err := messaging.NewApiServiceWithClient(c).FetchAccount(a.sid)
	switch {
	case try.err != nil:
		return false, fmt.Errorf("no answer from Twilio: %w", try.err)
	case try.status/100 != 2:
		return false, fmt.Errorf("the account was refused by Twilio, with HTTP %d", try.status)
	case err != nil || account.Status == nil:
		return false, fmt.Errorf("the reply, HTTP %d, is not a Twilio account", try.status)
	case *account.Status != "active":
		return false, fmt.Errorf("the Twilio account is %s", *account.Status)
	}
	return account.Type != nil && *account.Type == "Trial", nil
}
