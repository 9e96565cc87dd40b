package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"text/tabwriter"
	"time"

	"github.com/tacit/tacit/internal/evaluate"
	"github.com/tacit/tacit/internal/model"
	"github.com/tacit/tacit/internal/registry"
	"github.com/tacit/tacit/internal/scoring"
	"github.com/tacit/tacit/internal/store"
)

type modelCommand struct {
	Add      modelAddCommand      `cmd:"" help:"Compare a model with the live one and, unless it is worse, run it in shadow."`
	List     modelListCommand     `cmd:"" help:"List the tenant's models, with the shadow's results."`
	Promote  modelPromoteCommand  `cmd:"" help:"Compare the model in shadow again and, unless it is worse, make it live."`
	Rollback modelRollbackCommand `cmd:"" help:"Retire the live model, and bring back the one before it."`
	Drop     modelDropCommand     `cmd:"" help:"Delete a model that is not live."`
}

type registryFlags struct {
	storeFlags
	configFlags
	Tenant string `required:"" placeholder:"NAME" help:"The tenant whose models these are."`
	Model  string `placeholder:"FILE" help:"The default model, if 'tacit serve' is given one."`

	meter meter
}

func (f *registryFlags) withRegistry(ctx context.Context, use func(*registry.Registry) error) (err error) {
	r := &registry.Registry{Protocol: evaluate.DefaultProtocol(), Now: time.Now}
	if r.Default, err = loadDefaultEngine(f.Model); err != nil {
		return err
	}
	settings, err := f.load()
	if err != nil {
		return err
	}
	r.Protocol.Policy, r.Protocol.Progress = settings.For(f.Tenant).Policy.Policy, f.meter.of("comparing")
	return f.withTenant(ctx, settings, f.Tenant, func(db *store.Store, tenant *store.Tenant) error {
		r.Store, r.Tenant = db, tenant
		return use(r)
	})
}

// loadDefaultEngine is loadEngine for a model that is to serve every tenant.
func loadDefaultEngine(path string) (*scoring.Engine, error) {
	if path == "" {
		return scoring.Shipped(), nil
	}
	m, err := model.Read(path)
	if err != nil {
		return nil, err
	}
	if m.Tenant != "" {
		return nil, fmt.Errorf("--model: %s belongs to one tenant, and holds its users' samples; use 'tacit model add'", path)
	}
	engine, err := scoring.New(m)
	return engine, wrap(path, err)
}

func percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }

// showComparison prints the comparison, if one was made.
func (f *registryFlags) showComparison(change registry.Change) {
	f.meter.erase()
	c := change.Comparison
	switch c.Verdict {
	case "":
	case evaluate.TooFew:
		fmt.Printf("Too few people to compare on: %d of those left out of fitting have enough logins, and it takes %d, with %d trials.\n",
			c.People, evaluate.MinPeople, evaluate.MinTrials)
	default:
		table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
		row := func(role, version string, s evaluate.Summary) {
			fmt.Fprintf(table, "%s\t%s\t%s\t%.3f\t%s\t%s\n", role, version, percent(s.EER), s.Cllr, percent(s.FalseRejects), percent(s.FalseAccepts))
		}
		fmt.Fprintln(table, "MODEL\tVERSION\tEER\tCLLR\tFALSE REJECTS\tFALSE ACCEPTS")
		row("live", change.Current, c.Current)
		row("new", change.Candidate, c.Candidate)
		_ = table.Flush()
		fmt.Printf("Verdict on %d people left out of fitting: %s.\n", c.People, c.Verdict)
		if c.Candidate.FalseRejects > c.Current.FalseRejects {
			fmt.Println("At the configured threshold the new model stops more owners. Choose a threshold for it before it decides; 'tacit train' suggests one.")
		}
	}
}

type modelAddCommand struct {
	registryFlags
	File string `arg:"" help:"A model from 'tacit train'."`
}

func (c *modelAddCommand) Run(ctx context.Context) error {
	m, err := model.Read(c.File)
	if err != nil {
		return err
	}
	return c.withRegistry(ctx, func(r *registry.Registry) error {
		change, err := r.Add(ctx, m)
		if c.showComparison(change); err != nil {
			return err
		}
		if change.LeftOut > 0 {
			fmt.Printf("Users left out of its cohorts, since they were erased or withdrew consent: %d.\n", change.LeftOut)
		}
		if change.Displaced != "" {
			fmt.Printf("Model %s has left the shadow, and is retired.\n", change.Displaced)
		}
		fmt.Printf("Model %s now runs in shadow. Follow it with 'tacit model list', then run 'tacit model promote'.\n", change.Candidate)
		if m.Tenant != "" {
			fmt.Printf("Delete %s: it holds users' samples, which erasure cannot reach there.\n", c.File)
		}
		return nil
	})
}

type modelPromoteCommand struct {
	registryFlags
	Unproven bool `help:"Promote even if there are too few people to compare on."`
}

func (c *modelPromoteCommand) Run(ctx context.Context) error {
	return c.withRegistry(ctx, func(r *registry.Registry) error {
		change, err := r.Promote(ctx, c.Unproven)
		switch c.showComparison(change); {
		case errors.Is(err, registry.ErrUnproven):
			return fmt.Errorf("%w; wait for more logins, or give --unproven", err)
		case err == nil:
			fmt.Printf("Model %s is live. 'tacit model rollback' brings back %s.\n", change.Candidate, change.Current)
		}
		return err
	})
}

type modelRollbackCommand struct{ registryFlags }

func (c *modelRollbackCommand) Run(ctx context.Context) error {
	return c.withRegistry(ctx, func(r *registry.Registry) error {
		from, to, err := r.Rollback(ctx)
		if err == nil {
			fmt.Printf("Model %s is live again, and %s is retired. Restore any threshold that you changed for it.\n", to, from)
		}
		return err
	})
}

type modelDropCommand struct {
	registryFlags
	Version string `arg:"" help:"The model's version, as 'tacit model list' shows it."`
}

func (c *modelDropCommand) Run(ctx context.Context) error {
	return c.withRegistry(ctx, func(r *registry.Registry) error {
		err := r.Drop(ctx, c.Version)
		if err == nil {
			fmt.Printf("Model %s is deleted.\n", c.Version)
		}
		return err
	})
}

type modelListCommand struct{ registryFlags }

func (c *modelListCommand) Run(ctx context.Context) error {
	return c.withRegistry(ctx, func(r *registry.Registry) error {
		engines := registry.Engines{Default: r.Default, Log: slog.New(slog.DiscardHandler)}
		return r.Store.Read(ctx, func(tx *store.Tx) error {
			status, err := engines.Status(tx, r.Tenant)
			if err != nil {
				return err
			}
			if status.Census.People, err = tx.CountPractised(r.Tenant, registry.FewestLogins); err != nil {
				return err
			}
			daily, err := tx.Tallies(r.Tenant, store.DayOf(r.Now())-registry.ShadowDays)
			if err != nil {
				return err
			}
			return showModels(status, status.Trial(daily, r.Now()), r.Default)
		})
	})
}

func showModels(s registry.Status, t registry.Trial, standard *scoring.Engine) error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "VERSION\tSTATE\tADDED\tUSERS IN COHORTS")
	for _, m := range s.All {
		fmt.Fprintf(table, "%s\t%s\t%s\t%d\n", m.Version, m.State, m.Added.Format(time.RFC3339), m.Members)
	}
	state := store.Previous
	if s.Live == standard {
		state = store.Live
	}
	fmt.Fprintf(table, "%s\t%s\tby default\t0\n\n", standard.Version(), state)
	for _, fault := range s.Faults {
		fmt.Fprintf(table, "Fault: %v.\n", fault)
	}
	if t.Logins > 0 {
		rate := func(n int) string { return percent(float64(n) / float64(t.Logins)) }
		fmt.Fprintf(table, "Logins scored in shadow: %d. The models agree on %s.\n", t.Logins, rate(t.Agreed))
		fmt.Fprintf(table, "Stepped up: %s live, %s in shadow. Denied: %s live, %s in shadow.\n",
			rate(t.Live.StepUp), rate(t.Shadow.StepUp), rate(t.Live.Deny), rate(t.Shadow.Deny))
	} else if s.Shadow != nil {
		fmt.Fprintln(table, "No login has been scored in shadow yet.")
	}
	fmt.Fprintf(table, "Users with %d confirmed logins to fit to: %d. It takes %d.\n", registry.FewestLogins, s.Census.People, registry.FewestPeople)
	return table.Flush()
}
