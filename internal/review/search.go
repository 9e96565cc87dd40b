package review

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/otp/phone"
)

// MostFound is how many logins a search returns.
const MostFound = 50

// Search returns the latest logins with a text as their id, their user's id or
// their number. Each must match whole, since only hashes are indexed. A case's
// number, as "Case 5" or "5", finds its latest login, which then comes first.
func (s *Service) Search(ctx context.Context, tenant *store.Tenant, text string) (found []*store.Verification, err error) {
	trimmed := strings.TrimSpace(text)
	filters := []store.Filter{{User: tenant.UserRef(trimmed)}}
	if trimmed != text {
		filters = append(filters, store.Filter{User: tenant.UserRef(text)})
	}
	if number, err := phone.Parse(text); err == nil {
		filters = append(filters, store.Filter{Number: tenant.NumberRef(number.E164)})
	}
	named := trimmed
	err = s.Store.Browse(ctx, func(tx *store.Tx) error {
		switch c, err := tx.Case(tenant, caseNumber(trimmed)); {
		case err == nil:
			named = c.Latest
		case !errors.Is(err, store.ErrNotFound):
			return err
		}
		switch v, err := tx.Verification(named); {
		case err == nil && v.Tenant.ID == tenant.ID:
			found = append(found, v)
		case err != nil && !errors.Is(err, store.ErrNotFound):
			return err
		}
		for _, filter := range filters {
			some, err := tx.Verifications(tenant, filter, s.Now(), MostFound)
			if err != nil {
				return err
			}
			found = append(found, some...)
		}
		return nil
	})
	slices.SortFunc(found, func(a, b *store.Verification) int { return strings.Compare(b.ID, a.ID) })
	found = slices.CompactFunc(found, func(a, b *store.Verification) bool { return a.ID == b.ID })
	if i := slices.IndexFunc(found, func(v *store.Verification) bool { return v.ID == named }); i > 0 {
		found = slices.Concat(found[i:i+1], found[:i], found[i+1:])
	}
	return found[:min(len(found), MostFound)], err
}

// caseNumber returns 0, which no case has, if the text is not a case's number.
func caseNumber(text string) int64 {
	number, err := strconv.ParseUint(strings.TrimLeft(strings.TrimPrefix(strings.ToLower(text), "case"), " #"), 10, 63)
	if err != nil {
		return 0
	}
	return int64(number)
}
