package store

import (
	"bytes"
	"errors"
)

// OthersOnDevice returns the latest login that each of some other users made
// from v's device. It seeks once per user, however many logins each has.
func (tx *Tx) OthersOnDevice(v *Verification, most int) (found []*Verification, _ error) {
	var last Ref
	for v.Device != "" && len(found) < most {
		c := &conditions{}
		c.add(true, `v.device_ref = ?`, v.Device)
		c.add(last != nil, `v.user_ref < ?`, []byte(last))
		next, err := first(tx.verifications(c.where()+` ORDER BY v.user_ref DESC, v.id DESC LIMIT 1`, c.args...))
		if errors.Is(err, ErrNotFound) {
			break
		} else if err != nil {
			return nil, err
		}
		if last = next.User.Ref; !bytes.Equal(last, v.User.Ref) {
			found = append(found, next)
		}
	}
	return found, nil
}
