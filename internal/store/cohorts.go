package store

import (
	"fmt"
	"time"
)

// Member is one user's samples in one of a model's cohorts.
type Member struct {
	Ref          Ref
	Signal, Kind string
	// Seq is the user's place in the cohort.
	Seq     int
	Samples [][]byte
}

func (m *Member) place(version string) string {
	return "cohort " + version + " " + m.Signal + " " + m.Kind
}

// JoinCohort stores a known user's samples under their own key, in the transaction that adds the model.
func (tx *Tx) JoinCohort(u *User, version string, m Member) error {
	return tx.exec(`INSERT INTO cohort_members (tenant_id, version, signal, kind, seq, user_ref, sealed) VALUES (?, ?, ?, ?, ?, ?, ?)`,
		u.Tenant.ID, version, m.Signal, m.Kind, m.Seq, []byte(u.Ref), u.key.Seal(m.place(version), encode(m.Samples)))
}

type memberRow struct {
	Member
	wrappedKey, sealed []byte
}

// Members returns those who are still in a model's cohorts, in order.
func (tx *Tx) Members(t *Tenant, version string) ([]Member, error) {
	rows, err := list(tx, `SELECT c.user_ref, c.signal, c.kind, c.seq, u.data_key, c.sealed FROM cohort_members c JOIN users u ON u.ref = c.user_ref
		WHERE c.tenant_id = ? AND c.version = ? ORDER BY c.signal, c.kind, c.seq`, []any{t.ID, version},
		func(r *memberRow) []any {
			return []any{&r.Ref, &r.Signal, &r.Kind, &r.Seq, &r.wrappedKey, &r.sealed}
		})
	members := make([]Member, len(rows))
	for i, r := range rows {
		key, err := t.key.OpenKey(string(r.Ref), r.wrappedKey)
		if err == nil {
			err = unseal(key, r.place(version), r.sealed, &r.Samples)
		}
		if err != nil {
			return nil, fmt.Errorf("%w: %w", ErrDamaged, err)
		}
		members[i] = r.Member
	}
	return members, err
}

// LeaveCohorts takes a user's samples of one signal, or with "" of all, out of every model.
func (tx *Tx) LeaveCohorts(u *User, signal string) error {
	var c conditions
	c.add(true, `user_ref = ?`, []byte(u.Ref))
	c.add(signal != "", `signal = ?`, signal)
	if left, err := tx.count(`DELETE FROM cohort_members `+c.where(), c.args...); err != nil || left == 0 {
		return err
	}
	return tx.restamp(u.Tenant)
}

// Census is how many of a tenant's users had enough logins to fit a model to, at some time.
type Census struct {
	People int
	// At is zero if they have never been counted.
	At time.Time
}

// CountPractised counts the users with so many confirmed logins whose evidence is kept. It reads every such login.
func (tx *Tx) CountPractised(t *Tenant, logins int) (people int, err error) {
	err = tx.get(`SELECT count(*) FROM (SELECT v.user_ref FROM evidence e JOIN verifications v ON v.id = e.verification_id
		WHERE +v.tenant_id = ? AND (v.verdict = 'genuine' OR v.outcome = 'approve' AND COALESCE(v.verdict, '') <> 'fraud')
		GROUP BY v.user_ref HAVING count(*) >= ?) AS practised`, []any{t.ID, logins}, &people)
	return people, err
}

// Census returns the count that was last saved.
func (tx *Tx) Census(t *Tenant) (c Census, err error) {
	err = tx.get(`SELECT fit_people, fit_counted_at FROM tenants WHERE id = ?`, []any{t.ID}, &c.People, &c.At)
	return c, err
}

// SaveCensus keeps a count for the console.
func (tx *Tx) SaveCensus(t *Tenant, c Census) error {
	return tx.exec(`UPDATE tenants SET fit_people = ?, fit_counted_at = ? WHERE id = ?`, c.People, millis(c.At), t.ID)
}
