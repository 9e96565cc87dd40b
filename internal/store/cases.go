package store

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/tacit/tacit/fusion"
)

// Case is a user's logins that wait for an analyst. A user has one open case at most.
type Case struct {
	ID     int64
	Tenant *Tenant
	// UserRef is nil once the user is erased.
	UserRef Ref
	// Updated is the time of the latest login. Closed is zero while any login lacks a verdict.
	Opened, Updated, Closed time.Time
	// Outcome, Score and Amount are the gravest among the logins. Reasons are all of theirs.
	Outcome  fusion.Outcome
	Score    float64
	Amount   float64
	Currency string
	Reasons  []string
	// Latest is the id of the latest login.
	Latest           string
	Logins, Unjudged int
	// Verdict is the last that was given.
	Verdict Verdict
	// Assignee is an analyst's id, or 0.
	Assignee int64
	// Version changes with every save, so that nobody acts on a case that has changed under them.
	Version int64
}

type caseRow struct {
	Case
	reasons string
}

const selectCases = `SELECT id, user_ref, opened_at, updated_at, closed_at, outcome, score, amount, currency, reasons, latest,
	logins, unjudged, verdict, assignee, version FROM cases `

func (r *caseRow) columns() []any {
	return []any{
		&r.ID, &r.UserRef, &r.Opened, &r.Updated, &r.Closed, &r.Outcome,
		&r.Score, &r.Amount, &r.Currency, &r.reasons, &r.Latest, &r.Logins, &r.Unjudged, &r.Verdict, &r.Assignee, &r.Version,
	}
}

func (tx *Tx) cases(t *Tenant, rest string, args ...any) ([]*Case, error) {
	rows, err := list(tx, selectCases+rest, args, (*caseRow).columns)
	found := make([]*Case, len(rows))
	for i := range rows {
		found[i] = &rows[i].Case
		found[i].Tenant, found[i].Reasons = t, strings.Fields(rows[i].reasons)
	}
	return found, err
}

// Case returns one of a tenant's cases.
func (tx *Tx) Case(t *Tenant, id int64) (*Case, error) {
	return first(tx.cases(t, `WHERE id = ? AND tenant_id = ?`, id, t.ID))
}

// OpenCase returns a user's open case, or a new one that is not stored yet.
func (tx *Tx) OpenCase(u *User, now time.Time) (*Case, error) {
	c, err := first(tx.cases(u.Tenant, `WHERE user_ref = ? AND closed_at IS NULL`, []byte(u.Ref)))
	if errors.Is(err, ErrNotFound) {
		return &Case{Tenant: u.Tenant, UserRef: u.Ref, Opened: now}, nil
	}
	return c, err
}

// SaveCase stores a case, and gives a new one its id.
func (tx *Tx) SaveCase(c *Case) error {
	c.Version++
	slices.Sort(c.Reasons)
	c.Reasons = slices.Compact(c.Reasons)
	values := []any{
		millis(c.Updated), millis(c.Closed), string(c.Outcome), c.Score, c.Amount, c.Currency, " " + strings.Join(c.Reasons, " ") + " ",
		c.Latest, c.Logins, c.Unjudged, text(c.Verdict), c.Assignee, c.Version,
	}
	if c.ID != 0 {
		return tx.exec(`UPDATE cases SET updated_at = ?, closed_at = ?, outcome = ?, score = ?, amount = ?, currency = ?, reasons = ?,
			latest = ?, logins = ?, unjudged = ?, verdict = ?, assignee = ?, version = ? WHERE id = ?`, append(values, c.ID)...)
	}
	return tx.insert(&c.ID, `INSERT INTO cases (updated_at, closed_at, outcome, score, amount, currency, reasons,
		latest, logins, unjudged, verdict, assignee, version, tenant_id, user_ref, opened_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		append(values, c.Tenant.ID, []byte(c.UserRef), millis(c.Opened))...)
}

// CaseFilter picks some of a tenant's cases. A field that is zero picks all, but for Closed.
type CaseFilter struct {
	Closed  bool
	Outcome fusion.Outcome
	Reason  string
	// Locked picks the cases that hold a session's lock.
	Locked bool
	// OpenedFrom and OpenedBefore bound a case's age.
	OpenedFrom, OpenedBefore time.Time
	AmountFrom               float64
	// Assignee is an analyst's id, or 0 for nobody.
	Assignee *int64
	// Order is "oldest", "amount" or "score". Anything else puts the latest login first.
	Order string
}

func (f CaseFilter) conditions(t *Tenant) *conditions {
	c := &conditions{}
	c.add(true, `tenant_id = ?`, t.ID)
	c.add(f.Closed, `closed_at IS NOT NULL`)
	c.add(!f.Closed, `closed_at IS NULL`)
	c.add(f.Outcome != "", `outcome = ?`, string(f.Outcome))
	c.add(f.Reason != "", `reasons LIKE ?`, "% "+f.Reason+" %")
	c.add(f.Locked, `reasons LIKE ?`, "% "+fusion.GateSessionLocked+" %")
	c.add(!f.OpenedFrom.IsZero(), `opened_at >= ?`, millis(f.OpenedFrom))
	c.add(!f.OpenedBefore.IsZero(), `opened_at < ?`, millis(f.OpenedBefore))
	c.add(f.AmountFrom > 0, `amount >= ?`, f.AmountFrom)
	if f.Assignee != nil {
		c.add(true, `assignee = ?`, *f.Assignee)
	}
	return c
}

// Cases returns a page of the cases that a filter picks.
func (tx *Tx) Cases(t *Tenant, f CaseFilter, skip, most int) ([]*Case, error) {
	order, ok := map[string]string{"oldest": `opened_at`, "amount": `amount DESC`, "score": `score`}[f.Order]
	if !ok {
		order = `updated_at DESC`
	}
	c := f.conditions(t)
	// The inner query sorts ids alone, which the queue's indexes cover.
	order = ` ORDER BY ` + order + `, id DESC`
	return tx.cases(t, `WHERE id IN (SELECT id FROM cases `+c.where()+order+` LIMIT ? OFFSET ?)`+order, append(c.args, most, skip)...)
}

// CountCases counts the cases that a filter picks.
func (tx *Tx) CountCases(t *Tenant, f CaseFilter) (n int, err error) {
	c := f.conditions(t)
	err = tx.get(`SELECT COUNT(*) FROM cases `+c.where(), c.args, &n)
	return n, err
}

// Note is what was written with a verdict.
type Note struct {
	At           time.Time `cbor:"-"`
	Analyst      int64     `cbor:"-"`
	Verdict      Verdict
	Logins       []string
	Reason, Text string
}

// AddNote stores a note under the user's key.
func (tx *Tx) AddNote(u *User, caseID int64, n Note) error {
	return tx.exec(`INSERT INTO notes (case_id, written_at, analyst_id, sealed) VALUES (?, ?, ?, ?)`,
		caseID, millis(n.At), n.Analyst, u.key.Seal("note", encode(n)))
}

type noteRow struct {
	Note
	sealed []byte
}

// Notes returns a case's latest notes, newest first.
func (tx *Tx) Notes(u *User, c *Case, most int) ([]Note, error) {
	rows, err := list(tx, `SELECT written_at, analyst_id, sealed FROM notes WHERE case_id = ? ORDER BY id DESC LIMIT ?`, []any{c.ID, most},
		func(r *noteRow) []any { return []any{&r.At, &r.Analyst, &r.sealed} })
	notes := make([]Note, len(rows))
	for i := 0; i < len(rows) && err == nil; i++ {
		notes[i] = rows[i].Note
		err = unseal(u.key, "note", rows[i].sealed, &notes[i])
	}
	return notes, err
}
