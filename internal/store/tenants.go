package store

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"regexp"
	"strconv"

	"github.com/tacit/tacit/internal/vault"
)

// Tenant is one bank, or one of its brands. Each has its own key, so the same
// user id or number under two tenants has nothing in common.
type Tenant struct {
	ID   int64
	Name string
	key  vault.Key
}

// Ref is a keyed hash that stands for a user, a number or a request.
type Ref []byte

// refBytes makes a collision between two refs as unlikely as guessing an AES-128 key.
const refBytes = 16

// Ref returns the tenant's hash of a value of some kind.
func (t *Tenant) Ref(kind, value string) Ref {
	sum := t.key.Derive(kind, value)
	return sum[:refBytes]
}

// HashDevice returns what is stored in place of a device id.
func (t *Tenant) HashDevice(id string) string { return hex.EncodeToString(t.Ref("device", id)) }

var tenantName = regexp.MustCompile(`^[\pL\pN]([\pL\pM\pN &'._-]{0,62}[\pL\pM\pN.])?$`)

// CheckTenantName refuses a name that could not stand in an SMS or a log line.
func CheckTenantName(name string) error {
	if !tenantName.MatchString(name) {
		return fmt.Errorf("the tenant name %q must be up to 64 letters and digits, with only spaces or & ' . _ - between them", name)
	}
	return nil
}

func (s *Store) newTenant(id int64, name string) *Tenant {
	return &Tenant{id, name, s.keys.Root.Derive("tenant", strconv.FormatInt(id, 10))}
}

func (tx *Tx) ensureTenant(name string) (*Tenant, error) {
	t, err := tx.TenantNamed(name)
	if !errors.Is(err, ErrNotFound) {
		return t, err
	}
	if err := CheckTenantName(name); err != nil {
		return nil, err
	}
	if err := tx.exec(`INSERT INTO tenants (name) VALUES (?)`, name); err != nil {
		return nil, err
	}
	return tx.TenantNamed(name)
}

// TenantNamed returns the named tenant.
func (tx *Tx) TenantNamed(name string) (*Tenant, error) {
	var id int64
	if err := tx.get(`SELECT id FROM tenants WHERE name = ?`, []any{name}, &id); err != nil {
		return nil, err
	}
	return tx.store.newTenant(id, name), nil
}

// tenant returns a tenant that a committed row refers to.
func (tx *Tx) tenant(id int64) (*Tenant, error) {
	if t, ok := tx.store.tenants.Load(id); ok {
		return t.(*Tenant), nil
	}
	var name string
	if err := tx.get(`SELECT name FROM tenants WHERE id = ?`, []any{id}, &name); err != nil {
		return nil, err
	}
	t := tx.store.newTenant(id, name)
	tx.store.tenants.Store(id, t)
	return t, nil
}

// Tenants returns every tenant.
func (s *Store) Tenants(ctx context.Context) (tenants []*Tenant, err error) {
	err = s.borrow(ctx, func(tx *Tx) (err error) {
		tenants, err = tx.tenantsWhere(`TRUE`)
		return err
	})
	return tenants, err
}

func (tx *Tx) tenantsWhere(condition string, args ...any) ([]*Tenant, error) {
	ids, err := list(tx, `SELECT id FROM tenants WHERE `+condition+` ORDER BY name`, args, oneColumn[int64])
	tenants := make([]*Tenant, len(ids))
	for i := 0; i < len(ids) && err == nil; i++ {
		tenants[i], err = tx.tenant(ids[i])
	}
	return tenants, err
}

// ModelMark is what marks a model as this tenant's, in this installation alone.
func (t *Tenant) ModelMark() string { return hex.EncodeToString(t.Ref("model", "")) }
