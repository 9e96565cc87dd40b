package main

import (
	"errors"
	"fmt"
	"net/url"

	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/webhook"
	"github.com/tacit/tacit/otp/sms"
)

// gatewayFlags say how an SMS is sent.
type gatewayFlags struct {
	SMS              string `required:"" enum:"twilio,webhook" placeholder:"twilio|webhook" help:"The SMS gateway."`
	SMSWebhookURL    string `placeholder:"URL" help:"Where the webhook gateway posts each SMS."`
	TwilioAccountSID string `placeholder:"SID" help:"The Twilio account. Its auth token comes from TACIT_TWILIO_AUTH_TOKEN."`
	TwilioFrom       string `placeholder:"SENDER" help:"A Twilio number, alphanumeric sender id or Messaging Service SID."`
	TwilioURL        string `placeholder:"URL" help:"A proxy or a mock to call in place of Twilio."`
}

func (f *gatewayFlags) sender(db *store.Store) (sms.Sender, error) {
	if f.SMS == "webhook" {
		return f.webhookSender(db)
	}
	return f.twilioSender()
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

func (f *gatewayFlags) twilioSender() (sms.Sender, error) {
	account, err := f.twilioAccount()
	if err == nil && f.TwilioFrom == "" {
		err = errors.New("the Twilio gateway needs --twilio-from")
	}
	return &sms.Twilio{Account: account, From: f.TwilioFrom}, err
}

func (f *gatewayFlags) twilioAccount() (*sms.TwilioAccount, error) {
	token, err := secret("TACIT_TWILIO_AUTH_TOKEN")
	if err != nil {
		return nil, err
	}
	if f.TwilioAccountSID == "" || token == "" {
		return nil, errors.New("using Twilio needs --twilio-account-sid, and the auth token in TACIT_TWILIO_AUTH_TOKEN")
	}
	var endpoint *url.URL
	if f.TwilioURL != "" {
		if endpoint, err = config.ParseURL(f.TwilioURL); err != nil {
			return nil, fmt.Errorf("--twilio-url %w", err)
		}
	}
	return sms.NewTwilioAccount(f.TwilioAccountSID, token, endpoint)
}
