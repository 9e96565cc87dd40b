package store

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"time"
)

// ModelState is the part that a model plays for its tenant.
type ModelState string

// The states. A tenant has at most one live model, and one in shadow.
const (
	Shadow ModelState = "shadow"
	Live   ModelState = "live"
	// Previous was live until another was promoted, and a rollback can bring it back.
	Previous ModelState = "previous"
	// Retired was rolled back, or displaced from the shadow.
	Retired ModelState = "retired"
)

// Model describes one of a tenant's models.
type Model struct {
	Version string
	State   ModelState
	Added   time.Time
	// Members counts the users whose samples are in its cohorts.
	Members int
}

// Models is a tenant's models, latest first.
type Models struct {
	All []Model
	// Stamp is new after any change to them or to their cohorts. It is random, not a count,
	// so that a change that was undone can never be taken for a later one.
	Stamp string
	// Since is when the live model last changed, or zero.
	Since time.Time
}

// In returns the latest model in a state, or nil.
func (m Models) In(state ModelState) *Model {
	for i := range m.All {
		if m.All[i].State == state {
			return &m.All[i]
		}
	}
	return nil
}

// Named returns the model with a version, or nil.
func (m Models) Named(version string) *Model {
	for i := range m.All {
		if m.All[i].Version == version {
			return &m.All[i]
		}
	}
	return nil
}

var stampRows = cachedTable("tenants", "id", "model_stamp")

// ModelStamp returns the Stamp of a tenant's models.
func (tx *Tx) ModelStamp(t *Tenant) (stamp string, err error) {
	err = tx.load(stampRows, key{number: t.ID}, &stamp)
	return stamp, err
}

// Models returns a tenant's models.
func (tx *Tx) Models(t *Tenant) (m Models, err error) {
	if err := tx.get(`SELECT model_stamp, model_since FROM tenants WHERE id = ?`, []any{t.ID}, &m.Stamp, &m.Since); err != nil {
		return m, err
	}
	m.All, err = list(tx, `SELECT version, state, added_at,
		(SELECT count(DISTINCT user_ref) FROM cohort_members c WHERE c.tenant_id = m.tenant_id AND c.version = m.version)
		FROM models m WHERE tenant_id = ? ORDER BY seq DESC`, []any{t.ID},
		func(m *Model) []any {
			return []any{&m.Version, &m.State, &m.Added, &m.Members}
		})
	return m, err
}

func (tx *Tx) restamp(t *Tenant) error {
	return cmp.Or(tx.lockRest(), tx.exec(`UPDATE tenants SET model_stamp = ? WHERE id = ?`, rand.Text(), t.ID))
}

// AddModel stores a model in shadow. Its file must hold no user's samples: see JoinCohort.
func (tx *Tx) AddModel(t *Tenant, version string, file []byte, now time.Time) error {
	if err := tx.exec(`INSERT INTO models (tenant_id, version, seq, state, added_at, sealed)
		VALUES (?, ?, (SELECT COALESCE(max(seq), 0) + 1 FROM models WHERE tenant_id = ?), ?, ?, ?)`,
		t.ID, version, t.ID, string(Shadow), millis(now), t.key.Seal("model "+version, file)); err != nil {
		return err
	}
	return tx.restamp(t)
}

// MoveModel gives a model another state. A nil model is left alone.
func (tx *Tx) MoveModel(t *Tenant, m *Model, to ModelState, now time.Time) error {
	if m == nil {
		return nil
	}
	if m.State == Live || to == Live {
		if err := tx.exec(`UPDATE tenants SET model_since = ? WHERE id = ?`, millis(now), t.ID); err != nil {
			return err
		}
	}
	if err := tx.exec(`UPDATE models SET state = ? WHERE tenant_id = ? AND version = ?`, string(to), t.ID, m.Version); err != nil {
		return err
	}
	return tx.restamp(t)
}

// DropModel deletes a model and its cohorts.
func (tx *Tx) DropModel(t *Tenant, version string) error {
	for _, table := range []string{"cohort_members", "models"} {
		if err := tx.exec(`DELETE FROM `+table+` WHERE tenant_id = ? AND version = ?`, t.ID, version); err != nil {
			return err
		}
	}
	return tx.restamp(t)
}

// ErrDamaged means that a stored model was read, and is not as it was written.
var ErrDamaged = errors.New("the stored model is damaged")

// ModelFile returns the file that AddModel was given.
func (tx *Tx) ModelFile(t *Tenant, version string) ([]byte, error) {
	var sealed []byte
	if err := tx.get(`SELECT sealed FROM models WHERE tenant_id = ? AND version = ?`, []any{t.ID, version}, &sealed); err != nil {
		return nil, err
	}
	file, err := t.key.Open("model "+version, sealed)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	return file, nil
}
