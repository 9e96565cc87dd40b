// Package proof checks that evidence was signed by a device's own key, for one verification.
package proof

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/sha256"
	"encoding/base64"
	"math/big"
	"strings"

	"github.com/tacit/tacit/internal/input"
)

// Header carries a proof: the uncompressed P-256 public key, a dot, and the
// ECDSA signature as r and s of 32 bytes each. Both are in unpadded base64url, and
// both are as Web Crypto gives them.
const Header = "Tacit-Proof"

// Digest is the SHA-256 of what a proof signs.
func Digest(verification string, body []byte) []byte {
	h := sha256.New()
	h.Write([]byte("tacit-proof-v1\n" + verification + "\n"))
	h.Write(body)
	return h.Sum(nil)
}

// Verify returns the public key that signed a request's body, or "" if the header is empty.
func Verify(header, verification string, body []byte) (string, error) {
	if header == "" {
		return "", nil
	}
	keyText, signatureText, _ := strings.Cut(header, ".")
	raw, errKey := base64.RawURLEncoding.DecodeString(keyText)
	signature, errSignature := base64.RawURLEncoding.DecodeString(signatureText)
	key, errPoint := ecdsa.ParseUncompressedPublicKey(elliptic.P256(), raw)
	if errKey != nil || errSignature != nil || errPoint != nil || len(signature) != 64 {
		return "", &input.Error{Field: Header, Problem: "must be a P-256 public key and a 64-byte signature, in base64url with a dot between", Malformed: true}
	}
	if !ecdsa.Verify(key, Digest(verification, body), new(big.Int).SetBytes(signature[:32]), new(big.Int).SetBytes(signature[32:])) {
		return "", input.Invalid(Header, "does not sign this body for this verification; pass the body on byte for byte")
	}
	return string(raw), nil
}
