package store

import (
	"cmp"
	"time"

	"github.com/tacit/tacit/internal/database"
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

var trafficRows = cachedTable("traffic", "tenant_id, scope", "counts, keep_until")

// Traffic returns the traffic in a scope, which is blank if there has been none.
func (tx *Tx) Traffic(t *Tenant, scope string) (*Traffic, error) {
	var counts []byte
	if err := cmp.Or(tx.lockRest(), tx.load(trafficRows, key{number: t.ID, text: scope}, &counts)); err != nil {
		return nil, err
	}
	traffic := &Traffic{Scope: scope, tenant: t.ID}
	return traffic, decode(counts, traffic)
}

// SaveTraffic stores traffic. It is forgotten after two quiet days, by when it has faded to nothing.
func (tx *Tx) SaveTraffic(t *Traffic, now time.Time) error {
	return tx.put(trafficRows, key{number: t.tenant, text: t.Scope}, database.Row{encode(t), millis(now.Add(48 * time.Hour))})
}
