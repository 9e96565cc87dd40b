package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"slices"

	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/store"
)

type configCommand struct {
	Check configCheckCommand `cmd:"" help:"Check a configuration file, and start nothing."`
}

type configFlags struct {
	Config string `placeholder:"FILE" help:"The tenants' settings, in YAML."`
}

type configCheckCommand struct {
	File string `arg:"" optional:"" help:"The file to check, in place of --config."`
	configFlags
	Print bool `help:"Print every setting that would apply, inherited or not."`
}

func (c *configCheckCommand) Run() error {
	path := cmp.Or(c.File, c.Config)
	if path == "" {
		return errors.New("name the file to check, as an argument or with --config")
	}
	settings, err := configFlags{path}.load()
	if err != nil {
		return err
	}
	report := []byte(path + " is valid\n")
	if c.Print {
		if report, err = settings.Effective(); err != nil {
			return err
		}
	}
	_, err = os.Stdout.Write(report)
	return err
}

// plainLog is for the warnings of a command that has no log of its own.
var plainLog = slog.New(slog.NewTextHandler(os.Stderr, nil))

// load reads the settings for a command that has no log.
func (f configFlags) load() (*config.Config, error) {
	return loadConfig(f.Config, func(warning string) { fmt.Fprintln(os.Stderr, "warning:", warning) })
}

// loadConfig reads the file at path, or returns the built-in settings for "".
func loadConfig(path string, warn func(string)) (*config.Config, error) {
	if path == "" {
		return config.Default(), nil
	}
	settings, warnings, err := config.Load(path)
	for _, warning := range warnings {
		warn(warning)
	}
	if err != nil {
		return nil, fmt.Errorf("the configuration cannot be used:\n%w", err)
	}
	return settings, nil
}

// warnOfUnknownTenants catches a misspelt name, which would leave the real tenant on the defaults.
func warnOfUnknownTenants(ctx context.Context, settings *config.Config, db *store.Store, log *slog.Logger) error {
	tenants, err := db.Tenants(ctx)
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(settings.Tenants)) {
		if !slices.ContainsFunc(tenants, func(t *store.Tenant) bool { return t.Name == name }) {
			log.Warn("the configuration names a tenant that the database lacks; check its spelling, or make it with 'tacit key create'", "tenant", name)
		}
	}
	return nil
}
