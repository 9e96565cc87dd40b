package store

import (
	"time"

	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/otp"
)

// Filter picks some of a tenant's verifications. A field that is zero picks all.
type Filter struct {
	User, Number Ref
	Case         int64
	Status       otp.Status
	Outcome      fusion.Outcome
	// From and Until bound the time of creation. Until is left out.
	From, Until time.Time
	// Before is the id of the last verification of the previous page.
	Before string
}

// Verifications returns those that a filter picks, newest first.
func (tx *Tx) Verifications(t *Tenant, f Filter, now time.Time, most int) ([]*Verification, error) {
	c := &conditions{}
	where := c.add
	if f.Status == otp.Pending && f.From.Before(now.Add(-2*otp.LongestLife)) {
		f.From = now.Add(-2 * otp.LongestLife) // a code waits one life at most, and then lives one
	}
	// A ref is the tenant's own already, and is the better index to go by.
	where(f.Case != 0, `v.case_id = ? AND +v.tenant_id = ?`, f.Case, t.ID)
	where(f.User == nil && f.Number == nil && f.Case == 0, `v.tenant_id = ?`, t.ID)
	where(f.User != nil, `v.user_ref = ?`, []byte(f.User))
	where(f.Number != nil, `v.number_ref = ?`, []byte(f.Number))
	where(!f.From.IsZero(), `v.id > ?`, firstID(verificationPrefix, f.From))
	where(!f.Until.IsZero(), `v.id < ?`, firstID(verificationPrefix, f.Until))
	where(f.Before != "", `v.id < ?`, f.Before)
	where(f.Outcome != "", `v.outcome = ?`, string(f.Outcome))
	where(f.Outcome != "" && f.Outcome != fusion.Approve, `v.outcome IN ('step_up', 'deny')`) // spelt as in the partial index
	switch f.Status {
	case "":
	case otp.Pending:
		where(true, `v.status = 'pending' AND v.expires_at > ?`, millis(now))
	case otp.Expired:
		where(true, `v.status = 'pending' AND v.expires_at <= ?`, millis(now))
	case otp.Approved:
		where(true, `v.status = 'approved'`)
	default: // spelt as in the partial index, so that it is used
		where(true, `v.status NOT IN ('pending', 'approved') AND v.status = ?`, string(f.Status))
	}
	return tx.verifications(c.where()+` ORDER BY v.id DESC LIMIT ?`, append(c.args, most)...)
}

// UnreviewedAfter returns the decided logins that v's device made for v's user
// after v, and that are in no case and have no verdict.
func (tx *Tx) UnreviewedAfter(v *Verification) ([]*Verification, error) {
	return tx.verifications(`WHERE v.device_ref = ? AND v.user_ref = ? AND v.decided_at >= ? AND v.id != ? AND v.case_id IS NULL AND v.verdict IS NULL
		ORDER BY v.id`, v.Device, []byte(v.User.Ref), millis(v.Decided), v.ID)
}

// Unjudged returns the ids of a case's logins that have no verdict.
func (tx *Tx) Unjudged(caseID int64) ([]string, error) {
	return list(tx, `SELECT id FROM verifications WHERE case_id = ? AND verdict IS NULL`, []any{caseID}, oneColumn[string])
}
