// Package review reads what the console shows. It changes nothing: an analyst's
// actions go through package login, as the bank's do.
package review

import (
	"context"
	"time"

	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/scoring"
	"github.com/tacit/tacit/internal/store"
)

// Service reads from snapshots, so it never holds up a login.
type Service struct {
	Store  *store.Store
	Config *config.Config
	Engine *scoring.Engine
	Now    func() time.Time
}

// Queue is one page of cases.
type Queue struct {
	Rows []Row
	// Total is how many cases the filter picks.
	Total      int
	Colleagues []store.Colleague
}

// Row is a case with the names that go with it.
type Row struct {
	*store.Case
	// UserID is "" once the user is erased, and AssigneeName if there is none.
	UserID, AssigneeName string
}

// Queue returns a page of a tenant's cases.
func (s *Service) Queue(ctx context.Context, tenant *store.Tenant, filter store.CaseFilter, skip, most int) (*Queue, error) {
	q := &Queue{}
	return q, s.Store.Browse(ctx, func(tx *store.Tx) (err error) {
		if q.Colleagues, err = tx.Colleagues(tenant); err != nil {
			return err
		}
		if q.Total, err = tx.CountCases(tenant, filter); err != nil {
			return err
		}
		cases, err := tx.Cases(tenant, filter, skip, most)
		for _, c := range cases {
			row := Row{Case: c, AssigneeName: NameOf(q.Colleagues, c.Assignee)}
			if c.UserRef != nil {
				user, err := tx.User(tenant, c.UserRef)
				if err != nil {
					return err
				}
				row.UserID = user.ID
			}
			q.Rows = append(q.Rows, row)
		}
		return err
	})
}

// NameOf returns the name of the analyst with an id, or "".
func NameOf(colleagues []store.Colleague, id int64) string {
	for _, c := range colleagues {
		if c.ID == id {
			return c.Name
		}
	}
	return ""
}
