package store

import (
	"time"

	"github.com/tacit/tacit/fusion"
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
	// ModelStamp is the Stamp of the tenant's models when the verification was read.
	ModelStamp string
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

func (tx *Tx) createVerification(v *Verification) error {
	v.stored = true
	return tx.exec(`INSERT INTO verifications
		(id, tenant_id, user_ref, number_ref, status, created_at, expires_at, due_at, deliveries, sealed)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		v.ID, v.Tenant.ID, []byte(v.User.Ref), []byte(v.NumberRef), string(v.Challenge.Status), millis(v.Created),
		millis(v.Challenge.Expires), millis(nextDue(v.Deliveries)), encode(v.Deliveries), v.seal())
}

// SaveVerification stores a new verification, or the changes to one. Once its
// user is erased, only its deliveries can change.
func (tx *Tx) SaveVerification(v *Verification) error {
	switch {
	case !v.stored:
		return tx.createVerification(v)
	case v.User == nil:
		return tx.SaveDeliveries(v.ID, v.Deliveries)
	}
	var decision, outcome any
	if v.Decision != nil {
		decision, outcome = encode(v.Decision), string(v.Decision.Outcome)
	}
	return tx.exec(`UPDATE verifications SET device_ref = ?, status = ?, expires_at = ?, decided_at = ?, outcome = ?, verdict = ?,
		case_reason = ?, case_id = NULLIF(?, 0), due_at = ?, deliveries = ?, decision = ?, sealed = ? WHERE id = ?`,
		text(v.Device), string(v.Challenge.Status), millis(v.Challenge.Expires), millis(v.Decided), outcome, text(v.Verdict),
		text(v.Case), v.CaseID, millis(nextDue(v.Deliveries)), encode(v.Deliveries), decision, v.seal(), v.ID)
}

func (v *Verification) seal() []byte { return v.User.key.Seal(v.ID, encode(&v.Private)) }

// verificationRow is a verification and its user as the database gives them.
type verificationRow struct {
	Verification
	tenant                                   int64
	user                                     User
	deliveries, decision, sealed, userSealed []byte
}

const selectVerifications = `SELECT v.id, v.tenant_id, v.user_ref, v.number_ref, v.device_ref, v.status, v.created_at,
	v.expires_at, v.decided_at, v.verdict, v.case_reason, COALESCE(v.case_id, 0), v.deliveries, v.decision, v.sealed, u.limits, u.data_key, u.sealed,
	(SELECT model_stamp FROM tenants WHERE tenants.id = v.tenant_id)
	FROM verifications v LEFT JOIN users u ON u.ref = v.user_ref `

func (r *verificationRow) columns() []any {
	return []any{
		&r.ID, &r.tenant, (*[]byte)(&r.user.Ref), (*[]byte)(&r.NumberRef), textInto[string]{&r.Device},
		textInto[otp.Status]{&r.Challenge.Status}, timeInto{&r.Created}, timeInto{&r.Challenge.Expires}, timeInto{&r.Decided},
		textInto[Verdict]{&r.Verdict}, textInto[string]{&r.Case}, &r.CaseID, &r.deliveries, &r.decision, &r.sealed,
		&r.user.limits, &r.user.wrappedKey, &r.userSealed, &r.ModelStamp,
	}
}

func (r *verificationRow) open(tx *Tx) (v *Verification, err error) {
	v, r.stored = &r.Verification, true
	if v.Tenant, err = tx.tenant(r.tenant); err != nil {
		return nil, err
	}
	if err := decode(r.deliveries, &v.Deliveries); err != nil {
		return nil, err
	}
	if err := decode(r.decision, &v.Decision); err != nil || r.sealed == nil {
		return v, err
	}
	v.User, r.user.Tenant = &r.user, v.Tenant
	if err := v.User.open(r.userSealed); err != nil {
		return nil, err
	}
	return v, unseal(v.User.key, v.ID, r.sealed, &v.Private)
}

// Verification returns a verification, whichever tenant it belongs to, with its user.
func (tx *Tx) Verification(id string) (*Verification, error) {
	var row verificationRow
	if err := tx.get(selectVerifications+`WHERE v.id = ?`, []any{id}, row.columns()...); err != nil {
		return nil, err
	}
	return row.open(tx)
}
