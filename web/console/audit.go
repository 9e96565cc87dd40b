package console

import (
	"cmp"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/tacit/tacit/internal/input"
	"github.com/tacit/tacit/internal/store"
)

const auditPageSize = 100

type auditPage struct {
	Query      url.Values
	Filter     store.AuditFilter
	Colleagues []store.Colleague
	Rows       []auditRow
	// Problem says why the filter was refused.
	Problem string
	// Older is the address of the next page, if there is one.
	Older string
}

type auditRow struct {
	store.AuditEntry
	// Who is "" for the operator.
	Who string
	// The subject is Subject, then the login or case that it names, if any, then Rest. Path leads to what is Named.
	Named, Path, Rest string
}

var verificationID = regexp.MustCompile(`\b` + store.VerificationIDPattern + `\b`)

func newAuditRow(e store.AuditEntry, names map[string]string) auditRow {
	row := auditRow{AuditEntry: e, Who: names[strconv.FormatInt(e.Analyst, 10)]}
	if id := verificationID.FindString(e.Subject); id != "" {
		row.Named, row.Path = id, "/logins/"+id
		row.Subject, row.Rest, _ = strings.Cut(e.Subject, id)
	} else if id, ok := strings.CutPrefix(e.Subject, casePrefix); ok {
		row.Subject, row.Named, row.Path = "", e.Subject, "/cases/"+id
	}
	if id, ok := strings.CutPrefix(e.Action, assignAction); ok {
		row.Action = assignAction + cmp.Or(names[id], "nobody")
	}
	return row
}

// assignAction is followed in the log by an analyst's id.
const assignAction = "assign to "

func readAuditFilter(query url.Values) (f store.AuditFilter, err error) {
	f.Text = strings.TrimSpace(query.Get("text"))
	for name, into := range map[string]*int64{"analyst": &f.Analyst, "before": &f.Before} {
		if *into, err = strconv.ParseInt(cmp.Or(query.Get(name), "0"), 10, 64); err != nil {
			return f, input.Invalid(name, "must be a whole number")
		}
	}
	for name, into := range map[string]*time.Time{"from": &f.Since, "to": &f.Until} {
		if text := query.Get(name); text != "" {
			if *into, err = time.Parse(time.DateOnly, text); err != nil {
				return f, input.Invalid(name, "must be a date such as 2027-01-31")
			}
		}
	}
	if !f.Until.IsZero() {
		if f.Since.After(f.Until) {
			return f, input.Invalid("the From date", "must not be later than the To date")
		}
		f.Until = f.Until.AddDate(0, 0, 1) // the last day counts
	}
	return f, nil
}

func (v *visit) auditLog() (err error) {
	page, status := auditPage{Query: v.r.Form}, http.StatusOK
	if page.Filter, err = readAuditFilter(page.Query); err != nil {
		status, page.Problem = v.explain(err)
	}
	var entries []store.AuditEntry
	if err := v.store.Browse(v.r.Context(), func(tx *store.Tx) (err error) {
		if page.Colleagues, err = tx.Colleagues(v.session.Tenant); err == nil && page.Problem == "" {
			entries, err = tx.AuditEntries(v.session.Tenant, page.Filter, auditPageSize+1)
		}
		return err
	}); err != nil {
		return err
	}
	if err := v.audit("view audit log", ""); err != nil {
		return err
	}
	if len(entries) > auditPageSize {
		entries = entries[:auditPageSize]
		older := v.r.URL.Query()
		older.Set("before", strconv.FormatInt(entries[auditPageSize-1].Seq, 10))
		page.Older = v.url("/audit?" + older.Encode())
	}
	names := map[string]string{}
	for _, colleague := range page.Colleagues {
		names[strconv.FormatInt(colleague.ID, 10)] = colleague.Name
	}
	for _, entry := range entries {
		page.Rows = append(page.Rows, newAuditRow(entry, names))
	}
	return v.render(status, "audit", "Audit log", page)
}
