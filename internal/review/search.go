package review

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/otp/phone"
)

// MostFound is how many logins a search returns.
const MostFound = 50

// Search returns the latest logins with a text as their id, their user's id or
// their number. Each must match whole, since only hashes are indexed.
func (s *Service) Search(ctx context.Context, tenant *store.Tenant, text string) (found []*store.Verification, err error) {
	trimmed := strings.TrimSpace(text)
	filters := []store.Filter{{User: tenant.UserRef(trimmed)}}
	if trimmed != text {
		filters = append(filters, store.Filter{User: tenant.UserRef(text)})
	}
	if number, err := phone.Parse(text); err == nil {
		filters = append(filters, store.Filter{Number: tenant.NumberRef(number.E164)})
	}
	err = s.Store.Browse(ctx, func(tx *store.Tx) error {
		switch v, err := tx.Verification(trimmed); {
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
	return found[:min(len(found), MostFound)], err
}
