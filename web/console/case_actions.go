package console

import (
	"fmt"
	"net/http"
	"slices"

	"github.com/go-chi/chi/v5"

	"github.com/tacit/tacit/internal/input"
	"github.com/tacit/tacit/internal/login"
	"github.com/tacit/tacit/internal/refusal"
	"github.com/tacit/tacit/internal/store"
)

// draft is what was typed into the verdict form.
type draft struct {
	Verdict, Reason, Note, Covers string
	Logins                        []string
}

// Ticked reports whether a login was picked.
func (d draft) Ticked(id string) bool { return slices.Contains(d.Logins, id) }

func (v *visit) draft() draft {
	form := v.r.PostForm
	return draft{form.Get("verdict"), form.Get("reason"), form.Get("note"), form.Get("covers"), form["login"]}
}

// onLogin serves an action on the page's login. If it is refused, the page comes
// back as things stand now, with the reason and with what was typed.
func onLogin(done string, act func(*visit, *store.Verification) error) func(*visit) error {
	return func(v *visit) error {
		shown, err := v.review.Login(v.r.Context(), v.session.Tenant, chi.URLParam(v.r, "id"))
		if err != nil {
			return err
		}
		if shown.User == nil {
			err = refusal.New(refusal.CaseChanged, "the user has been erased")
		} else if err = act(v, shown); err == nil {
			return v.redirect("/logins/" + shown.ID + "?done=" + done)
		}
		status, sentence := v.explain(err)
		if status == http.StatusNotFound { // the login is there, so something on the page is stale
			status = http.StatusConflict
		}
		return v.showCase(status, casePage{Failure: sentence, Draft: v.draft()})
	}
}

// caseOf reads the form's case, which must be the login's own, or none as yet.
func (v *visit) caseOf(shown *store.Verification) (login.Seen, error) {
	seen, err := seenCase(v.r.PostFormValue("case"))
	if err == nil && seen.ID != 0 && seen.ID != shown.CaseID {
		err = input.Invalid("case", "is not the one that this login is in")
	}
	return seen, err
}

func (v *visit) giveVerdict(shown *store.Verification) error {
	ruling, err := v.ruling()
	if err != nil {
		return err
	}
	if ruling.Case, err = v.caseOf(shown); err != nil {
		return err
	}
	switch form := v.draft(); {
	case ruling.Case.ID == 0, form.Covers == "", form.Covers == "this":
		ruling.Logins = []string{shown.ID}
	case form.Covers == "unjudged": // which a ruling with no logins stands for
	case form.Covers == "ticked" && len(form.Logins) > 0:
		ruling.Logins = form.Logins
	default:
		return input.Invalid("a verdict", "must cover at least one login")
	}
	return v.login.Rule(v.r.Context(), v.caller("verdict "+string(ruling.Verdict), shown.ID), ruling)
}

func (v *visit) assign(shown *store.Verification) error {
	seen, err := v.caseOf(shown)
	if err != nil {
		return err
	}
	analyst, err := v.assignee(v.r.PostFormValue("assignee"))
	if err != nil {
		return err
	}
	return v.login.Assign(v.r.Context(), v.caller(fmt.Sprint(assignAction, analyst), shown.ID), seen, analyst)
}

func (v *visit) unlock(shown *store.Verification) error {
	caller := v.caller("unlock", shown.ID)
	if shown.Service != "" {
		return v.login.UnlockNumber(v.r.Context(), caller, shown.Phone.E164)
	}
	return v.login.Unlock(v.r.Context(), caller, shown.User.ID)
}

// confirmed refuses a destructive action unless it came by the button under its warning.
func (v *visit) confirmed() error {
	if v.r.PostFormValue("confirm") != "yes" {
		return input.Invalid("this action", "must be confirmed first")
	}
	return nil
}

func (v *visit) revoke(shown *store.Verification) error {
	if err := v.confirmed(); err != nil {
		return err
	}
	return v.login.RevokeDevice(v.r.Context(), v.caller("revoke device", shown.ID), shown.User.ID, v.r.PostFormValue("device"))
}

func (v *visit) reset(shown *store.Verification) error {
	if err := v.confirmed(); err != nil {
		return err
	}
	return v.login.Forget(v.r.Context(), v.caller("reset profile", shown.ID), shown.User.ID)
}
