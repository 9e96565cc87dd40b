package store

import (
	"errors"
	"time"

	"github.com/tacit/tacit/internal/vault"
)

// AuditEntry is something that an analyst saw or did. It names customers only by
// the ids of verifications and cases, so it outlasts their erasure unchanged.
type AuditEntry struct {
	_   struct{} `cbor:",toarray"`
	Seq int64
	At  time.Time
	// Tenant and Analyst are ids, or 0 for none.
	Tenant, Analyst int64
	Action, Subject string
}

// auditHash is keyed, so that someone who can write to the database but lacks the
// master key cannot mend the chain.
func (tx *Tx) auditHash(previous []byte, e AuditEntry) vault.Key {
	return tx.store.keys.Root.Derive("audit", string(previous)+string(encode(e)))
}

// Audit appends an entry to the hash-chained log.
func (tx *Tx) Audit(e AuditEntry) error {
	var previous []byte
	e.Seq, e.At = 0, e.At.Truncate(time.Millisecond)
	if err := tx.get(`SELECT seq, hash FROM audit ORDER BY seq DESC LIMIT 1`, nil, &e.Seq, &previous); err != nil && !errors.Is(err, ErrNotFound) {
		return err
	}
	e.Seq++
	hash := tx.auditHash(previous, e)
	return tx.exec(`INSERT INTO audit (seq, logged_at, tenant_id, analyst_id, action, subject, hash) VALUES (?, ?, ?, ?, ?, ?, ?)`,
		e.Seq, millis(e.At), e.Tenant, e.Analyst, e.Action, e.Subject, hash[:])
}
