// Package vault holds the keys that encrypt and index what Tacit stores.
package vault

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io"
)

// Key is a 256-bit secret. It prints as hidden.
type Key [32]byte

// Format hides the key from every fmt verb.
func (Key) Format(f fmt.State, _ rune) { _, _ = io.WriteString(f, "[a key]") }

// NewKey returns a random key.
func NewKey() (k Key) {
	rand.Read(k[:])
	return k
}

// Derive returns the key for one purpose: HMAC-SHA-256 of the purpose and,
// after a zero byte, the subject.
func (k Key) Derive(purpose, subject string) Key {
	return k.Hasher(purpose).Sum(subject)
}

// Hasher derives from many subjects for one purpose. It is not safe for concurrent use.
type Hasher struct {
	mac    hash.Hash
	prefix []byte
}

// Hasher returns a Hasher whose sums equal Derive's.
func (k Key) Hasher(purpose string) Hasher {
	return Hasher{hmac.New(sha256.New, k[:]), append(append(make([]byte, 0, 96), purpose...), 0)}
}

// Sum returns the keyed hash of a subject.
func (h Hasher) Sum(subject string) Key {
	h.mac.Write(append(h.prefix, subject...))
	defer h.mac.Reset()
	return Key(h.mac.Sum(h.prefix[len(h.prefix):]))
}

// ErrWrongKey means that a sealed value was damaged, moved, or sealed under another key.
var ErrWrongKey = errors.New("the key does not open this data")

// sealFormat is the first byte of every sealed value.
const sealFormat = 1

// Seal encrypts with AES-256-GCM under a key derived for the place where the
// value is kept. A value therefore opens nowhere else, and no key comes near
// GCM's limit of 2³² random nonces.
func (k Key) Seal(place string, plain []byte) []byte {
	aead := k.aead(place)
	sealed := append(make([]byte, 0, 1+len(plain)+aead.Overhead()), sealFormat)
	return aead.Seal(sealed, nil, plain, nil)
}

// Open reverses Seal.
func (k Key) Open(place string, sealed []byte) ([]byte, error) {
	if len(sealed) == 0 || sealed[0] != sealFormat {
		return nil, ErrWrongKey
	}
	plain, err := k.aead(place).Open(nil, nil, sealed[1:], nil)
	if err != nil {
		return nil, ErrWrongKey
	}
	return plain, nil
}

// OpenKey opens a key that was sealed under k.
func (k Key) OpenKey(place string, sealed []byte) (Key, error) {
	plain, err := k.Open(place, sealed)
	if err != nil || len(plain) != len(k) {
		return Key{}, ErrWrongKey
	}
	return Key(plain), nil
}

func (k Key) aead(place string) cipher.AEAD {
	derived := k.Derive("seal", place)
	block, err := aes.NewCipher(derived[:])
	if err != nil {
		panic(err) // only a wrong key length fails
	}
	aead, err := cipher.NewGCMWithRandomNonce(block)
	if err != nil {
		panic(err) // only a cipher other than AES fails
	}
	return aead
}
