package login

import (
	"cmp"
	"context"
	"time"

	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/refusal"
	"github.com/tacit/tacit/internal/store"
)

// Feedback records who really made a login whose code was right, and changes the
// profile to match. A later verdict corrects an earlier one. The login's own
// status never changes.
func (s *Service) Feedback(ctx context.Context, c Caller, id string, verdict store.Verdict) (*View, error) {
	return s.change(ctx, c, id, func(st *step) error { return st.feedback(verdict) })
}

// feedback lets an analyst be unsure at any time, so that a stale case can be closed.
func (st *step) feedback(verdict store.Verdict) error {
	v, earlier := st.v, st.v.Verdict
	neutral := verdict == store.Unsure && earlier == ""
	switch {
	case v.Decision == nil:
		return refusal.New(refusal.NoFeedback, "feedback needs a login whose code was right, and this one is %s", v.Challenge.StatusAt(st.now))
	case !neutral && !st.now.Before(v.Decided.Add(st.settings.KeepEvidence)):
		return refusal.New(refusal.NoFeedback, "the login's evidence is no longer kept")
	case earlier == verdict:
		return nil
	}
	st.countLogin(-1)
	v.Verdict = verdict
	st.countLogin(1)
	if err := st.noteVerdict(earlier == ""); err != nil {
		return err
	}
	if !neutral {
		if err := st.judge(); err != nil {
			return err
		}
	}
	return st.announce(eventVerdict, eventData{Verdict: verdict})
}

// judge changes the profile to match the verification's verdict.
func (st *step) judge() error {
	engines, err := st.running()
	if err != nil {
		return err
	}
	v, engine := st.v, engines.Live
	uploads, err := st.tx.Uploads(v)
	if err != nil {
		return err
	}
	profile, err := st.tx.Profile(v.User)
	if err != nil {
		return err
	}
	login, wasRevoked := scored(v, uploads), profile.Revoked(v.Device)
	switch v.Verdict {
	case store.Genuine:
		engine.Confirm(profile, login, *v.Decision, v.Learn)
		if v.Decision.Gated(fusion.GateSIMSwap) && v.Decided.After(v.User.SIMConfirmed) {
			v.User.SIMConfirmed = v.Decided
		}
	case store.Fraud:
		engine.Disown(profile, login)
	case store.Unsure:
		engine.Reopen(profile, login, *v.Decision, v.Learn)
	}
	if err := st.judgeSessions(); err != nil {
		return err
	}
	switch {
	case v.LockOf != "": // no code went to any number
	case v.Verdict == store.Genuine, v.Verdict == store.Unsure && v.Decision.Outcome == fusion.Approve:
		adoptNumber(v)
		st.learnKey(uploads, profile)
	default:
		disownNumber(v)
		disownKey(v)
	}
	if profile.Revoked(v.Device) && !wasRevoked {
		if err := cmp.Or(st.fileLaterLogins(), st.tx.EndSessionsOn(v.User, v.Device)); err != nil {
			return err
		}
	}
	return st.tx.SaveProfile(v.User, profile)
}

// adoptNumber makes an approved or confirmed login's number the user's, unless
// the user has had another confirmed since.
func adoptNumber(v *store.Verification) {
	if user := v.User; user.Number.E164 != v.Phone.E164 && !v.Decided.Before(user.Number.At) {
		user.FormerNumber, user.Number = user.Number, store.ConfirmedNumber{E164: v.Phone.E164, At: v.Decided, Verification: v.ID}
	}
}

// disownNumber takes back what a fraudulent login had confirmed about the number.
func disownNumber(v *store.Verification) {
	user := v.User
	if user.Number.Verification == v.ID {
		user.Number, user.FormerNumber = cmp.Or(user.FormerNumber, store.ConfirmedNumber{At: v.Decided}), store.ConfirmedNumber{}
	}
	if user.SIMConfirmed.Equal(v.Decided) {
		user.SIMConfirmed = time.Time{}
	}
}
