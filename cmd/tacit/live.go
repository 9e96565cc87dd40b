package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/history"
	"github.com/tacit/tacit/internal/store"
)

// liveFlags are shared by the commands that read either a capture file or a tenant's own logins.
type liveFlags struct {
	storeFlags
	Tenant     string  `placeholder:"NAME" help:"The tenant whose logins and policy are used."`
	People     int     `default:"5000" placeholder:"N" help:"The most users whose logins are read from the database (default: 5000)."`
	StepUpRate float64 `default:"0.05" placeholder:"SHARE" help:"Suggest the threshold that stops this share of owners' logins (default: 0.05)."`
	configFlags
}

// check refuses flags that do not go together. The command is named for the example.
func (f liveFlags) check(command string, hasFile bool, only map[string]string) error {
	switch {
	case !hasFile && (!f.given() || f.Tenant == ""):
		return fmt.Errorf("name a capture file, or a database and its tenant, as in: tacit %s --data DIR --tenant NAME", command)
	case !hasFile && len(only) > 0:
		return errors.New("--only needs a capture file, since logins in the database have no labels")
	case !(f.StepUpRate >= 0 && f.StepUpRate < 1):
		return errors.New("--step-up-rate is a share, such as 0.05 for 5%")
	case f.People < 1:
		return errors.New("--people must be at least 1")
	}
	return nil
}

// withLogins opens the tenant's logins for the length of one command.
func (f liveFlags) withLogins(ctx context.Context, settings *config.Config, m *meter, use func(history.Logins) error) error {
	return f.withTenant(ctx, settings, f.Tenant, func(db *store.Store, tenant *store.Tenant) error {
		return use(history.Logins{Store: db, Tenant: tenant, MostPeople: f.People, Progress: m.of("reading")})
	})
}
