package login

import (
	"cmp"
	"context"
	"time"

	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/refusal"
	"github.com/tacit/tacit/internal/store"
)

// caseRevokedDevice is the reason for a case on a login from a revoked device.
const caseRevokedDevice = "revoked_device"

// Feedback records who really made a login whose code was right, and changes the
// profile to match. A later verdict corrects an earlier one. The login's own
// status never changes.
func (s *Service) Feedback(ctx context.Context, c Caller, id string, verdict store.Verdict) (*View, error) {
	return s.change(ctx, c, id, func(st *step) error {
		v := st.v
		switch {
		case v.Decision == nil:
			return refusal.New(refusal.NoFeedback, "feedback needs a login whose code was right, and this one is %s", v.Challenge.StatusAt(st.now))
		case !st.now.Before(v.Decided.Add(st.settings.KeepEvidence)):
			return refusal.New(refusal.NoFeedback, "the login's evidence is no longer kept")
		case v.Verdict == verdict:
			return nil
		}
		if err := st.judge(verdict); err != nil {
			return err
		}
		return st.announce(eventVerdict, eventData{Verdict: verdict})
	})
}

func (st *step) judge(verdict store.Verdict) error {
	v := st.v
	uploads, err := st.tx.Uploads(v)
	if err != nil {
		return err
	}
	profile, err := st.tx.Profile(v.User)
	if err != nil {
		return err
	}
	wasRevoked := profile.Revoked(v.Device)
	if v.Verdict = verdict; verdict == store.Genuine {
		st.opt.Engine.Confirm(profile, scored(v, uploads), *v.Decision, v.Learn)
		adoptNumber(v)
		st.learnKey(uploads, profile)
		if v.Decision.Gated(fusion.GateSIMSwap) && v.Decided.After(v.User.SIMConfirmed) {
			v.User.SIMConfirmed = v.Decided
		}
	} else {
		st.opt.Engine.Disown(profile, scored(v, uploads))
		disownNumber(v)
		disownKey(v)
	}
	switch revoked := profile.Revoked(v.Device); {
	case revoked && !wasRevoked:
		err = st.tx.MoveCases(v, "", caseRevokedDevice)
	case wasRevoked && !revoked:
		err = st.tx.MoveCases(v, caseRevokedDevice, "")
	}
	if err != nil {
		return err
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
