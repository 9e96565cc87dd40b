package login

import (
	"context"

	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/registry"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/tally"
)

// Engines returns the service's copy of each tenant's models.
func (s *Service) Engines() *registry.Engines { return s.engines }

// running returns the tenant's engines.
func (st *step) running() (*registry.Running, error) {
	return st.engines.Of(st.tx, st.tenant)
}

// noteShadow records what the model in shadow would have decided.
func (st *step) noteShadow(live, shadow fusion.Decision) {
	st.v.Shadow = &store.Shadowed{Version: shadow.ModelVersion, Outcome: shadow.Outcome, Score: shadow.Score}
	st.tx.Tally(st.tenant, st.v.Created, tally.Key(tally.Shadow, shadow.ModelVersion, string(live.Outcome), string(shadow.Outcome)), 1)
}

// RefreshModels takes up any change to the models or their cohorts without waiting for a login.
func (s *Service) RefreshModels(ctx context.Context) error {
	return s.engines.Refresh(ctx, s.opt.Store)
}

// TakeCensus keeps the count of users that a model could be fitted to up to date.
func (s *Service) TakeCensus(ctx context.Context) error {
	return registry.TakeCensus(ctx, s.opt.Store, s.Now())
}
