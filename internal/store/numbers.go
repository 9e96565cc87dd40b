package store

import (
	"bytes"
	"slices"
	"time"

	"github.com/tacit/tacit/internal/database"
	"github.com/tacit/tacit/otp"
)

// Number is what is known of a phone number, whoever uses it.
type Number struct {
	// Ref is also that of the user that holds the number's code-only verifications.
	Ref   Ref       `cbor:"-"`
	Sends otp.Sends `cbor:",omitzero"`
	// Guesses counts every wrong code for the number. BlocksUsers is set if the
	// last came from a code-only verification.
	Guesses     otp.Guesses `cbor:",omitzero"`
	BlocksUsers bool        `cbor:",omitzero"`
	// Verified is set once a code sent to the number has been entered.
	Verified bool `cbor:",omitzero"`

	stored []byte
}

var numberRows = cachedTable("numbers", "ref", "limits, keep_until")

// NumberRef returns the ref of a number in E.164 form.
func (t *Tenant) NumberRef(e164 string) Ref { return t.Ref("number", e164) }

// Number returns the number with a ref, which is blank if it is new.
func (tx *Tx) Number(ref Ref) (*Number, error) {
	n := &Number{Ref: ref}
	if err := tx.load(numberRows, refKey(ref), &n.stored); err != nil {
		return nil, err
	}
	return n, decode(n.stored, n)
}

// NumbersOf returns the user's confirmed number, and any other that they were sent a code at.
func (tx *Tx) NumbersOf(u *User) ([]*Number, error) {
	refs, err := list(tx, `SELECT DISTINCT number_ref FROM verifications WHERE user_ref = ?`, []any{[]byte(u.Ref)}, oneColumn[[]byte])
	confirmed := u.Tenant.NumberRef(u.Number.E164)
	if u.Number.E164 != "" && !slices.ContainsFunc(refs, func(ref []byte) bool { return bytes.Equal(ref, confirmed) }) {
		refs = append(refs, confirmed)
	}
	numbers := make([]*Number, len(refs))
	for i := 0; i < len(refs) && err == nil; i++ {
		numbers[i], err = tx.Number(refs[i])
	}
	return numbers, err
}

// forgetUnverified outlasts the longest timed block, so that the count toward the hard stop does too.
const forgetUnverified = 30 * 24 * time.Hour

// SaveNumber stores a number that has changed. One that never verified is forgotten in time, unless it is locked.
func (tx *Tx) SaveNumber(n *Number, now time.Time) error {
	limits := encode(n)
	if bytes.Equal(limits, n.stored) {
		return nil
	}
	var keepUntil time.Time
	if n.stored = limits; !n.Verified && !n.Guesses.Locked() {
		keepUntil = now.Add(forgetUnverified)
	}
	return tx.put(numberRows, refKey(n.Ref), database.Row{limits, millis(keepUntil)})
}
