package login

import (
	"context"
	"crypto/subtle"
	"encoding/base64"
	"errors"
	"strings"

	"github.com/tacit/tacit/internal/refusal"
	"github.com/tacit/tacit/internal/store"
)

// Caller is who makes a request: a bank with an API key, or a device with the
// token of one verification.
type Caller struct {
	Key store.APIKey
	// Verification is set for a device, to the id of the verification or the session that its token is for.
	Verification string
	// Service is set for a call in the Twilio Verify dialect.
	Service string
	// Audit is set for an analyst, whose Key has only a tenant. It is logged with the change.
	Audit store.AuditEntry
	// IdempotencyKey makes a repeat of the request replay its reply. Request then
	// identifies what was asked, so that the key cannot be used for anything else.
	IdempotencyKey, Request string
}

func (c Caller) isDevice() bool { return c.Verification != "" }

func (c Caller) replyRef(t *store.Tenant) store.Ref {
	return t.Ref("reply", c.Verification+" "+c.IdempotencyKey)
}

// Bank returns the caller that holds an API key.
func (s *Service) Bank(ctx context.Context, key string) (Caller, error) {
	found, err := s.opt.Store.Authenticate(ctx, key, s.Now())
	if errors.Is(err, store.ErrNotFound) {
		err = refusal.New(refusal.Unauthorized, "the API key is missing, unknown or revoked")
	}
	return Caller{Key: found}, err
}

// Device returns the caller that holds a device token.
func (s *Service) Device(token string) (Caller, error) {
	id, _, _ := strings.Cut(token, ".")
	if subtle.ConstantTimeCompare([]byte(token), []byte(s.DeviceToken(id))) != 1 {
		return Caller{}, errBadToken()
	}
	return Caller{Verification: id}, nil
}

// DeviceToken returns the token of a verification or a session: its id and a 144-bit MAC of it, so
// that nothing need be stored.
func (s *Service) DeviceToken(verification string) string {
	mac := s.opt.Store.Keys().Root.Derive("device token", verification)
	return verification + "." + base64.RawURLEncoding.EncodeToString(mac[:18])
}

func errBadToken() error {
	return refusal.New(refusal.Unauthorized, "the device token is missing, wrong or too old")
}
