package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/vault"
)

// storeFlags say where the state is.
type storeFlags struct {
	Data        string `placeholder:"DIR" help:"The folder that holds the SQLite database and the master key."`
	DatabaseURL string `placeholder:"URL" help:"A PostgreSQL database to use instead. Keep its password out of the command line: set PGPASSWORD, or TACIT_DATABASE_URL."`
}

// given reports whether any database has been named.
func (f storeFlags) given() bool {
	return cmp.Or(f.Data, f.DatabaseURL, os.Getenv("TACIT_DATABASE_URL_FILE")) != ""
}

func (f storeFlags) options() (o store.Options, err error) {
	if !f.given() {
		return o, errors.New("say where the database is, with --data DIR or --database-url URL")
	}
	if o = (store.Options{Dir: f.Data, URL: f.DatabaseURL}); o.URL == "" {
		if o.URL, err = secret("TACIT_DATABASE_URL"); err != nil {
			return o, err
		}
	} else if hasPassword(o.URL) && slices.ContainsFunc(os.Args, func(arg string) bool { return strings.HasSuffix(arg, o.URL) }) {
		fmt.Fprintln(os.Stderr, "warning: anyone on this machine can read the password in --database-url; set PGPASSWORD or TACIT_DATABASE_URL instead")
	}
	o.MasterKey, err = secretKey("TACIT_MASTER_KEY")
	return o, err
}

// secretKey returns nil if the variable is not set.
func secretKey(name string) (*vault.Key, error) {
	text, err := secret(name)
	if err != nil || text == "" {
		return nil, err
	}
	key, err := vault.ParseKey(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return &key, nil
}

func hasPassword(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && parsed.Redacted() != parsed.String() || strings.Contains(address, "password=")
}

// with opens the store for the length of one command.
func (f storeFlags) with(ctx context.Context, create bool, use func(*store.Store) error) error {
	options, err := f.options()
	if err != nil {
		return err
	}
	options.Create, options.Created = create, func() {
		place := f.Data
		if options.URL != "" {
			place = "PostgreSQL"
		}
		fmt.Fprintf(os.Stderr, "Making a new database in %s. Back up its master key.\n", place)
	}
	db, err := store.Open(ctx, options)
	if err != nil {
		return err
	}
	defer db.Close()
	return use(db)
}

// withTenant is with for a command that works on one tenant under some settings.
func (f storeFlags) withTenant(ctx context.Context, settings *config.Config, name string, use func(*store.Store, *store.Tenant) error) error {
	return f.with(ctx, false, func(db *store.Store) error {
		tenant, err := findTenant(ctx, db, name)
		if err != nil {
			return err
		}
		if err := warnOfUnknownTenants(ctx, settings, db, plainLog); err != nil {
			return err
		}
		return use(db, tenant)
	})
}

type moveCommand struct{ storeFlags }

func (c *moveCommand) Run(ctx context.Context) error {
	options, err := c.options()
	if err != nil {
		return err
	}
	if options.Dir == "" || options.URL == "" {
		return errors.New("name both ends, as in: tacit move --data DIR --database-url URL")
	}
	if err := store.Move(ctx, options, func(table string, rows int64) { fmt.Printf("%-16s %d rows\n", table, rows) }); err != nil {
		return err
	}
	fmt.Printf("Moved. Start each node with this URL and the same master key, then delete %s, which erasure cannot reach.\n",
		filepath.Join(options.Dir, store.MovedFile))
	return nil
}
