package login

import (
	"hash/crc32"
	"math"
	"slices"
	"strconv"

	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/store"
)

// Why a login is in a case.
const (
	CaseRejected      = "rejected"
	CaseRevokedDevice = "revoked_device"
	// CaseSample is an approval picked at random, since rejects alone never reveal missed fraud.
	CaseSample = "sample"
	// CaseReviewed is any other login that an analyst gave a verdict on.
	CaseReviewed = "reviewed"
)

// caseFor returns why a newly decided login needs an analyst, or "".
func (st *step) caseFor(v *store.Verification) string {
	switch {
	case v.Decision.Gated(fusion.GateRevokedDevice):
		return CaseRevokedDevice
	case v.Decision.Outcome != fusion.Approve:
		return CaseRejected
	case float64(crc32.ChecksumIEEE([]byte(v.ID)))/(math.MaxUint32+1) < st.settings.SampleApprovals: // the id is random
		return CaseSample
	}
	return ""
}

// tellingScore is how far a signal must be against a login to count as a reason for its case.
const tellingScore = -0.5

var gravity = map[fusion.Outcome]int{fusion.Approve: 1, fusion.StepUp: 2, fusion.Deny: 3}

// file puts a decided login in its user's open case. The login must be saved afterwards.
func (st *step) file(v *store.Verification, why string) error {
	c, err := st.tx.OpenCase(v.User, st.now)
	if err != nil {
		return err
	}
	d := v.Decision
	if c.Logins == 0 || d.Score < c.Score {
		c.Score = d.Score
	}
	if gravity[d.Outcome] > gravity[c.Outcome] {
		c.Outcome = d.Outcome
	}
	if !v.Decided.Before(c.Updated) {
		c.Updated, c.Latest = v.Decided, v.ID
	}
	if payment := v.Message.Transaction; payment != nil {
		if amount, _ := strconv.ParseFloat(payment.Amount, 64); amount > c.Amount {
			c.Amount, c.Currency = amount, payment.Currency
		}
	}
	if why != CaseRejected {
		c.Reasons = append(c.Reasons, why)
	}
	for _, gate := range d.Gates {
		c.Reasons = append(c.Reasons, gate.Name)
	}
	for _, signal := range d.Signals {
		gated := slices.ContainsFunc(d.Gates, func(g fusion.Gate) bool { return g.Reason == signal.Reason })
		if signal.Score != nil && *signal.Score <= tellingScore && !gated {
			c.Reasons = append(c.Reasons, signal.Name)
		}
	}
	if c.Logins++; v.Verdict == "" {
		c.Unjudged++
	}
	err = st.tx.SaveCase(c)
	v.Case, v.CaseID = why, c.ID
	return err
}

// fileLaterLogins opens a case on what a device that has just been revoked went on to do.
func (st *step) fileLaterLogins() error {
	later, err := st.tx.UnreviewedAfter(st.v)
	for i := 0; i < len(later) && err == nil; i++ {
		if err = st.file(later[i], CaseRevokedDevice); err == nil {
			err = st.tx.SaveVerification(later[i])
		}
	}
	return err
}

// noteVerdict moves the login's case on, if it has one, and closes it with its last login.
func (st *step) noteVerdict(first bool) error {
	if st.v.CaseID == 0 {
		return nil
	}
	c, err := st.tx.Case(st.tenant, st.v.CaseID)
	if err != nil {
		return err
	}
	if c.Verdict = st.v.Verdict; first {
		c.Unjudged--
	}
	if c.Unjudged == 0 && c.Closed.IsZero() {
		c.Closed = st.now
	}
	return st.tx.SaveCase(c)
}
