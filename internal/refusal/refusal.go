// Package refusal lists the reasons for which Tacit turns down a well-formed
// request. Each interface maps them to its own replies in one place.
package refusal

import (
	"errors"
	"fmt"
	"time"
)

// Kind is a reason that a caller can act on. Its text is the last part of the
// problem type in the API.
type Kind string

// The kinds of refusal.
const (
	Unauthorized      Kind = "unauthorized"
	NotFound          Kind = "not-found"
	TooLarge          Kind = "too-large"
	InvalidPhone      Kind = "invalid-phone"
	NotMobile         Kind = "not-mobile"
	CountryNotAllowed Kind = "country-not-allowed"
	WrongCode         Kind = "wrong-code"
	CodeVoided        Kind = "transaction-changed"
	NotSent           Kind = "code-not-sent"
	NotPending        Kind = "not-pending"
	NoFeedback        Kind = "feedback-closed"
	NoConsent         Kind = "no-consent"
	OtherDevice       Kind = "other-device"
	NoSession         Kind = "cannot-open-session"
	SessionEnded      Kind = "session-ended"
	CaseChanged       Kind = "case-changed"
	KeyReused         Kind = "idempotency-key-reused"
	Blocked           Kind = "blocked"
	Locked            Kind = "locked"
	Paused            Kind = "sending-paused"
	TooSoon           Kind = "resend-too-soon"
	TooManySends      Kind = "too-many-sends"
)

// Error is a refusal. Its text is safe to show to the caller, and holds no code or number.
type Error struct {
	Kind   Kind
	Detail string
	// Until is when the same request may succeed, if waiting helps.
	Until time.Time
	// AttemptsLeft comes with WrongCode.
	AttemptsLeft int
	// Status is the verification's, with NotPending.
	Status string
}

func (e *Error) Error() string { return e.Detail }

// New returns a refusal that waiting does not cure.
func New(kind Kind, format string, args ...any) *Error {
	return &Error{Kind: kind, Detail: fmt.Sprintf(format, args...)}
}

// Wait returns a refusal that lasts until the given time.
func Wait(kind Kind, until time.Time, format string, args ...any) *Error {
	e := New(kind, format, args...)
	e.Until = until
	return e
}

// Is reports whether err is a refusal of that kind.
func Is(err error, kind Kind) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Kind == kind
}
