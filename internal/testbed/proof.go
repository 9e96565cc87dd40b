package testbed

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/base64"

	"github.com/tacit/tacit/internal/proof"
)

// DeviceKey signs as the collector does.
type DeviceKey struct{ key *ecdsa.PrivateKey }

// NewDeviceKey returns a new key.
func NewDeviceKey() *DeviceKey {
	return &DeviceKey{Must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))}
}

// Sign returns the proof header for a body. A nil key gives none.
func (k *DeviceKey) Sign(verification, body string) string {
	if k == nil {
		return ""
	}
	r, s, err := ecdsa.Sign(rand.Reader, k.key, proof.Digest(verification, []byte(body)))
	signature := append(Must(r, err).FillBytes(make([]byte, 32)), s.FillBytes(make([]byte, 32))...)
	return base64.RawURLEncoding.EncodeToString(Must(k.key.PublicKey.Bytes())) + "." + base64.RawURLEncoding.EncodeToString(signature)
}
