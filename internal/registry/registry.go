// Package registry keeps each tenant's models: which is live, which runs in shadow
// beside it, and whether a new one may take over.
package registry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tacit/tacit/internal/capture"
	"github.com/tacit/tacit/internal/evaluate"
	"github.com/tacit/tacit/internal/history"
	"github.com/tacit/tacit/internal/model"
	"github.com/tacit/tacit/internal/scoring"
	"github.com/tacit/tacit/internal/store"
)

// Registry changes one tenant's models. Each change is logged, and running services follow it.
type Registry struct {
	Store  *store.Store
	Tenant *store.Tenant
	// Default decides while the tenant has no live model.
	Default *scoring.Engine
	// Protocol is how models are compared.
	Protocol evaluate.Protocol
	Now      func() time.Time
}

// Change is what became of a candidate. Its Verdict is "" if it was refused before any comparison.
type Change struct {
	// Current and Candidate are the versions that were compared.
	Current, Candidate string
	Comparison         evaluate.Comparison
	// LeftOut counts the users who were erased, or withdrew consent, after the candidate was fitted.
	LeftOut int
	// Displaced is the version that was in shadow until then, or "".
	Displaced string
}

// ErrForeign refuses a model that is not the tenant's own.
var ErrForeign = errors.New("the model was fitted to another tenant, or in another installation")

// ErrUnproven means that there are too few people to tell whether a model is worse.
var ErrUnproven = errors.New("there are too few people to compare the models on")

// Add puts a model in shadow, unless it is another tenant's, unfit for this release, or worse than the live one.
func (r *Registry) Add(ctx context.Context, m *model.Model) (c Change, err error) {
	if m.Tenant != "" && m.Tenant != r.Tenant.ModelMark() {
		return c, ErrForeign
	}
	if c.Candidate, err = m.Version(); err != nil {
		return c, err
	}
	whole, err := takeApart(m)
	if err != nil {
		return c, err
	}
	var remaining parts
	before, current, err := r.look(ctx, func(tx *store.Tx, models store.Models) (err error) {
		if known := models.Named(c.Candidate); known != nil && known.State != store.Retired {
			return fmt.Errorf("model %s has been added already, and its state is %s", known.Version, known.State)
		}
		remaining, _, err = whole.consented(tx, r.Tenant)
		return err
	})
	if err != nil {
		return c, err
	}
	candidate, err := remaining.engine(c.Candidate)
	if err != nil {
		return c, err
	}
	if err := r.compare(ctx, current, candidate, &c); err != nil {
		return c, err
	}
	err = r.change(ctx, before, "add model", c.summary(), func(tx *store.Tx, models store.Models) error {
		shadow := models.In(store.Shadow)
		if shadow != nil {
			c.Displaced = shadow.Version
		}
		// Consent is read again, since someone may have been erased during the comparison.
		kept, users, err := whole.consented(tx, r.Tenant)
		if err != nil {
			return err
		}
		c.LeftOut = whole.people() - kept.people()
		if err := cmp.Or(tx.MoveModel(r.Tenant, shadow, store.Retired, r.Now()), tx.DropModel(r.Tenant, c.Candidate)); err != nil {
			return err
		}
		err = tx.AddModel(r.Tenant, c.Candidate, kept.file, r.Now())
		for i := 0; i < len(users) && err == nil; i++ {
			err = tx.JoinCohort(users[i], c.Candidate, kept.members[i])
		}
		return err
	})
	return c, err
}

// Promote makes the model in shadow the live one. It compares them again first, on
// the logins that there are now. With too few, it returns ErrUnproven unless that is allowed.
func (r *Registry) Promote(ctx context.Context, allowUnproven bool) (c Change, err error) {
	var candidate *scoring.Engine
	before, current, err := r.look(ctx, func(tx *store.Tx, models store.Models) (err error) {
		shadow := models.In(store.Shadow)
		if shadow == nil {
			return errors.New("no model is in shadow")
		}
		c.Candidate = shadow.Version
		candidate, err = load(tx, r.Tenant, shadow.Version)
		return err
	})
	if err != nil {
		return c, err
	}
	if err := r.compare(ctx, current, candidate, &c); err != nil {
		return c, err
	}
	if c.Comparison.Verdict == evaluate.TooFew && !allowUnproven {
		return c, ErrUnproven
	}
	return c, r.change(ctx, before, "promote model", c.summary(), func(tx *store.Tx, models store.Models) error {
		return r.succeed(tx, models, store.Previous, models.In(store.Shadow))
	})
}

// Rollback retires the live model, and brings back the one before it, or the default.
// It compares nothing, so that it is quick. It returns the two versions.
func (r *Registry) Rollback(ctx context.Context) (from, to string, err error) {
	before, _, err := r.look(ctx, func(tx *store.Tx, models store.Models) (err error) {
		live := models.In(store.Live)
		if live == nil {
			return errors.New("there is nothing to roll back: the tenant has the default model")
		}
		from, to = live.Version, r.Default.Version()
		if previous := models.In(store.Previous); previous != nil {
			to = previous.Version
			if _, err = load(tx, r.Tenant, to); errors.As(err, new(unusable)) {
				err = fmt.Errorf("%w; drop it to go further back", err)
			}
		}
		return err
	})
	if err != nil {
		return "", "", err
	}
	return from, to, r.change(ctx, before, "roll back model", from+" to "+to, func(tx *store.Tx, models store.Models) error {
		return r.succeed(tx, models, store.Retired, models.In(store.Previous))
	})
}

// succeed gives the live model another state, and its place to the heir. Either may be missing.
func (r *Registry) succeed(tx *store.Tx, models store.Models, state store.ModelState, heir *store.Model) error {
	if err := tx.MoveModel(r.Tenant, models.In(store.Live), state, r.Now()); err != nil {
		return err
	}
	return tx.MoveModel(r.Tenant, heir, store.Live, r.Now())
}

// Drop deletes a model that is not live, with its cohorts.
func (r *Registry) Drop(ctx context.Context, version string) error {
	return r.Store.Write(ctx, func(tx *store.Tx) error {
		models, err := tx.Models(r.Tenant)
		switch m := models.Named(version); {
		case err != nil:
			return err
		case m == nil && version == r.Default.Version():
			return fmt.Errorf("model %s is the default, which cannot be dropped", version)
		case m == nil:
			return fmt.Errorf("the tenant has no model %q", version)
		case m.State == store.Live:
			return fmt.Errorf("model %s is live; roll it back first", version)
		}
		return cmp.Or(tx.DropModel(r.Tenant, version), r.audit(tx, "drop model", version))
	})
}

// look runs see on a snapshot, and returns its models and the engine that decides.
func (r *Registry) look(ctx context.Context, see func(*store.Tx, store.Models) error) (models store.Models, current *scoring.Engine, err error) {
	err = r.Store.Read(ctx, func(tx *store.Tx) (err error) {
		if models, err = tx.Models(r.Tenant); err != nil {
			return err
		}
		if err := see(tx, models); err != nil {
			return err
		}
		running, err := start(tx, r.Tenant, r.Default)
		if err == nil {
			current = running.Live
		}
		return err
	})
	return models, current, err
}

// change commits and logs work, unless another command has moved a model since they were looked at.
func (r *Registry) change(ctx context.Context, before store.Models, action, subject string, work func(*store.Tx, store.Models) error) error {
	return r.Store.Write(ctx, func(tx *store.Tx) error {
		models, err := tx.Models(r.Tenant)
		if err != nil {
			return err
		}
		if !slices.EqualFunc(before.All, models.All, func(a, b store.Model) bool { return a.Version == b.Version && a.State == b.State }) {
			return errors.New("another command changed the tenant's models meanwhile, so nothing was done")
		}
		return cmp.Or(work(tx, models), r.audit(tx, action, subject))
	})
}

func (r *Registry) audit(tx *store.Tx, action, subject string) error {
	return tx.Audit(store.AuditEntry{At: r.Now(), Tenant: r.Tenant.ID, Action: action, Subject: subject})
}

// compare tries both engines on the people whom fitting leaves out, and refuses a candidate that is worse.
func (r *Registry) compare(ctx context.Context, current, candidate *scoring.Engine, c *Change) error {
	logins := history.Logins{Store: r.Store, Tenant: r.Tenant, Keep: capture.Reserved}
	before, err := evaluate.TrialsIfAny(ctx, current, logins, r.Protocol)
	if err != nil {
		return err
	}
	after, err := evaluate.TrialsIfAny(ctx, candidate, logins, r.Protocol)
	if err != nil {
		return err
	}
	if c.Current, c.Comparison = current.Version(), evaluate.Compare(before, after); c.Comparison.Verdict == evaluate.Worse {
		return fmt.Errorf("model %s is refused, since its EER or Cllr is worse than that of %s", c.Candidate, c.Current)
	}
	return nil
}

func (c Change) summary() string {
	return fmt.Sprintf("%s against %s: %s (people: %d)", c.Candidate, c.Current, c.Comparison.Verdict, c.Comparison.People)
}
