package login

import (
	"cmp"
	"context"

	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/refusal"
	"github.com/tacit/tacit/internal/store"
)

// What is recorded when the caller does not pass on the words that the customer saw.
const (
	bankWording     = "The bank stated that the customer has agreed to the collection of motion, surroundings and typing for fraud checks."
	customerWording = "The customer agreed on their device to the collection of motion, surroundings and typing for fraud checks."
)

// consented reports whether a verification accepts evidence.
func consented(v *store.Verification) bool {
	return !v.Withheld && (v.User.Consent != nil || offerStands(v))
}

// mayCollect refuses evidence that the customer has not agreed to.
func (st *step) mayCollect(recorded *evidence.Evidence) error {
	switch {
	case !consented(st.v):
		return refusal.New(refusal.NoConsent, "the customer has not agreed to evidence being collected")
	case recorded.Breath != nil:
		return refusal.New(refusal.NoConsent, "audio needs a consent of its own, which has not been given; leave out breath")
	}
	return nil
}

// offerStands reports whether the customer said yes on the device, and consent
// has not been withdrawn since.
func offerStands(v *store.Verification) bool {
	return v.Offered != nil && v.Offered.At.After(v.User.Withdrawn)
}

// noteBankConsent keeps the time of the first consent unless the wording is new.
// A refusal holds for this verification alone.
func (st *step) noteBankConsent(given *bool, wording string) {
	switch user := st.v.User; {
	case given == nil:
	case !*given:
		st.v.Withheld = true
	case user.Consent == nil, wording != "" && wording != user.Consent.Wording:
		user.Consent = &store.Consent{At: st.now, By: "bank", Wording: cmp.Or(wording, bankWording)}
	}
}

// Consent records the customer's answer on the device. Whoever holds the token
// has proved nothing yet, so a yes lasts beyond this verification only once the
// code is right, and a no drops this verification's evidence but never a profile.
func (s *Service) Consent(ctx context.Context, c Caller, id string, given bool, wording string) (*View, error) {
	return s.change(ctx, c, id, func(st *step) error {
		if err := st.v.Challenge.Open(st.now); err != nil {
			return err
		}
		if st.v.Withheld, st.v.Offered = !given, nil; !given {
			return st.tx.DropUploads(st.v)
		}
		st.v.Offered = &store.Consent{At: st.now, By: "customer", Wording: cmp.Or(wording, customerWording)}
		return nil
	})
}
