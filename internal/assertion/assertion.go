// Package assertion signs the JWT that an approval carries.
package assertion

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"sync/atomic"
	"time"

	"github.com/go-jose/go-jose/v4"
	"golang.org/x/crypto/cryptobyte"
	"golang.org/x/crypto/cryptobyte/asn1"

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

// claims are named as in RFC 7519 section 4.1, where times are Unix seconds.
type claims struct {
	Issuer      string               `json:"iss,omitempty"`
	Subject     string               `json:"sub,omitempty"`
	Expires     int64                `json:"exp"`
	IssuedAt    int64                `json:"iat"`
	ID          string               `json:"jti,omitempty"`
	Audience    string               `json:"aud"`
	Purpose     string               `json:"purpose"`
	Transaction *message.Transaction `json:"transaction,omitempty"`
	Enforced    bool                 `json:"enforced"`
}

// Sign returns the assertion in compact form (RFC 7515 section 7.1).
func (s *Signer) Sign(a Approval) (string, error) {
	payload, err := json.Marshal(&claims{
		Issuer: s.issuer, Subject: a.User, Expires: a.At.Add(Life).Unix(), IssuedAt: a.At.Unix(), ID: a.Verification,
		Audience: a.Tenant, Purpose: a.Purpose, Transaction: a.Transaction, Enforced: a.Enforced,
	})
	if err != nil {
		return "", err
	}
	const usualBytes = 1024
	key := s.keyAt(a.At)
	token := base64.RawURLEncoding.AppendEncode(make([]byte, 0, usualBytes), key.header)
	token = base64.RawURLEncoding.AppendEncode(append(token, '.'), payload)
	signature, err := es256(key.private, sha256.Sum256(token))
	if err != nil {
		return "", err
	}
	return string(base64.RawURLEncoding.AppendEncode(append(token, '.'), signature[:])), nil
}

// scalarBytes is the length of each half of a P-256 signature.
const scalarBytes = 32

// es256 signs with the nonce of RFC 6979, and lays R and S side by side (RFC 7518 section 3.4).
func es256(key *ecdsa.PrivateKey, digest [sha256.Size]byte) (signature [2 * scalarBytes]byte, err error) {
	der, err := key.Sign(nil, digest[:], crypto.SHA256)
	if err != nil {
		return signature, err
	}
	var r, s []byte
	if pair := cryptobyte.String(der); !pair.ReadASN1(&pair, asn1.SEQUENCE) || !pair.ReadASN1Integer(&r) || !pair.ReadASN1Integer(&s) {
		return signature, errors.New("the signature is not a pair of integers")
	}
	copy(signature[scalarBytes-len(r):], r)
	copy(signature[2*scalarBytes-len(s):], s)
	return signature, nil
}
