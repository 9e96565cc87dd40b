package store

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"strings"
	"time"
)

// APIKey describes a key. The key itself is never stored: it has 130 random
// bits, so a plain hash of it cannot be reversed.
type APIKey struct {
	// ID is the key's first characters, which are not secret.
	ID     string
	Tenant *Tenant
	// Twilio is set if the key opens the Twilio Verify dialect.
	Twilio  bool
	Created time.Time
	// Ends is when the key stops working, or zero.
	Ends time.Time
}

// CreateKey makes an API key for the named tenant, and the tenant too if there is none.
func (s *Store) CreateKey(ctx context.Context, tenant string, twilio bool, now time.Time) (key string, err error) {
	err = s.Write(ctx, func(tx *Tx) error {
		t, err := tx.ensureTenant(tenant)
		if err == nil {
			key, err = tx.createKey(t, twilio, now)
		}
		return err
	})
	return key, err
}

// createKey uses letters and digits only, since Twilio's clients refuse any other password.
func (tx *Tx) createKey(t *Tenant, twilio bool, now time.Time) (string, error) {
	id := "tacit" + strings.ToLower(rand.Text()[:8])
	key := id + rand.Text()
	hash := sha256.Sum256([]byte(key))
	return key, tx.exec(`INSERT INTO api_keys (hash, id, tenant_id, twilio, created_at) VALUES (?, ?, ?, ?, ?)`,
		hash[:], id, t.ID, twilio, millis(now))
}

// Authenticate returns the description of a key that works now, or ErrNotFound.
func (s *Store) Authenticate(ctx context.Context, key string, now time.Time) (found APIKey, err error) {
	hash := sha256.Sum256([]byte(key))
	err = s.borrow(ctx, func(tx *Tx) (err error) {
		var tenant int64
		if err := tx.get(`SELECT id, tenant_id, twilio FROM api_keys WHERE hash = ? AND (ends_at IS NULL OR ends_at > ?)`,
			[]any{hash[:], millis(now)}, &found.ID, &tenant, &found.Twilio); err != nil {
			return err
		}
		found.Tenant, err = tx.tenant(tenant)
		return err
	})
	return found, err
}
