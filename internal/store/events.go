package store

import (
	"time"
)

// Event is a webhook that waits to be accepted.
type Event struct {
	ID       string
	Body     []byte
	Attempts int
}

// QueueEvent stores an event. One about a user is sealed under their key and
// goes when they are erased; the user is nil for any other.
func (tx *Tx) QueueEvent(t *Tenant, about *User, body []byte, now time.Time) error {
	id, key, userRef := newID("EV", now), t.key, any(nil)
	if about != nil {
		key, userRef = about.key, []byte(about.Ref)
	}
	return tx.exec(`INSERT INTO events (id, tenant_id, user_ref, due_at, attempts, sealed) VALUES (?, ?, ?, ?, 0, ?)`,
		id, t.ID, userRef, millis(now), key.Seal(id, body))
}

// TenantsWithEvents returns the tenants that have an event due.
func (tx *Tx) TenantsWithEvents(now time.Time) ([]*Tenant, error) {
	return tx.tenantsWhere(`EXISTS (SELECT 1 FROM events WHERE tenant_id = tenants.id AND due_at <= ?)`, millis(now))
}

type eventRow struct {
	Event
	userRef, wrappedKey, sealed []byte
}

// ClaimEvents returns a tenant's events that are due, oldest first, and counts an
// attempt at each. They fall due again at leaseEnd unless they are dropped or put off.
func (tx *Tx) ClaimEvents(t *Tenant, now, leaseEnd time.Time, most int) ([]Event, error) {
	rows, err := list(tx, `SELECT id, attempts + 1, user_ref, u.data_key, e.sealed FROM events e LEFT JOIN users u ON u.ref = e.user_ref
		WHERE tenant_id = ? AND due_at <= ? ORDER BY due_at LIMIT ?`,
		[]any{t.ID, millis(now), most}, func(r *eventRow) []any { return []any{&r.ID, &r.Attempts, &r.userRef, &r.wrappedKey, &r.sealed} })
	if err != nil {
		return nil, err
	}
	var events []Event
	for _, row := range rows {
		key := t.key
		if row.userRef != nil {
			if key, err = t.key.OpenKey(string(row.userRef), row.wrappedKey); err != nil {
				return nil, err
			}
		}
		if row.Body, err = key.Open(row.ID, row.sealed); err != nil {
			return nil, err
		}
		if err := tx.exec(`UPDATE events SET due_at = ?, attempts = ? WHERE id = ?`, millis(leaseEnd), row.Attempts, row.ID); err != nil {
			return nil, err
		}
		events = append(events, row.Event)
	}
	return events, nil
}

// PutOffEvent sets when an event is next tried.
func (tx *Tx) PutOffEvent(id string, until time.Time) error {
	return tx.exec(`UPDATE events SET due_at = ? WHERE id = ?`, millis(until), id)
}

// DropEvent deletes an event.
func (tx *Tx) DropEvent(id string) error { return tx.exec(`DELETE FROM events WHERE id = ?`, id) }
