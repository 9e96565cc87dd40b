package review

import (
	"context"

	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/store"
)

// WhatIfDays is how far back a what-if looks.
const WhatIfDays = 30

// WhatIf is the last month's logins as they were decided, and as other thresholds would have.
type WhatIf struct {
	Actual, Tried Ledger
	// Scores holds the logins that the thresholds can move, by bin of tally.Step and as tried.
	Scores map[int]Outcomes
}

// WhatIf decides each login again from its stored score and gates. It cannot
// follow what the other outcome would have done to trust and learning.
func (s *Service) WhatIf(ctx context.Context, tenant *store.Tenant, policy fusion.Policy) (*WhatIf, error) {
	w := &WhatIf{Scores: map[int]Outcomes{}}
	return w, s.Store.Browse(ctx, func(tx *store.Tx) error {
		counts, err := s.lastDays(tx, tenant, WhatIfDays)
		for shape, n := range counts.since(counts.first).Shapes() {
			outcome := shape.Under(policy)
			w.Actual.add(shape.Outcome, shape.Verdict, n)
			w.Tried.add(outcome, shape.Verdict, n)
			if shape.Profile != fusion.None {
				bin := w.Scores[shape.Bin]
				bin.add(outcome, n)
				w.Scores[shape.Bin] = bin
			}
		}
		return err
	})
}
