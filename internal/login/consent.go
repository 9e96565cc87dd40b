package login

import (
	"cmp"
	"context"
	"time"

	"github.com/tacit/tacit/behavior/wearable"
	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/input"
	"github.com/tacit/tacit/internal/refusal"
	"github.com/tacit/tacit/internal/store"
)

// What is recorded when the caller does not pass on the words that the customer saw.
const (
	bankWording     = "The bank stated that the customer has agreed to the collection of motion, surroundings, typing, swipes and any heart rate for fraud checks."
	customerWording = "The customer agreed on their device to the collection of motion, surroundings, typing, swipes and any heart rate for fraud checks."
	audioWording    = "The customer has agreed to recordings of their breathing being analysed for fraud checks. The audio is not kept."
)

// Answer is what a bank or a customer said about one kind of consent.
type Answer struct {
	// Given is nil if nothing was said.
	Given   *bool
	Wording string
}

func (a Answer) yes() bool { return a.Given != nil && *a.Given }
func (a Answer) no() bool  { return a.Given != nil && !*a.Given }

// record returns the consent that stands after the answer. It keeps the time of
// the first consent unless the wording is new.
func (a Answer) record(standing *store.Consent, at time.Time, by, usualWording string) *store.Consent {
	if a.yes() && (standing == nil || a.Wording != "" && a.Wording != standing.Wording) {
		return &store.Consent{At: at, By: by, Wording: cmp.Or(a.Wording, usualWording)}
	}
	return standing
}

// consented reports whether a verification accepts evidence.
func consented(v *store.Verification) bool {
	return !v.Withheld && (v.User.Consent != nil || offerStands(v))
}

// mayCollect refuses evidence that the customer has not agreed to.
func (st *step) mayCollect(recorded *evidence.Evidence) error {
	switch {
	case !consented(st.v):
		return refusal.New(refusal.NoConsent, "the customer has not agreed to evidence being collected")
	case recorded.Breath == nil:
	case !st.settings.Breath:
		return refusal.New(refusal.NoConsent, "breath is off for this tenant; leave it out, or set breath: true in the configuration file")
	case st.v.AudioWithheld, st.v.User.AudioConsent == nil && (st.v.OfferedAudio == nil || !offerStands(st.v)):
		return refusal.New(refusal.NoConsent, "audio needs a consent of its own; leave out breath, or give audio_consent")
	}
	return nil
}

// offerStands reports whether the customer said yes on the device, and consent
// has not been withdrawn since.
func offerStands(v *store.Verification) bool {
	return v.Offered != nil && v.Offered.At.After(v.User.Withdrawn)
}

// mayAskForAudio refuses consent to something that the tenant does not collect.
func (st *step) mayAskForAudio(audio Answer) error {
	if audio.yes() && !st.settings.Breath {
		return input.Invalid("audio_consent", "needs breath: true for this tenant in the configuration file")
	}
	return nil
}

// noteBankConsent records the bank's word. A refusal of evidence holds for this
// verification alone. One of audio withdraws that consent, and what was learnt under it.
func (st *step) noteBankConsent(general, audio Answer) error {
	user := st.v.User
	st.v.Withheld = general.no()
	user.Consent = general.record(user.Consent, st.now, "bank", bankWording)
	if user.AudioConsent = audio.record(user.AudioConsent, st.now, "bank", audioWording); !audio.no() || user.AudioConsent == nil {
		return st.mayAskForAudio(audio)
	}
	profile, err := st.tx.Profile(user)
	if err != nil {
		return err
	}
	user.AudioConsent = nil
	breath := wearable.Breath{}.Traits().Name
	profile.Unlearn(breath)
	return cmp.Or(st.tx.SaveProfile(user, profile), st.tx.LeaveCohorts(user, breath))
}

// Consent records the customer's answers on the device. Whoever holds the token
// has proved nothing yet, so a yes lasts beyond this verification only once the
// code is right, and a no drops this verification's evidence but never a profile.
func (s *Service) Consent(ctx context.Context, c Caller, id string, general, audio Answer) (*View, error) {
	return s.change(ctx, c, id, func(st *step) error {
		if err := cmp.Or(st.v.Challenge.Open(st.now), st.mayAskForAudio(audio)); err != nil {
			return err
		}
		st.v.Offered, st.v.OfferedAudio = general.record(nil, st.now, "customer", customerWording), audio.record(nil, st.now, "customer", audioWording)
		if st.v.Withheld, st.v.AudioWithheld = general.no(), audio.no(); st.v.Withheld {
			return st.tx.DropUploads(st.v)
		}
		return nil
	})
}
