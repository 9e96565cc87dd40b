package store

import (
	"crypto/sha256"
	"errors"
	"time"

	"github.com/tacit/tacit/internal/evidence"
)

// Uploads is a verification's evidence, pseudonymised, by who sent it.
type Uploads struct {
	Bank   Layer `cbor:",omitzero"`
	Device Layer `cbor:",omitzero"`
	// Alias stands in for the id of a device that did not prove the key that goes with its id.
	Alias string `cbor:",omitzero"`
}

// Layer is one sender's uploads, merged.
type Layer struct {
	Evidence *evidence.Evidence
	// Digests identify the uploads, and Bytes is their size as sent.
	Digests []Digest
	Bytes   int
	// Key is the hash of the device key that vouches for the layer, or "".
	Key string `cbor:",omitzero"`
}

// Digest identifies an upload by its content, however its JSON was laid out.
type Digest [sha256.Size]byte

// DigestOf returns the digest of some evidence.
func DigestOf(e *evidence.Evidence) Digest { return sha256.Sum256(encode(e)) }

// Evidence returns the whole, in which the bank's parts win over the device's. It may be nil.
func (u *Uploads) Evidence() *evidence.Evidence {
	whole := evidence.Overlay(u.Device.Evidence, u.Bank.Evidence)
	if u.Alias != "" {
		return evidence.Overlay(whole, &evidence.Evidence{Device: &evidence.Device{ID: u.Alias}})
	}
	return whole
}

// Consented is Evidence without a breath whose consent has been withdrawn since it was sent.
func (u *Uploads) Consented(v *Verification) *evidence.Evidence {
	whole := u.Evidence()
	if whole == nil || whole.Breath == nil || !v.AudioWithheld && v.User.AudioConsent != nil {
		return whole
	}
	silent := *whole
	silent.Breath = nil
	return &silent
}

// Key returns the hash of the device key that vouches for the whole, or "".
// Anyone with the token can add to the device's layer, so that one decides.
func (u *Uploads) Key() string {
	if u.Device.Evidence != nil {
		return u.Device.Key
	}
	return u.Bank.Key
}

// Uploads returns a verification's evidence, which is empty if none is kept.
func (tx *Tx) Uploads(v *Verification) (*Uploads, error) {
	uploads := &Uploads{}
	if !v.HasEvidence {
		return uploads, nil
	}
	var sealed []byte
	switch err := tx.get(`SELECT sealed FROM evidence WHERE verification_id = ?`, []any{v.ID}, &sealed); {
	case errors.Is(err, ErrNotFound):
		return uploads, nil
	case err != nil:
		return nil, err
	}
	return uploads, unseal(v.User.key, "evidence "+v.ID, sealed, uploads)
}

// SaveUploads stores a verification's evidence. The verification must be saved afterwards.
func (tx *Tx) SaveUploads(v *Verification, uploads *Uploads, keepUntil time.Time) error {
	v.HasEvidence = true
	return tx.exec(`INSERT INTO evidence (verification_id, keep_until, sealed) VALUES (?, ?, ?)
		ON CONFLICT (verification_id) DO UPDATE SET keep_until = excluded.keep_until, sealed = excluded.sealed`,
		v.ID, millis(keepUntil), v.User.key.Seal("evidence "+v.ID, encode(uploads)))
}

// DropUploads deletes a verification's evidence. The verification must be saved afterwards.
func (tx *Tx) DropUploads(v *Verification) error {
	if !v.HasEvidence {
		return nil
	}
	v.HasEvidence, v.Device = false, ""
	return tx.exec(`DELETE FROM evidence WHERE verification_id = ?`, v.ID)
}

// DropUserUploads deletes the evidence of all of a user's verifications. It skips those older than any evidence, which are most.
func (tx *Tx) DropUserUploads(u *User) error {
	return tx.exec(`DELETE FROM evidence WHERE verification_id IN
		(SELECT id FROM verifications WHERE user_ref = ? AND id >= (SELECT min(verification_id) FROM evidence))`, []byte(u.Ref))
}

// WithEvidence returns a tenant's verifications whose evidence is kept, oldest first, from just after an id.
func (tx *Tx) WithEvidence(t *Tenant, after string, most int) ([]*Verification, error) {
	return tx.verifications(`JOIN evidence e ON e.verification_id = v.id WHERE e.verification_id > ? AND +v.tenant_id = ?
		ORDER BY e.verification_id LIMIT ?`, after, t.ID, most)
}

// CountWithEvidence counts all that WithEvidence would give.
func (tx *Tx) CountWithEvidence(t *Tenant) (n int, err error) {
	err = tx.get(`SELECT count(*) FROM evidence e JOIN verifications v ON v.id = e.verification_id WHERE +v.tenant_id = ?`, []any{t.ID}, &n)
	return n, err
}
