package registry

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"

	"github.com/tacit/tacit/internal/model"
	"github.com/tacit/tacit/internal/scoring"
	"github.com/tacit/tacit/internal/store"
)

// Running is the engines of one tenant.
type Running struct {
	Live *scoring.Engine
	// Shadow may be nil.
	Shadow *scoring.Engine
	// Faults says why a stored model cannot be used. A live one gives way to the default, so that logins go on.
	Faults []error
	stamp  string
}

// unusable is a fault in a stored model itself, which reading it again would not mend.
type unusable struct{ error }

func load(tx *store.Tx, t *store.Tenant, version string) (engine *scoring.Engine, err error) {
	stored, err := readParts(tx, t, version)
	if err == nil {
		engine, err = stored.engine(version)
	} else if !errors.Is(err, store.ErrDamaged) {
		return nil, err
	}
	if err != nil {
		return nil, unusable{fmt.Errorf("model %s cannot be used: %w", version, err)}
	}
	return engine, nil
}

// Live returns a tenant's live model as it stands, and its version, or nil if it has the default.
func Live(ctx context.Context, db *store.Store, t *store.Tenant) (m *model.Model, version string, err error) {
	err = db.Read(ctx, func(tx *store.Tx) error {
		models, err := tx.Models(t)
		live := models.In(store.Live)
		if err != nil || live == nil {
			return err
		}
		version = live.Version
		stored, err := readParts(tx, t, version)
		if err == nil {
			m, err = stored.whole()
		}
		return err
	})
	return m, version, err
}

func start(tx *store.Tx, t *store.Tenant, standard *scoring.Engine) (*Running, error) {
	models, err := tx.Models(t)
	if err != nil {
		return nil, err
	}
	r := &Running{Live: standard, stamp: models.Stamp}
	for _, m := range models.All {
		into := map[store.ModelState]**scoring.Engine{store.Live: &r.Live, store.Shadow: &r.Shadow}[m.State]
		if into == nil {
			continue
		}
		switch engine, err := load(tx, t, m.Version); {
		case errors.As(err, new(unusable)):
			r.Faults = append(r.Faults, err)
		case err != nil:
			return nil, err
		default:
			*into = engine
		}
	}
	return r, nil
}

// Engines is one service's copy of every tenant's running models. It is safe for concurrent use.
type Engines struct {
	// Default decides for a tenant that has no live model.
	Default *scoring.Engine
	Log     *slog.Logger
	running sync.Map // a tenant's id to *Running
}

// Of returns a tenant's engines. It reads the models only if their stamp is not that of its copy.
func (e *Engines) Of(tx *store.Tx, t *store.Tenant) (*Running, error) {
	stamp, err := tx.ModelStamp(t)
	if err != nil {
		return nil, err
	}
	if held, ok := e.running.Load(t.ID); ok && held.(*Running).stamp == stamp {
		return held.(*Running), nil
	}
	r, err := start(tx, t, e.Default)
	if err != nil {
		return nil, err
	}
	for _, fault := range r.Faults {
		e.Log.Error("a model is set aside", "tenant", t.Name, "error", fault)
	}
	e.running.Store(t.ID, r)
	return r, nil
}

// Refresh replaces stale copies, so that an erased user's samples do not wait in memory for the next login.
func (e *Engines) Refresh(ctx context.Context, db *store.Store) error {
	tenants, err := db.Tenants(ctx)
	for i := 0; i < len(tenants) && err == nil; i++ {
		err = db.Read(ctx, func(tx *store.Tx) error {
			_, err := e.Of(tx, tenants[i])
			return err
		})
	}
	return err
}
