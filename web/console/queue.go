package console

import (
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/tacit/tacit/environment/carrier"
	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/input"
	"github.com/tacit/tacit/internal/login"
	"github.com/tacit/tacit/internal/refusal"
	"github.com/tacit/tacit/internal/review"
	"github.com/tacit/tacit/internal/store"
)

const casesPerPage = 50

// locked stands among the outcomes for a case that holds a session's lock.
const locked = "locked"

// choice is one of the queue's drop-down filters.
type choice struct {
	Name, Label, Chosen string
	Options             []option
}

type option struct{ Value, Label string }

func labelled(words ...string) (options []option) {
	for _, word := range words {
		options = append(options, option{word, label(word)})
	}
	return options
}

var ages = map[string]func(f *store.CaseFilter, now time.Time){
	"hour":       func(f *store.CaseFilter, now time.Time) { f.OpenedFrom = now.Add(-time.Hour) },
	"day":        func(f *store.CaseFilter, now time.Time) { f.OpenedFrom = now.AddDate(0, 0, -1) },
	"week":       func(f *store.CaseFilter, now time.Time) { f.OpenedFrom = now.AddDate(0, 0, -7) },
	"over-a-day": func(f *store.CaseFilter, now time.Time) { f.OpenedBefore = now.AddDate(0, 0, -1) },
	"over-week":  func(f *store.CaseFilter, now time.Time) { f.OpenedBefore = now.AddDate(0, 0, -7) },
}

func (v *visit) reasons() []string {
	return slices.Concat(fusion.Gates, v.review.Engine.Names(), []string{carrier.Name, login.CaseSample})
}

func (v *visit) choices(query url.Values, colleagues []store.Colleague) []choice {
	all, assignees := []option{{"", "Any"}}, []option{{"", "Anyone"}, {"me", "Me"}, {"0", "Nobody"}}
	for _, c := range colleagues {
		assignees = append(assignees, option{strconv.FormatInt(c.ID, 10), c.Name})
	}
	choices := []choice{
		{Name: "state", Label: "State", Options: []option{{"", "Open"}, {"closed", "Closed"}}},
		{Name: "outcome", Label: "Outcome", Options: slices.Concat(all, labelled("deny", locked, "step_up", "approve"))},
		{Name: "reason", Label: "Reason", Options: slices.Concat(all, labelled(v.reasons()...))},
		{Name: "age", Label: "Age", Options: append(all, option{"hour", "Under an hour"}, option{"day", "Under a day"},
			option{"week", "Under a week"}, option{"over-a-day", "Over a day"}, option{"over-week", "Over a week"})},
		{Name: "assignee", Label: "Assignee", Options: assignees},
		{Name: "order", Label: "Order", Options: []option{{"", "Latest first"}, {"oldest", "Oldest first"}, {"amount", "Largest amount"}, {"score", "Lowest score"}}},
	}
	for i := range choices {
		choices[i].Chosen = query.Get(choices[i].Name)
	}
	return choices
}

// filter reads the queue's query, and refuses what its own form could not have sent.
func (v *visit) filter(query url.Values) (f store.CaseFilter, err error) {
	for _, c := range v.choices(query, nil) {
		if c.Name != "assignee" && !slices.ContainsFunc(c.Options, func(o option) bool { return o.Value == c.Chosen }) {
			return f, input.Invalid(c.Name, "is not one of the filter's choices")
		}
	}
	f = store.CaseFilter{Closed: query.Get("state") != "", Outcome: fusion.Outcome(query.Get("outcome")), Reason: query.Get("reason"), Order: query.Get("order")}
	if f.Outcome == locked {
		f.Outcome, f.Locked = "", true
	}
	if bound, ok := ages[query.Get("age")]; ok {
		bound(&f, v.login.Now())
	}
	if text := query.Get("amount"); text != "" {
		if f.AmountFrom, err = strconv.ParseFloat(text, 64); err != nil || !(f.AmountFrom >= 0) {
			return f, input.Invalid("amount", "must be a number in digits, such as 1000")
		}
	}
	if text := query.Get("assignee"); text != "" {
		id, err := v.assignee(text)
		f.Assignee = &id
		return f, err
	}
	return f, nil
}

// assignee reads an analyst's id, "0" for nobody, or "me".
func (v *visit) assignee(text string) (int64, error) {
	if text == "me" {
		return v.session.ID, nil
	}
	id, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return 0, input.Invalid("assignee", "must be one of the analysts listed")
	}
	return id, nil
}

type queuePage struct {
	*review.Queue
	Choices  []choice
	Amount   string
	Filtered bool
	// Query is the filters, for forms that come back to them. Previous and Next are links, or "".
	Query, Previous, Next string
	First, Last           int
	// Saved counts the cases that a bulk verdict has just covered.
	Saved int
	// Failures say which cases a bulk action left alone.
	Failures []string
}

func (v *visit) queue() error { return v.showQueue(http.StatusOK, v.r.URL.Query(), nil) }

func (v *visit) showQueue(status int, query url.Values, failures []string) error {
	filter, err := v.filter(query)
	if err != nil {
		return err
	}
	number, _ := strconv.Atoi(query.Get("page"))
	number = max(1, min(number, 1_000_000))
	skip := (number - 1) * casesPerPage
	queue, err := v.review.Queue(v.r.Context(), v.session.Tenant, filter, skip, casesPerPage)
	if err != nil {
		return err
	}
	saved, _ := strconv.Atoi(query.Get("saved"))
	maps.DeleteFunc(query, func(name string, values []string) bool {
		return name == "page" || name == "done" || name == "saved" || values[0] == ""
	})
	page := queuePage{
		Queue: queue, Choices: v.choices(query, queue.Colleagues), Amount: query.Get("amount"), Filtered: len(query) > 0,
		Saved: saved, Query: query.Encode(), First: skip + 1, Last: skip + len(queue.Rows), Failures: failures,
	}
	if number > 1 {
		page.Previous = v.url(fmt.Sprintf("?page=%d&%s", number-1, page.Query))
	}
	if page.Last < queue.Total && len(queue.Rows) > 0 {
		page.Next = v.url(fmt.Sprintf("?page=%d&%s", number+1, page.Query))
	}
	if err := v.audit("view queue", ""); err != nil {
		return err
	}
	return v.render(status, "queue", "Queue", page)
}

// seenCase reads a case's id and version, as a form carries them: "12.3".
func seenCase(text string) (seen login.Seen, err error) {
	id, version, _ := strings.Cut(text, ".")
	if seen.ID, err = strconv.ParseInt(id, 10, 64); err == nil {
		seen.Version, err = strconv.ParseInt(version, 10, 64)
	}
	if err != nil {
		return seen, input.Invalid("case", "is not a case's id and version")
	}
	return seen, nil
}

const casePrefix = "case "

func caseSubject(id int64) string { return fmt.Sprint(casePrefix, id) }

// openCase leads to a case's latest login.
func (v *visit) openCase() error {
	id, _ := strconv.ParseInt(chi.URLParam(v.r, "id"), 10, 64) // 0 is no case's id
	found, err := v.review.Cases(v.r.Context(), v.session.Tenant, id)
	if err != nil {
		return err
	}
	if len(found) == 0 {
		return refusal.New(refusal.NotFound, "there is no such case")
	}
	return v.redirect("/logins/" + found[0].Latest)
}
