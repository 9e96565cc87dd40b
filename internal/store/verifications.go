package store

import (
	"cmp"
	"strings"
	"time"

	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/database"
	"github.com/tacit/tacit/otp"
	"github.com/tacit/tacit/otp/message"
	"github.com/tacit/tacit/otp/phone"
	"github.com/tacit/tacit/otp/sms"
)

// Verification is one login.
type Verification struct {
	ID     string
	Tenant *Tenant
	// User is nil once the user is erased. Private then holds only the
	// challenge's status and end.
	User      *User
	NumberRef Ref
	// Device is the hashed id of the device that the verification is bound to.
	Device           string
	Created, Decided time.Time
	Decision         *fusion.Decision
	Verdict          Verdict
	// Case is why an analyst should look at this login, or "", and CaseID the case that it is in, or 0.
	Case       string
	CaseID     int64
	Deliveries []sms.Delivery
	Private

	stored bool
}

// Verdict is the bank's word on who made a login.
type Verdict string

// The verdicts.
const (
	Genuine Verdict = "genuine"
	Fraud   Verdict = "fraud"
	// Unsure leaves the profile as the decision left it. Only an analyst can give it.
	Unsure Verdict = "unsure"
)

// Private is the part of a verification that is encrypted.
type Private struct {
	Challenge otp.Challenge
	Phone     phone.Number
	Message   message.Request
	ReturnURL string `cbor:",omitzero"`
	// Service is the Twilio Verify service of a code-only verification, and "" for any other.
	Service string `cbor:",omitzero"`
	// LockOf is set if this is no login, but the record of a session's lock. As a
	// step-up, it is reviewed, judged and kept just as a login is.
	LockOf string `cbor:",omitzero"`
	// Watched holds the times of the sends that the pumping guards counted.
	Watched []time.Time `cbor:",omitzero"`
	// Learn is unset if the login must not teach.
	Learn bool `cbor:",omitzero"`
	// Withheld is set if the bank or the customer said no to evidence for this login.
	Withheld bool `cbor:",omitzero"`
	// AudioWithheld is set if the customer refused audio on the device.
	AudioWithheld bool `cbor:",omitzero"`
	// Offered and OfferedAudio are consent given on the device, which takes effect with the right code.
	Offered      *Consent `cbor:",omitzero"`
	OfferedAudio *Consent `cbor:",omitzero"`
	HasEvidence  bool     `cbor:",omitzero"`
	Assertion    string   `cbor:",omitzero"`
	// Shadow is set if a model in shadow scored the login too.
	Shadow *Shadowed `cbor:",omitzero"`
}

// Shadowed is what a model in shadow would have decided.
type Shadowed struct {
	Version string
	Outcome fusion.Outcome
	Score   float64
}

const verificationColumns = "due_at, deliveries, user_ref, tenant_id, number_ref, device_ref, status, created_at, expires_at, decided_at, " +
	"outcome, verdict, case_reason, case_id, decision, sealed"

// The places of the columns that are used alone.
const (
	dueColumn = iota
	deliveriesColumn
	userColumn
)

var verificationRows = cachedTable("verifications", "id", verificationColumns)

// SaveVerification stores a new verification, or the changes to one. Once its
// user is erased, only its deliveries can change.
func (tx *Tx) SaveVerification(v *Verification) error {
	if v.User == nil {
		return tx.SaveDeliveries(v.ID, v.Deliveries)
	}
	if !v.stored {
		v.stored = true
		tx.rows.remember(verificationRows, key{text: v.ID}, nil)
	}
	var decision, outcome any
	if v.Decision != nil {
		decision, outcome = encode(v.Decision), string(v.Decision.Outcome)
	}
	return cmp.Or(tx.holds(string(v.User.Ref)), tx.put(verificationRows, key{text: v.ID}, database.Row{
		millis(nextDue(v.Deliveries)), encode(v.Deliveries), []byte(v.User.Ref), v.Tenant.ID, []byte(v.NumberRef), text(v.Device),
		string(v.Challenge.Status), millis(v.Created), millis(v.Challenge.Expires), millis(v.Decided),
		outcome, text(v.Verdict), text(v.Case), orNull(v.CaseID), decision, v.User.key.Seal(v.ID, encode(&v.Private)),
	}))
}

// verificationRow returns the row of a verification that the transaction may change, or ErrNotFound.
func (tx *Tx) verificationRow(id string) (database.Row, error) {
	row, err := tx.row(verificationRows, key{text: id})
	if row == nil {
		return nil, cmp.Or(err, ErrNotFound)
	}
	user, _ := row[userColumn].([]byte)
	return row, tx.holds(cmp.Or(string(user), id))
}

// Verification returns a verification, whichever tenant it belongs to, with its user.
func (tx *Tx) Verification(id string) (*Verification, error) {
	row, err := tx.verificationRow(id)
	if err != nil {
		return nil, err
	}
	return tx.openVerification(id, row, tx.User)
}

// verifications returns those that the rest of a query picks, with their users.
func (tx *Tx) verifications(rest string, args ...any) ([]*Verification, error) {
	var rows []database.Row
	err := tx.each(selectVerifications+rest, args, func(row database.Row) { rows = append(rows, row) })
	found := make([]*Verification, len(rows))
	for i := 0; i < len(rows) && err == nil; i++ {
		joined := rows[i][len(verificationRows.columns):]
		found[i], err = tx.openVerification(joined[0].(string), rows[i], func(t *Tenant, ref Ref) (*User, error) {
			u := &User{Tenant: t, Ref: ref}
			scan(joined, nil, &u.limits, &u.wrappedKey, &u.sealed)
			return u, u.open()
		})
	}
	return found, err
}

var selectVerifications = `SELECT v.` + strings.ReplaceAll(verificationColumns, " ", " v.") + `, v.id, u.limits, u.data_key, u.sealed
	FROM verifications v LEFT JOIN users u ON u.ref = v.user_ref `

func (tx *Tx) openVerification(id string, row database.Row, user func(*Tenant, Ref) (*User, error)) (_ *Verification, err error) {
	v := &Verification{ID: id, stored: true}
	var tenant int64
	var deliveries, userRef, decision, sealed []byte
	scan(row, nil, &deliveries, &userRef, &tenant, &v.NumberRef, &v.Device, &v.Challenge.Status, &v.Created, &v.Challenge.Expires, &v.Decided,
		nil, &v.Verdict, &v.Case, &v.CaseID, &decision, &sealed)
	if v.Tenant, err = tx.tenant(tenant); err != nil {
		return nil, err
	}
	if err := cmp.Or(decode(deliveries, &v.Deliveries), decode(decision, &v.Decision)); err != nil || sealed == nil {
		return v, err
	}
	if v.User, err = user(v.Tenant, userRef); err != nil {
		return nil, err
	}
	return v, unseal(v.User.key, v.ID, sealed, &v.Private)
}
