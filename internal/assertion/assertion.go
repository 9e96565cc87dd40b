// Package assertion signs the JWT that an approval carries.
package assertion

import (
	"crypto"
	"crypto/ecdsa"
	"encoding/base64"
	"encoding/json"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/golang-jwt/jwt/v5"

	"github.com/tacit/tacit/otp/message"
)

// Life is how long an assertion is good for: the idle limit of PSD2 RTS article 4(3)(d).
const Life = 5 * time.Minute

// Signer signs with ES256.
type Signer struct {
	issuer string
	key    *ecdsa.PrivateKey
	keyID  string
	jwks   []byte
}

// NewSigner returns a signer whose key id is the key's RFC 7638 thumbprint.
func NewSigner(issuer string, key *ecdsa.PrivateKey) (*Signer, error) {
	public := jose.JSONWebKey{Key: key.Public(), Algorithm: string(jose.ES256), Use: "sig"}
	thumbprint, err := public.Thumbprint(crypto.SHA256)
	if err != nil {
		return nil, err
	}
	public.KeyID = base64.RawURLEncoding.EncodeToString(thumbprint)
	jwks, err := json.Marshal(jose.JSONWebKeySet{Keys: []jose.JSONWebKey{public}})
	return &Signer{issuer, key, public.KeyID, jwks}, err
}

// JWKS returns the public keys as a JSON Web Key Set.
func (s *Signer) JWKS() []byte { return s.jwks }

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
	token.Header["kid"] = s.keyID
	return token.SignedString(s.key)
}
