package console

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"github.com/tacit/tacit/internal/input"
	"github.com/tacit/tacit/internal/login"
	"github.com/tacit/tacit/internal/review"
	"github.com/tacit/tacit/internal/store"
)

// selection is the cases that were ticked, and the queue's filters to come back to.
type selection struct {
	cases []login.Seen
	query url.Values
}

func (v *visit) selection() (s selection, err error) {
	s.query, _ = url.ParseQuery(v.r.PostFormValue("query"))
	ticked := v.r.PostForm["case"]
	if len(ticked) == 0 || len(ticked) > casesPerPage {
		return s, input.Invalid("the selection", "must hold from 1 to %d cases", casesPerPage)
	}
	s.cases = make([]login.Seen, len(ticked))
	for i := 0; i < len(ticked) && err == nil; i++ {
		s.cases[i], err = seenCase(ticked[i])
	}
	return s, err
}

// actOnCases assigns the ticked cases, or gives them a verdict once that is confirmed.
func (v *visit) actOnCases() error {
	s, err := v.selection()
	switch {
	case err != nil:
		return v.refuseSelection(s, err)
	case v.r.PostFormValue("action") == "assign":
		return v.assignCases(s)
	case !slices.Contains(verdicts, store.Verdict(v.r.PostFormValue("verdict"))):
		return v.refuseSelection(s, errNoVerdict)
	case v.confirmed() != nil:
		return v.askToConfirm(http.StatusOK, s, "")
	}
	return v.ruleOnCases(s)
}

func (v *visit) refuseSelection(s selection, err error) error {
	status, sentence := v.explain(err)
	return v.showQueue(status, s.query, []string{sentence})
}

func (v *visit) assignCases(s selection) error {
	analyst, err := v.assignee(v.r.PostFormValue("assignee"))
	if err != nil {
		return v.refuseSelection(s, err)
	}
	s.query.Set("done", "assigned")
	return v.actOnEach(s, func(seen login.Seen) error {
		return v.login.Assign(v.r.Context(), v.caller(fmt.Sprint(assignAction, analyst), caseSubject(seen.ID)), seen, analyst)
	})
}

func (v *visit) ruleOnCases(s selection) error {
	ruling, err := v.ruling()
	if err != nil {
		status, sentence := v.explain(err)
		return v.askToConfirm(status, s, sentence)
	}
	saved := 0
	return v.actOnEach(s, func(seen login.Seen) error {
		ruling.Case = seen
		err := v.login.Rule(v.r.Context(), v.caller("verdict "+string(ruling.Verdict), caseSubject(seen.ID)), ruling)
		if err == nil {
			saved++
			s.query.Set("saved", strconv.Itoa(saved))
		}
		return err
	})
}

// actOnEach goes back to the queue afterwards. A case that is refused is left alone, and named.
func (v *visit) actOnEach(s selection, act func(login.Seen) error) error {
	var failures []string
	status := http.StatusOK
	for _, seen := range s.cases {
		if err := act(seen); err != nil {
			var sentence string
			status, sentence = v.explain(err)
			failures = append(failures, fmt.Sprintf("Case %d was left alone. %s", seen.ID, sentence))
		}
	}
	if failures != nil {
		return v.showQueue(status, s.query, failures)
	}
	return v.redirect("?" + s.query.Encode())
}

type confirmPage struct {
	Rows []review.Row
	// Waiting counts the logins that the verdict would cover.
	Waiting int
	// LeftOut holds the ids of ticked cases that are closed, or are no longer as they were seen.
	LeftOut        []int64
	Query, Failure string
	Draft          draft
	VerdictReasons []string
}

// askToConfirm lists what a verdict would cover, and asks for its reason.
func (v *visit) askToConfirm(status int, s selection, failure string) error {
	page := confirmPage{Query: s.query.Encode(), Failure: failure, Draft: v.draft(), VerdictReasons: verdictReasons}
	ids := make([]int64, len(s.cases))
	for i, seen := range s.cases {
		ids[i] = seen.ID
	}
	rows, err := v.review.Cases(v.r.Context(), v.session.Tenant, ids...)
	if err != nil {
		return err
	}
	for _, seen := range s.cases {
		if i := slices.IndexFunc(rows, func(r review.Row) bool { return r.ID == seen.ID && r.Version == seen.Version && r.Unjudged > 0 }); i >= 0 {
			page.Rows, page.Waiting = append(page.Rows, rows[i]), page.Waiting+rows[i].Unjudged
		} else {
			page.LeftOut = append(page.LeftOut, seen.ID)
		}
	}
	if err := v.audit("view queue", ""); err != nil {
		return err
	}
	return v.render(status, "confirm", "Confirm the verdict", page)
}
