package main

import (
	"errors"
	"fmt"
	"net/url"
	"time"

	"github.com/tacit/tacit/api"
	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/webhook"
	"github.com/tacit/tacit/otp/sms"
)

// gatewayFlags say how an SMS is sent.
type gatewayFlags struct {
	SMS              string `required:"" enum:"twilio,webhook" placeholder:"twilio|webhook" help:"The SMS gateway."`
	SMSFallback      string `enum:",twilio,webhook" default:"" placeholder:"twilio|webhook" help:"The other gateway, to use while the first is down."`
	SMSWebhookURL    string `placeholder:"URL" help:"Where the webhook gateway posts each SMS."`
	TwilioAccountSID string `placeholder:"SID" help:"The Twilio account. Its auth token comes from TACIT_TWILIO_AUTH_TOKEN."`
	TwilioFrom       string `placeholder:"SENDER" help:"A Twilio number, alphanumeric sender id or Messaging Service SID."`
	TwilioURL        string `placeholder:"URL" help:"A proxy or a mock to call in place of Twilio."`
}

// sender returns the gateway, or the pair of them. The account is nil unless Twilio is configured.
func (f *gatewayFlags) sender(db *store.Store, account *sms.TwilioAccount, public *url.URL) (sms.Sender, error) {
	named := func(gateway string) (sms.Sender, error) {
		if gateway == "webhook" {
			return f.webhookSender(db)
		}
		return f.twilioSender(account, public)
	}
	first, err := named(f.SMS)
	switch {
	case err != nil, f.SMSFallback == "":
		return first, err
	case f.SMSFallback == f.SMS:
		return nil, errors.New("--sms-fallback must be the other gateway")
	}
	second, err := named(f.SMSFallback)
	return &sms.Failover{First: first, Second: second, Now: time.Now}, err
}

func (f *gatewayFlags) webhookSender(db *store.Store) (sms.Sender, error) {
	address, err := config.ParseURL(f.SMSWebhookURL)
	if err != nil {
		return nil, fmt.Errorf("the webhook gateway needs --sms-webhook-url, which %w", err)
	}
	signing, err := smsSecret(db)
	if err != nil {
		return nil, err
	}
	endpoint, err := webhook.NewEndpoint(address, signing)
	if err != nil {
		return nil, fmt.Errorf("TACIT_SMS_WEBHOOK_SECRET: %w", err)
	}
	return sms.NewWebhook(endpoint), nil
}

var errNoTwilio = errors.New("using Twilio needs --twilio-account-sid, and the auth token in TACIT_TWILIO_AUTH_TOKEN")

func (f *gatewayFlags) twilioSender(account *sms.TwilioAccount, public *url.URL) (sms.Sender, error) {
	if account == nil {
		return nil, errNoTwilio
	}
	if err := sms.CheckSender(f.TwilioFrom); err != nil {
		return nil, fmt.Errorf("the Twilio gateway needs --twilio-from, which %w", err)
	}
	sender := &sms.Twilio{Account: account, From: f.TwilioFrom}
	if f.TwilioURL != "" || sms.TwilioCanCall(public) {
		sender.Callback = public.String() + api.TwilioStatusPath
	}
	return sender, nil
}

// twilioAccount returns nil if no account is named.
func (f *gatewayFlags) twilioAccount() (*sms.TwilioAccount, error) {
	token, err := secret("TACIT_TWILIO_AUTH_TOKEN")
	if err != nil || f.TwilioAccountSID == "" {
		return nil, err
	}
	if token == "" {
		return nil, errNoTwilio
	}
	var endpoint *url.URL
	if f.TwilioURL != "" {
		if endpoint, err = config.ParseURL(f.TwilioURL); err != nil {
			return nil, fmt.Errorf("--twilio-url %w", err)
		}
	}
	return sms.NewTwilioAccount(f.TwilioAccountSID, token, endpoint)
}
