package store

import (
	"fmt"
	"strconv"
)

// Analyst is someone who may sign in to the console.
type Analyst struct {
	ID   int64
	Name string
}

// Role is what an analyst may do in a tenant. Each includes those below it. Values are stored.
type Role int

// The roles.
const (
	// Viewer sees everything but full numbers.
	Viewer Role = 1 + iota
	// Reviewer also assigns, gives verdicts, reveals, exports, unlocks and revokes. Its name is "analyst".
	Reviewer
	// Admin also resets profiles and reads the audit log.
	Admin
)

func (r Role) String() string { return [...]string{"none", "viewer", "analyst", "admin"}[r] }

// Colleague is an analyst with their role in one tenant.
type Colleague struct {
	Analyst
	// Role is 0 for someone who no longer has one.
	Role Role
}

// Colleagues returns everyone who has, or has had, a role in a tenant, by name.
func (tx *Tx) Colleagues(t *Tenant) ([]Colleague, error) {
	return list(tx, `SELECT a.id, a.name, r.role FROM analysts a JOIN roles r ON r.analyst_id = a.id WHERE r.tenant_id = ? ORDER BY a.name`,
		[]any{t.ID}, func(c *Colleague) []any { return []any{&c.ID, &c.Name, &c.Role} })
}

// ParseRole reverses Role.String.
func ParseRole(name string) (Role, error) {
	for role := Viewer; role <= Admin; role++ {
		if role.String() == name {
			return role, nil
		}
	}
	return 0, fmt.Errorf("the role must be viewer, analyst or admin, not %q", name)
}

// Grant gives the named local analyst a role in a tenant, and makes them if need be.
func (tx *Tx) Grant(name string, t *Tenant, role Role) (Analyst, error) {
	a, err := tx.EnsureAnalyst("", name, name)
	if err != nil {
		return a, err
	}
	return a, tx.SetRole(a, t, role)
}

// EnsureAnalyst returns the analyst whom an issuer knows by a subject, and updates their name.
func (tx *Tx) EnsureAnalyst(issuer, subject, name string) (Analyst, error) {
	a := Analyst{Name: name}
	err := tx.insert(&a.ID, `INSERT INTO analysts (issuer, subject, name) VALUES (?, ?, ?)
		ON CONFLICT (issuer, subject) DO UPDATE SET name = excluded.name`, issuer, subject, name)
	return a, err
}

// SetRole sets an analyst's role in a tenant. Role 0 also ends their sessions there.
func (tx *Tx) SetRole(a Analyst, t *Tenant, role Role) error {
	if role == 0 {
		if err := tx.exec(`DELETE FROM sign_ins WHERE analyst_id = ? AND tenant_id = ?`, a.ID, t.ID); err != nil {
			return err
		}
	}
	return tx.exec(`INSERT INTO roles (tenant_id, analyst_id, role) VALUES (?, ?, ?)
		ON CONFLICT (tenant_id, analyst_id) DO UPDATE SET role = excluded.role`, t.ID, a.ID, int(role))
}

// Post is a role in a tenant.
type Post struct {
	Tenant *Tenant
	Role   Role
}

// Posts returns the roles that an analyst has now, by the tenant's name.
func (tx *Tx) Posts(a Analyst) ([]Post, error) {
	posts, err := list(tx, `SELECT t.id, r.role FROM roles r JOIN tenants t ON t.id = r.tenant_id WHERE r.analyst_id = ? AND r.role > 0 ORDER BY t.name`,
		[]any{a.ID}, func(p *Post) []any {
			p.Tenant = &Tenant{}
			return []any{&p.Tenant.ID, &p.Role}
		})
	for i := 0; i < len(posts) && err == nil; i++ {
		posts[i].Tenant, err = tx.tenant(posts[i].Tenant.ID)
	}
	return posts, err
}

// Account is an analyst with the means by which they sign in.
type Account struct {
	Analyst
	// Issuer is "" for a local account.
	Issuer string
	// Credentials is nil unless this is a local account that was added and not removed.
	Credentials *Credentials
	Posts       []Post

	sealed []byte
}

// Credentials are a local account's secrets. They are empty until it is set up.
type Credentials struct {
	Password PasswordHash
	// TOTP is the authenticator's secret, and LastStep the time step of the last code accepted.
	TOTP     []byte
	LastStep int64
}

// PasswordHash is an Argon2id hash with the costs that made it.
type PasswordHash struct {
	Salt, Sum         []byte
	Passes, MemoryKiB uint32
}

func credentialsPlace(a Analyst) string { return "analyst " + strconv.FormatInt(a.ID, 10) }

// SetCredentials replaces an analyst's credentials, or with nil destroys them.
func (tx *Tx) SetCredentials(a Analyst, c *Credentials) error {
	var sealed any
	if c != nil {
		sealed = tx.store.keys.Root.Seal(credentialsPlace(a), encode(c))
	}
	return tx.exec(`UPDATE analysts SET sealed = ? WHERE id = ?`, sealed, a.ID)
}

// Account returns the account of an analyst's id.
func (tx *Tx) Account(id int64) (Account, error) { return first(tx.accountsWhere(`id = ?`, id)) }

// AccountOf returns the account that an issuer knows by a subject. A local account's are "" and its name.
func (tx *Tx) AccountOf(issuer, subject string) (Account, error) {
	return first(tx.accountsWhere(`issuer = ? AND subject = ?`, issuer, subject))
}

// Accounts returns every account that has a role, by name.
func (tx *Tx) Accounts() ([]Account, error) {
	return tx.accountsWhere(`id IN (SELECT analyst_id FROM roles WHERE role > 0)`)
}

// HasLocalAccounts reports whether any local account has been added and not removed.
func (tx *Tx) HasLocalAccounts() (has bool, err error) {
	err = tx.get(`SELECT EXISTS (SELECT 1 FROM analysts WHERE sealed IS NOT NULL)`, nil, &has)
	return has, err
}

func (tx *Tx) accountsWhere(condition string, args ...any) ([]Account, error) {
	accounts, err := list(tx, `SELECT id, name, issuer, sealed FROM analysts WHERE `+condition+` ORDER BY name, id`, args,
		func(a *Account) []any { return []any{&a.ID, &a.Name, &a.Issuer, &a.sealed} })
	for i := 0; i < len(accounts) && err == nil; i++ {
		a := &accounts[i]
		if a.Posts, err = tx.Posts(a.Analyst); err == nil && a.sealed != nil {
			err = unseal(tx.store.keys.Root, credentialsPlace(a.Analyst), a.sealed, &a.Credentials)
		}
	}
	return accounts, err
}
