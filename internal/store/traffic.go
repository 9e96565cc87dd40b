package store

import (
	"errors"
	"time"

	"github.com/tacit/tacit/otp"
)

// Traffic is a tenant's recent sends within a scope: a number prefix, WholeTenant or a date.
type Traffic struct {
	Scope string `cbor:"-"`
	otp.Traffic
	// Sent is the count for a date.
	Sent   int `cbor:",omitzero"`
	tenant int64
}

// WholeTenant is the scope of all of a tenant's sends to new numbers.
const WholeTenant = "all"

// Traffic returns the traffic in a scope, which is blank if there has been none.
func (tx *Tx) Traffic(t *Tenant, scope string) (*Traffic, error) {
	var counts []byte
	if err := tx.get(`SELECT counts FROM traffic WHERE tenant_id = ? AND scope = ?`, []any{t.ID, scope}, &counts); err != nil && !errors.Is(err, ErrNotFound) {
		return nil, err
	}
	traffic := &Traffic{Scope: scope, tenant: t.ID}
	return traffic, decode(counts, traffic)
}

// SaveTraffic stores traffic. It is forgotten after two quiet days, by when it has faded to nothing.
func (tx *Tx) SaveTraffic(t *Traffic, now time.Time) error {
	return tx.exec(`INSERT INTO traffic (tenant_id, scope, counts, keep_until) VALUES (?, ?, ?, ?)
		ON CONFLICT (tenant_id, scope) DO UPDATE SET counts = excluded.counts, keep_until = excluded.keep_until`,
		t.tenant, t.Scope, encode(t), millis(now.Add(48*time.Hour)))
}
