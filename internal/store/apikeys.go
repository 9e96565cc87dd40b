package store

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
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

const keyIDLength = 13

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
	id := ("tacit" + strings.ToLower(rand.Text()))[:keyIDLength]
	key := id + rand.Text()
	return key, tx.exec(`INSERT INTO api_keys (hash, id, tenant_id, twilio, created_at) VALUES (?, ?, ?, ?, ?)`,
		tokenHash(key), id, t.ID, twilio, millis(now))
}

// keyMemory is how long a node goes on trusting a key that it has looked up. Ending a key takes as long.
const keyMemory = 100 * time.Millisecond

type rememberedKey struct {
	APIKey
	asked time.Time
}

// Authenticate returns the description of a key that works now, or ErrNotFound.
func (s *Store) Authenticate(ctx context.Context, key string, now time.Time) (APIKey, error) {
	hash := sha256.Sum256([]byte(key))
	held, _ := s.apiKeys.Load(hash)
	found, _ := held.(*rememberedKey)
	if found == nil || time.Since(found.asked) >= keyMemory {
		found = &rememberedKey{asked: time.Now()}
		if err := s.borrow(ctx, func(tx *Tx) (err error) {
			found.APIKey, err = first(tx.apiKeys(`hash = ?`, tokenHash(key)))
			return err
		}); err != nil {
			return APIKey{}, err
		}
		s.apiKeys.Store(hash, found)
	}
	if !found.Ends.IsZero() && !now.Before(found.Ends) {
		return APIKey{}, ErrNotFound
	}
	return found.APIKey, nil
}

type keyRow struct {
	APIKey
	tenant int64
}

func (tx *Tx) apiKeys(condition string, args ...any) ([]APIKey, error) {
	rows, err := list(tx, `SELECT id, tenant_id, twilio, created_at, ends_at FROM api_keys WHERE `+condition+` ORDER BY tenant_id, created_at`, args,
		func(r *keyRow) []any {
			return []any{&r.ID, &r.tenant, &r.Twilio, &r.Created, &r.Ends}
		})
	keys := make([]APIKey, len(rows))
	for i := 0; i < len(rows) && err == nil; i++ {
		keys[i] = rows[i].APIKey
		keys[i].Tenant, err = tx.tenant(rows[i].tenant)
	}
	return keys, err
}

// APIKeys describes every key, ended ones too.
func (s *Store) APIKeys(ctx context.Context) (keys []APIKey, err error) {
	err = s.borrow(ctx, func(tx *Tx) (err error) {
		keys, err = tx.apiKeys(`TRUE`)
		return err
	})
	return keys, err
}

// RevokeKey ends a key now. It returns ErrNotFound if there is no key with that id.
func (s *Store) RevokeKey(ctx context.Context, id string, now time.Time) error {
	defer time.Sleep(keyMemory)
	return s.Write(ctx, func(tx *Tx) error {
		_, err := tx.endKey(id, now)
		return err
	})
}

// RotateKey returns a new key with the rights of an old one, which it ends after a grace period.
func (s *Store) RotateKey(ctx context.Context, id string, now time.Time, grace time.Duration) (key string, err error) {
	defer time.Sleep(keyMemory)
	err = s.Write(ctx, func(tx *Tx) error {
		old, err := tx.endKey(id, now.Add(grace))
		if err == nil && !old.Ends.IsZero() {
			err = errors.New("the key has already been rotated or revoked; rotate its successor, or create a key")
		}
		if err == nil {
			key, err = tx.createKey(old.Tenant, old.Twilio, now)
		}
		return err
	})
	return key, err
}

// endKey never puts a key's end later than it was, so none comes back to life.
func (tx *Tx) endKey(id string, at time.Time) (APIKey, error) {
	id = id[:min(len(id), keyIDLength)]
	key, err := first(tx.apiKeys(`id = ?`, id))
	if err != nil {
		return key, err
	}
	return key, tx.exec(`UPDATE api_keys SET ends_at = ? WHERE id = ? AND (ends_at IS NULL OR ends_at > ?)`, millis(at), id, millis(at))
}
