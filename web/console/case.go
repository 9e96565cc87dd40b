package console

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"

	"github.com/go-chi/chi/v5"

	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/review"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/otp"
)

func (c *console) caseRoutes(r chi.Router) {
	r.Get("/", c.as(store.Viewer, func(v *visit) error { return v.showCase(http.StatusOK, casePage{}) }))
	r.Post("/reveal", c.as(store.Reviewer, func(v *visit) error { return v.showCase(http.StatusOK, casePage{Revealed: true}) }))
	r.Post("/verdict", c.as(store.Reviewer, onLogin("verdict", (*visit).giveVerdict)))
	r.Post("/assign", c.as(store.Reviewer, onLogin("assigned", (*visit).assign)))
	r.Post("/unlock", c.as(store.Reviewer, onLogin("unlocked", (*visit).unlock)))
	r.Post("/revoke", c.as(store.Reviewer, onLogin("revoked", (*visit).revoke)))
	r.Post("/reset", c.as(store.Admin, onLogin("reset", (*visit).reset)))
}

type casePage struct {
	*review.Dossier
	// Path is the page's address, under which its forms post.
	Path     string
	Status   otp.Status
	Revealed bool
	Blocked  bool
	// Failure says why an action was refused, and Draft is the verdict form as it was sent.
	Failure        string
	Draft          draft
	VerdictReasons []string
}

func (v *visit) showCase(status int, page casePage) (err error) {
	if page.Dossier, err = v.review.Dossier(v.r.Context(), v.session.Tenant, chi.URLParam(v.r, "id"), v.session.ID); err != nil {
		return err
	}
	action, id, now := "view login", page.Login.ID, v.login.Now()
	if page.Revealed {
		action = "reveal number"
	}
	if err := v.audit(action, id); err != nil {
		return err
	}
	page.Path, page.VerdictReasons = v.url("/logins/"+id), verdictReasons
	page.Status, page.Blocked = page.Login.Challenge.StatusAt(now), page.Guesses.Allow(now) != nil
	// A browser keeps titles in its history, so this one names nobody.
	title := capitalise(page.Noun())
	if page.Case != nil {
		title = fmt.Sprint("Case ", page.Case.ID)
	}
	return v.render(status, "case", title, &page)
}

// Noun is what the page is about.
func (p *casePage) Noun() string {
	if review.IsLock(p.Login) {
		return "lock"
	}
	return "login"
}

// Seen is the case as this page shows it, in the form that seenCase reads.
func (p *casePage) Seen() string {
	c := cmp.Or(p.Case, &store.Case{})
	return fmt.Sprint(c.ID, ".", c.Version)
}

// NameOf names an analyst, who may have left since.
func (p *casePage) NameOf(analyst int64) string {
	return cmp.Or(review.NameOf(p.Colleagues, analyst), "A former analyst")
}

// Covers reports whether a note was written about this login.
func (p *casePage) Covers(n store.Note) bool { return slices.Contains(n.Logins, p.Login.ID) }

const readmission = "To readmit it, have the customer log in from it again, and mark that new login as genuine."

// Caveats say how the login differs from one that was scored on evidence which is still here.
func (p *casePage) Caveats() (caveats []string) {
	v := p.Login
	say := func(applies bool, sentence string) {
		if applies {
			caveats = append(caveats, sentence)
		}
	}
	if review.IsLock(v) {
		say(v.User == nil, "This user was erased. Only the last window's scores remain, tied to nobody.")
		say(v.User != nil && len(p.Sessions) == 0, "The session is no longer kept, so there is no curve to draw.")
		say(v.User != nil && p.Observed, "In observe mode a lock is only recorded: the bank is told that the session is active.")
		say(p.Revoked && !p.Readmits, "This device is revoked, and no verdict here readmits it. If the session resumes, it will lock again. "+readmission)
		return caveats
	}
	say(v.User == nil, "This user was erased. Only the decision and the SMS timeline remain, tied to nobody.")
	say(p.Readmits, "This login's device is revoked. A verdict of Genuine here readmits it.")
	say(p.Revoked && !p.Readmits, "This login's device is revoked, and Genuine here does not readmit it. "+readmission)
	say(v.Service != "", "This is a code-only verification, made through the Twilio Verify dialect. It has a number but no user, and is never scored.")
	say(p.Status == otp.Pending, "This login is still pending. Nothing is scored until the right code is entered.")
	say(p.Status == otp.Expired, "The code expired before the right one was entered, so nothing was scored.")
	say(p.Status == otp.Failed, "The code was voided by wrong guesses or a changed payment, so nothing was scored.")
	say(p.Status == otp.Canceled, "This login was cancelled before the right code was entered, so nothing was scored.")
	if v.Decision == nil {
		return caveats
	}
	say(p.Status == otp.Approved && v.Decision.Outcome != fusion.Approve,
		"Observe mode let this login through. With the policy enforced, its outcome would have been: "+label(v.Decision.Outcome)+".")
	switch {
	case v.User == nil, p.Evidence != nil:
	case !v.HasEvidence && v.Withheld:
		say(true, "No evidence came with this login, because the bank or the customer said no to it.")
	case !v.HasEvidence:
		say(true, "No evidence came with this login, so there is nothing to draw.")
	case p.Judgeable:
		say(true, "This login's evidence is no longer kept, so there is nothing to draw. A reset of the profile deletes it.")
	default:
		say(true, "This login's evidence has expired, so there is nothing to draw. The scores and reasons are those of the decision.")
	}
	return caveats
}

// gravestGates orders the gates that say more about who logged in than the rest do.
var gravestGates = []string{
	fusion.GateUnknownDevice, fusion.GateWithheldSensor, fusion.GateUnconfirmedNumber, fusion.GateSIMSwap, fusion.GateRevokedDevice, fusion.GateReplay,
}

// Gates returns the decision's gates, worst first.
func (p *casePage) Gates() []fusion.Gate {
	return slices.SortedStableFunc(slices.Values(p.Login.Decision.Gates), func(a, b fusion.Gate) int {
		return cmp.Compare(slices.Index(gravestGates, b.Name), slices.Index(gravestGates, a.Name))
	})
}

// Summary says in a sentence what settled the outcome.
func (p *casePage) Summary() string {
	switch d := p.Login.Decision; {
	case review.IsLock(p.Login):
		return fmt.Sprintf("A locked session: its trust fell below %.2f after the login. These are its last window's scores.", fusion.SessionLock)
	case d.Outcome == fusion.Deny:
		return "Denied: the score is very low, and the behaviour itself is unlike the owner's."
	case len(d.Gates) > 0:
		return "A step-up: a gate applied, which rules out approval whatever the score."
	case d.Outcome == fusion.StepUp && !d.Deniable:
		return "A step-up: the score is too low to approve, but it takes an unlike pickup or walk to deny."
	case d.Outcome == fusion.StepUp:
		return "A step-up: the score is too low to approve, and behaviour is unlike the owner's."
	case d.Profile == fusion.None:
		return "Approved on the code alone: nothing had been learnt about this user."
	default:
		return "Approved: no gate applied, and the score was high enough."
	}
}
