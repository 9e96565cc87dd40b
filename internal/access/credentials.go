package access

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base32"
	"errors"
	"runtime"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/pquerna/otp"
	"github.com/pquerna/otp/hotp"
	"github.com/pquerna/otp/totp"
	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"

	"github.com/tacit/tacit/internal/input"
	"github.com/tacit/tacit/internal/store"
)

// A password's length, in characters. NIST SP 800-63B-4 asks for 8 beside a second factor, and room for 64.
const (
	ShortestPassword = 12
	LongestPassword  = 256
)

const (
	// Argon2id's costs, from OWASP's Password Storage Cheat Sheet.
	passes, memoryKiB = 2, 19 << 10
	// RFC 9106, section 4.
	saltBytes, sumBytes = 16, 32
	// longestQueue is how long a password waits for its turn to be hashed.
	longestQueue = 10 * time.Second
)

// hashing leaves three quarters of the process's cores to customers' logins, and so bounds memory too.
var hashing = make(chan struct{}, max(1, runtime.GOMAXPROCS(0)/4))

// ErrBusy means that too many passwords are waiting to be checked.
var ErrBusy = errors.New("too many people are signing in; try again in a moment")

// sum hashes a password with the salt and costs of h.
func sum(ctx context.Context, password string, h store.PasswordHash) ([]byte, error) {
	select {
	case hashing <- struct{}{}:
		defer func() { <-hashing }()
		// Keyboards differ in how they compose an accented letter.
		return argon2.IDKey([]byte(norm.NFC.String(password)), h.Salt, h.Passes, h.MemoryKiB, 1, sumBytes), nil
	case <-time.After(longestQueue):
		return nil, ErrBusy
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// blankHash costs as much to check as any other, and matches no password.
func blankHash() store.PasswordHash {
	return store.PasswordHash{Salt: random(saltBytes), Passes: passes, MemoryKiB: memoryKiB}
}

func random(size int) []byte {
	b := make([]byte, size)
	rand.Read(b)
	return b
}

func hashPassword(ctx context.Context, password string) (h store.PasswordHash, err error) {
	if length := utf8.RuneCountInString(password); length < ShortestPassword || length > LongestPassword || !utf8.ValidString(password) {
		return h, input.Invalid("the password", "must be text of %d to %d characters", ShortestPassword, LongestPassword)
	}
	h = blankHash()
	h.Sum, err = sum(ctx, password, h)
	return h, err
}

// The values that every authenticator app supports (RFC 6238, section 5.2; RFC 4226, section 4).
const (
	stepSeconds = 30
	secretBytes = 20
)

// authenticator returns what an app needs to make an account's codes.
func authenticator(name string, secret []byte) (*otp.Key, error) {
	return totp.Generate(totp.GenerateOpts{Issuer: "Tacit", AccountName: name, Secret: secret, Period: stepSeconds})
}

// spendCode accepts the code of this time step or one beside it, and from then on only later ones.
func spendCode(c *store.Credentials, code string, now time.Time) bool {
	code, secret := strings.Join(strings.Fields(code), ""), base32.StdEncoding.EncodeToString(c.TOTP)
	present := now.Unix() / stepSeconds
	for step := present + 1; step >= present-1 && step > c.LastStep; step-- {
		if hotp.Validate(code, uint64(step), secret) {
			c.LastStep = step
			return true
		}
	}
	return false
}

// passwordOf returns the hash to check for an account that may not exist or be set up.
func passwordOf(a store.Account) store.PasswordHash {
	if !IsSetUp(a) {
		return blankHash()
	}
	return a.Credentials.Password
}

// IsSetUp reports whether an account has a password and an authenticator.
func IsSetUp(a store.Account) bool {
	return a.Credentials != nil && len(a.Credentials.Password.Sum) > 0
}

func matches(a store.Account, sum []byte) bool {
	return IsSetUp(a) && subtle.ConstantTimeCompare(sum, a.Credentials.Password.Sum) == 1
}
