package store

import (
	"errors"
	"time"

	"github.com/tacit/tacit/otp"
)

// Number is what is known of a phone number, whoever uses it.
type Number struct {
	Ref   Ref       `cbor:"-"`
	Sends otp.Sends `cbor:",omitzero"`
	// Verified is set once a code sent to the number has been entered.
	Verified bool `cbor:",omitzero"`
}

// NumberRef returns the ref of a number in E.164 form.
func (t *Tenant) NumberRef(e164 string) Ref { return t.Ref("number", e164) }

// Number returns the number with a ref, which is blank if it is new.
func (tx *Tx) Number(ref Ref) (*Number, error) {
	var limits []byte
	if err := tx.get(`SELECT limits FROM numbers WHERE ref = ?`, []any{[]byte(ref)}, &limits); err != nil && !errors.Is(err, ErrNotFound) {
		return nil, err
	}
	n := &Number{Ref: ref}
	return n, decode(limits, n)
}

// SaveNumber stores a number. One that never verified is forgotten once its limits have lapsed.
func (tx *Tx) SaveNumber(n *Number) error {
	var keepUntil time.Time
	if !n.Verified {
		keepUntil = n.Sends.DayEnds.Add(24 * time.Hour)
	}
	return tx.exec(`INSERT INTO numbers (ref, limits, keep_until) VALUES (?, ?, ?)
		ON CONFLICT (ref) DO UPDATE SET limits = excluded.limits, keep_until = excluded.keep_until`,
		[]byte(n.Ref), encode(n), millis(keepUntil))
}
