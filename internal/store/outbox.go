package store

import (
	"slices"
	"time"

	"github.com/tacit/tacit/otp/sms"
)

// The outbox is the verifications with a delivery that is due. A send is queued
// by the write that allows it, and its text is made only when it goes out.

func nextDue(deliveries []sms.Delivery) (next time.Time) {
	for _, d := range deliveries {
		if !d.Due.IsZero() && (next.IsZero() || d.Due.Before(next)) {
			next = d.Due
		}
	}
	return next
}

// DueVerifications returns the ids of verifications with a delivery that is due, oldest first.
func (tx *Tx) DueVerifications(now time.Time, most int) ([]string, error) {
	return list(tx, `SELECT id FROM verifications WHERE due_at <= ? ORDER BY due_at LIMIT ?`, []any{millis(now), most}, oneColumn[string])
}

// Deliveries returns a verification's sends without decrypting the rest.
func (tx *Tx) Deliveries(id string) (deliveries []sms.Delivery, err error) {
	row, err := tx.verificationRow(id)
	if err == nil {
		data, _ := row[deliveriesColumn].([]byte)
		err = decode(data, &deliveries)
	}
	return deliveries, err
}

// SaveDeliveries stores a verification's sends.
func (tx *Tx) SaveDeliveries(id string, deliveries []sms.Delivery) error {
	row, err := tx.verificationRow(id)
	if err != nil {
		return err
	}
	row = slices.Clone(row)
	row[dueColumn], row[deliveriesColumn] = millis(nextDue(deliveries)), encode(deliveries)
	return tx.put(verificationRows, key{text: id}, row)
}
