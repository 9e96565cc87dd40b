package store

import (
	"crypto/sha256"
	"time"
)

// OpenSession stores a console session by the hash of its token.
func (tx *Tx) OpenSession(token string, a Analyst, t *Tenant, ends time.Time) error {
	hash := sha256.Sum256([]byte(token))
	return tx.exec(`INSERT INTO sign_ins (hash, analyst_id, tenant_id, keep_until) VALUES (?, ?, ?, ?)`, hash[:], a.ID, t.ID, millis(ends))
}

// Session returns whose a live console session is, with the role that they have now.
func (tx *Tx) Session(token string, now time.Time) (who Colleague, t *Tenant, err error) {
	hash := sha256.Sum256([]byte(token))
	var tenant int64
	if err := tx.get(`SELECT a.id, a.name, r.role, s.tenant_id FROM sign_ins s JOIN analysts a ON a.id = s.analyst_id
		JOIN roles r ON r.analyst_id = s.analyst_id AND r.tenant_id = s.tenant_id WHERE s.hash = ? AND s.keep_until > ? AND r.role > 0`,
		[]any{hash[:], millis(now)}, &who.ID, &who.Name, &who.Role, &tenant); err != nil {
		return who, nil, err
	}
	t, err = tx.tenant(tenant)
	return who, t, err
}
