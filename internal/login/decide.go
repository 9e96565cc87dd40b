package login

import (
	"cmp"

	"github.com/tacit/tacit/environment/carrier"
	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/assertion"
	"github.com/tacit/tacit/internal/scoring"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/tally"
	"github.com/tacit/tacit/otp"
)

// complete ends a verification whose code was right.
func (st *step) complete(uploads *store.Uploads, report *carrier.Report) error {
	st.v.Decided = st.now
	if codeOnly(st.v) {
		st.v.Challenge.End(otp.Approved)
	} else if err := st.decide(uploads, report); err != nil {
		return err
	}
	st.countByCountry(tally.Completed)
	if err := st.countRight(); err != nil {
		return err
	}
	return st.announce(eventDecided, eventData{Decision: st.v.Decision})
}

var statusOf = map[fusion.Outcome]otp.Status{fusion.Approve: otp.Approved, fusion.StepUp: otp.StepUp, fusion.Deny: otp.Denied}

// decide scores the login, and learns from it if it earned that. Observe mode
// changes the status alone, so a login that it lets through teaches nothing.
func (st *step) decide(uploads *store.Uploads, report *carrier.Report) error {
	v, user, policy := st.v, st.v.User, st.settings.Policy
	if offerStands(v) {
		user.Consent, user.AudioConsent, v.Offered, v.OfferedAudio = v.Offered, cmp.Or(v.OfferedAudio, user.AudioConsent), nil, nil
	}
	profile, err := st.tx.Profile(user)
	if err != nil {
		return err
	}
	st.challengeDevice(uploads)
	login := st.withCircumstances(scored(v, uploads), report)
	if login.Doubts, err = st.doubtsAfterLock(); err != nil {
		return err
	}
	engines, err := st.running()
	if err != nil {
		return err
	}
	assessment := engines.Live.Assess(profile, login, policy.For(v.Message))
	// Without a profile, no model has anything to compare.
	if engines.Shadow != nil && assessment.Decision.Profile != fusion.None {
		st.noteShadow(assessment.Decision, engines.Shadow.Assess(profile, login, policy.For(v.Message)).Decision)
	}
	profile.Record(assessment, v.Learn)
	v.Decision, st.outcome, st.faults = &assessment.Decision, assessment.Decision.Outcome, assessment.Faults
	if v.Challenge.End(statusOf[v.Decision.Outcome]); policy.Observe {
		v.Challenge.End(otp.Approved)
	}
	st.countDecision()
	if why := st.caseFor(v); why != "" {
		if err := st.file(v, why); err != nil {
			return err
		}
	}
	if v.Decision.Outcome == fusion.Approve {
		adoptNumber(v)
		st.learnKey(uploads, profile)
		if err := st.resumeOnDevice(); err != nil {
			return err
		}
	}
	if err := st.tx.SaveProfile(user, profile); err != nil {
		return err
	}
	if login.Evidence != nil {
		if err := st.tx.SaveUploads(v, uploads, st.now.Add(st.settings.KeepEvidence)); err != nil {
			return err
		}
	}
	if v.Challenge.Status == otp.Approved {
		v.Assertion, err = st.signer.Sign(assertion.Approval{
			Tenant: st.tenant.Name, User: user.ID, Verification: v.ID,
			Purpose: v.Message.Purpose, Transaction: v.Message.Transaction, Enforced: !policy.Observe, At: st.now,
		})
	}
	return err
}

func scored(v *store.Verification, uploads *store.Uploads) scoring.Login {
	return scoring.Login{ID: v.ID, Time: v.Decided, Evidence: uploads.Consented(v)}
}

// withCircumstances adds what is known of the number, which counts with or without a profile.
func (st *step) withCircumstances(login scoring.Login, report *carrier.Report) scoring.Login {
	user := st.v.User
	if report != nil {
		finding, gates := carrier.Judge(*report, st.settings.RecentSwap, user.SIMConfirmed, st.now)
		login.Findings, login.Gates = []fusion.Finding{finding}, gates
	}
	if !user.Number.At.IsZero() && user.Number.E164 != st.v.Phone.E164 {
		login.Gates = append(login.Gates, fusion.Gate{
			Name: fusion.GateUnconfirmedNumber, Reason: "The code went to a number that the bank has not confirmed for this user.",
		})
	}
	return login
}
