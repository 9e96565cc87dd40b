package assertion

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"slices"
	"time"

	"github.com/go-jose/go-jose/v4"
)

const (
	// CacheLife is how long verifiers are told that they may keep the published keys.
	CacheLife = 5 * time.Minute
	// leeway allows for clocks that differ, and for the time that nodes take to see a change.
	leeway = time.Minute
	// ShortestLead is the least time for which a key is published before it signs.
	ShortestLead = CacheLife + leeway
)

// Key is a signing key and its times. Its field names are a stored format.
type Key struct {
	// Private is the raw P-256 scalar.
	Private []byte
	// From is when it starts to sign, and Until when it is no longer published. Zero is no limit.
	From, Until time.Time
}

// NewKey returns a random key with no limits.
func NewKey() (Key, error) {
	private, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return Key{}, err
	}
	raw, err := private.Bytes()
	return Key{Private: raw}, err
}

// Published reports whether verifiers are given the key at a time.
func (k Key) Published(now time.Time) bool { return k.Until.IsZero() || now.Before(k.Until) }

// ID is the key's RFC 7638 thumbprint.
func (k Key) ID() (string, error) {
	parsed, err := k.parse()
	return parsed.public.KeyID, err
}

type parsedKey struct {
	Key
	private *ecdsa.PrivateKey
	public  jose.JSONWebKey
}

func (k Key) parse() (parsedKey, error) {
	private, err := ecdsa.ParseRawPrivateKey(elliptic.P256(), k.Private)
	if err != nil {
		return parsedKey{}, fmt.Errorf("reading a signing key: %w", err)
	}
	public := jose.JSONWebKey{Key: private.Public(), Algorithm: string(jose.ES256), Use: "sig"}
	thumbprint, err := public.Thumbprint(crypto.SHA256)
	public.KeyID = base64.RawURLEncoding.EncodeToString(thumbprint)
	return parsedKey{k, private, public}, err
}

// Schedule is one or more keys, oldest first. Each signs until the next one starts.
// Nodes that hold the same schedule change keys together, with no further word.
type Schedule []Key

// Then adds a key that signs once lead has passed. The one before stays published until its assertions have expired.
func (s Schedule) Then(next Key, now time.Time, lead time.Duration) (Schedule, error) {
	switch last := s[len(s)-1]; {
	case lead < ShortestLead:
		return nil, fmt.Errorf("a key must be published for at least %.0f minutes before it signs", ShortestLead.Minutes())
	case last.From.After(now):
		return nil, fmt.Errorf("a rotation is under way until %s", last.From.Format(time.RFC3339))
	}
	next.From = now.Add(lead)
	s = slices.DeleteFunc(slices.Clone(s), func(k Key) bool { return !k.Published(now) })
	s[len(s)-1].Until = next.From.Add(Life + leeway)
	return append(s, next), nil
}
