package store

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

// Grant gives the named analyst a role in a tenant, and makes them if need be.
func (tx *Tx) Grant(name string, t *Tenant, role Role) (Analyst, error) {
	a := Analyst{Name: name}
	if err := tx.insert(&a.ID, `INSERT INTO analysts (name) VALUES (?) ON CONFLICT (name) DO UPDATE SET name = excluded.name`, name); err != nil {
		return a, err
	}
	return a, tx.exec(`INSERT INTO roles (tenant_id, analyst_id, role) VALUES (?, ?, ?)
		ON CONFLICT (tenant_id, analyst_id) DO UPDATE SET role = excluded.role`, t.ID, a.ID, int(role))
}
