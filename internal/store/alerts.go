package store

import (
	"errors"
	"time"
)

// Alert is something that a tenant's operators should look at.
type Alert struct {
	Kind string `json:"kind"`
	// Subject is what it is about, such as a number prefix or a gateway.
	Subject string `json:"subject"`
	Detail  string `json:"detail"`
}

// alertQuiet is how long an alert is not raised again.
const alertQuiet = time.Hour

// RaiseAlert stores an alert, and reports whether it is news.
func (tx *Tx) RaiseAlert(t *Tenant, a Alert, now, keepUntil time.Time) (bool, error) {
	if err := tx.lockRest(); err != nil {
		return false, err
	}
	var found int
	err := tx.get(`SELECT 1 FROM alerts WHERE tenant_id = ? AND raised_at > ? AND kind = ? AND subject = ?`,
		[]any{t.ID, millis(now.Add(-alertQuiet)), a.Kind, a.Subject}, &found)
	if !errors.Is(err, ErrNotFound) {
		return false, err
	}
	return true, tx.exec(`INSERT INTO alerts (tenant_id, raised_at, kind, subject, detail, keep_until) VALUES (?, ?, ?, ?, ?, ?)`,
		t.ID, millis(now), a.Kind, a.Subject, a.Detail, millis(keepUntil))
}

// RaisedAlert is an alert with its time.
type RaisedAlert struct {
	Alert
	At time.Time
}

// Alerts returns a tenant's latest alerts since a time, newest first.
func (tx *Tx) Alerts(t *Tenant, since time.Time, most int) ([]RaisedAlert, error) {
	return list(tx, `SELECT raised_at, kind, subject, detail FROM alerts WHERE tenant_id = ? AND raised_at >= ? ORDER BY raised_at DESC LIMIT ?`,
		[]any{t.ID, millis(since), most}, func(a *RaisedAlert) []any { return []any{&a.At, &a.Kind, &a.Subject, &a.Detail} })
}
