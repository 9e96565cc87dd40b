// Package review reads what the console shows. It changes nothing: an analyst's
// actions go through package login, as the bank's do.
package review

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/registry"
	"github.com/tacit/tacit/internal/scoring"
	"github.com/tacit/tacit/internal/store"
)

// Service reads from snapshots, so it never holds up a login.
type Service struct {
	Store  *store.Store
	Config *config.Config
	Engine *scoring.Engine
	// Engines holds the tenants' own models.
	Engines *registry.Engines
	Now     func() time.Time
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

// Locked reports whether the case holds a session's lock.
func (r Row) Locked() bool { return slices.Contains(r.Reasons, fusion.GateSessionLocked) }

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
		if err == nil {
			q.Rows, err = rowsOf(tx, cases, q.Colleagues)
		}
		return err
	})
}

// Cases returns those of a tenant's cases that have the ids, without their assignees' names.
func (s *Service) Cases(ctx context.Context, tenant *store.Tenant, ids ...int64) (rows []Row, err error) {
	err = s.Store.Browse(ctx, func(tx *store.Tx) (err error) {
		var cases []*store.Case
		for _, id := range ids {
			if c, err := tx.Case(tenant, id); err == nil {
				cases = append(cases, c)
			} else if !errors.Is(err, store.ErrNotFound) {
				return err
			}
		}
		rows, err = rowsOf(tx, cases, nil)
		return err
	})
	return rows, err
}

func rowsOf(tx *store.Tx, cases []*store.Case, colleagues []store.Colleague) ([]Row, error) {
	rows := make([]Row, len(cases))
	for i, c := range cases {
		rows[i] = Row{Case: c, AssigneeName: NameOf(colleagues, c.Assignee)}
		if c.UserRef != nil {
			user, err := tx.User(c.Tenant, c.UserRef)
			if err != nil {
				return nil, err
			}
			rows[i].UserID = user.ID
		}
	}
	return rows, nil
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
