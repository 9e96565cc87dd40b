// Package assertion signs the JWT that an approval carries.
package assertion

import (
	"encoding/json"
	"errors"
	"sync/atomic"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/golang-jwt/jwt/v5"

	"github.com/tacit/tacit/otp/message"
)

// Life is how long an assertion is good for: the idle limit of PSD2 RTS article 4(3)(d).
const Life = 5 * time.Minute

// Signer signs with ES256, by a schedule that can be replaced while it is in use.
type Signer struct {
	issuer string
	keys   atomic.Pointer[[]parsedKey]
}

// NewSigner returns a signer that follows a schedule.
func NewSigner(issuer string, keys Schedule) (*Signer, error) {
	s := &Signer{issuer: issuer}
	return s, s.Follow(keys)
}

// Follow replaces the schedule, unless the new one is damaged.
func (s *Signer) Follow(keys Schedule) (err error) {
	if len(keys) == 0 {
		return errors.New("there is no signing key")
	}
	parsed := make([]parsedKey, len(keys))
	for i, key := range keys {
		if parsed[i], err = key.parse(); err != nil {
			return err
		}
	}
	s.keys.Store(&parsed)
	return nil
}

// JWKS returns the public keys that are published at a time, as a JSON Web Key Set. The one that signs is first.
func (s *Signer) JWKS(now time.Time) ([]byte, error) {
	signing := s.keyAt(now)
	set := jose.JSONWebKeySet{Keys: []jose.JSONWebKey{signing.public}}
	for _, key := range *s.keys.Load() {
		if key.Published(now) && key.public.KeyID != signing.public.KeyID {
			set.Keys = append(set.Keys, key.public)
		}
	}
	return json.Marshal(set)
}

func (s *Signer) keyAt(now time.Time) parsedKey {
	keys := *s.keys.Load()
	for len(keys) > 1 && !now.Before(keys[1].From) {
		keys = keys[1:]
	}
	return keys[0]
}

// Approval is what an assertion vouches for.
type Approval struct {
	Tenant, User, Verification string
	Purpose                    string
	Transaction                *message.Transaction
	// Enforced is unset if the login was approved on its code alone, whatever the decision.
	Enforced bool
	At       time.Time
}

type claims struct {
	jwt.RegisteredClaims
	// Audience replaces the embedded field, which would be written as a list.
	Audience    string               `json:"aud"`
	Purpose     string               `json:"purpose"`
	Transaction *message.Transaction `json:"transaction,omitempty"`
	Enforced    bool                 `json:"enforced"`
}

// Sign returns the assertion in compact form.
func (s *Signer) Sign(a Approval) (string, error) {
	token := jwt.NewWithClaims(jwt.SigningMethodES256, claims{
		RegisteredClaims: jwt.RegisteredClaims{
			Issuer: s.issuer, Subject: a.User, ID: a.Verification,
			IssuedAt: jwt.NewNumericDate(a.At), ExpiresAt: jwt.NewNumericDate(a.At.Add(Life)),
		},
		Audience: a.Tenant, Purpose: a.Purpose, Transaction: a.Transaction, Enforced: a.Enforced,
	})
	key := s.keyAt(a.At)
	token.Header["kid"] = key.public.KeyID
	return token.SignedString(key.private)
}
