package store

import (
	"crypto/rand"
	"encoding/hex"
	"fmt"
	"time"
)

// NewVerificationID returns an id in the form of a Twilio verification SID, so
// that one id serves both APIs.
func NewVerificationID(now time.Time) string { return newID(verificationPrefix, now) }

const verificationPrefix = "VE"

// VerificationIDPattern matches a verification's id. It has no anchors.
const VerificationIDPattern = verificationPrefix + `[0-9a-f]{32}`

// newID returns an id that sorts by time and has 80 random bits.
func newID(prefix string, now time.Time) string {
	var random [10]byte
	rand.Read(random[:])
	return firstID(prefix, now) + hex.EncodeToString(random[:])
}

// firstID sorts after every id made before a time, and before every other.
func firstID(prefix string, at time.Time) string {
	return fmt.Sprintf("%s%012x", prefix, max(0, at.UnixMilli()))
}
