package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"text/tabwriter"
	"time"

	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/store"
)

type keyCommand struct {
	Create keyCreateCommand `cmd:"" help:"Make an API key, and its tenant if needed. The key is printed once and not stored."`
	List   keyListCommand   `cmd:"" help:"List the keys by id."`
	Revoke keyRevokeCommand `cmd:"" help:"End a key at once."`
	Rotate keyRotateCommand `cmd:"" help:"Print a new key with the same rights, and end the old one after a grace period."`
}

type keyCreateCommand struct {
	storeFlags
	Tenant string `required:"" placeholder:"NAME" help:"The bank or brand that the key is for."`
	Twilio bool   `help:"Let the key open the Twilio Verify dialect too."`
}

func (c *keyCreateCommand) Run(ctx context.Context) error {
	if err := store.CheckTenantName(c.Tenant); err != nil {
		return err
	}
	return c.with(ctx, true, func(db *store.Store) error {
		if errors.Is(requireTenant(ctx, db, c.Tenant), errNoTenant) {
			fmt.Fprintf(os.Stderr, "Making a new tenant, %s.\n", c.Tenant)
		}
		key, err := db.CreateKey(ctx, c.Tenant, c.Twilio, time.Now())
		if err == nil {
			_, err = fmt.Println(key)
		}
		return err
	})
}

type keyListCommand struct {
	storeFlags
	Tenant string `placeholder:"NAME" help:"List this tenant's keys alone."`
}

func (c *keyListCommand) Run(ctx context.Context) error {
	return c.with(ctx, false, func(db *store.Store) error {
		keys, err := db.APIKeys(ctx)
		if err == nil && c.Tenant != "" {
			err = requireTenant(ctx, db, c.Tenant)
		}
		if err != nil {
			return err
		}
		table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "ID\tTENANT\tTWILIO\tCREATED\tSTATE")
		for _, key := range keys {
			if c.Tenant == "" || c.Tenant == key.Tenant.Name {
				fmt.Fprintf(table, "%s\t%s\t%t\t%s\t%s\n", key.ID, key.Tenant.Name, key.Twilio, key.Created.Format(time.RFC3339), keyState(key))
			}
		}
		return table.Flush()
	})
}

func keyState(key store.APIKey) string {
	switch {
	case key.Ends.IsZero():
		return "active"
	case key.Ends.After(time.Now()):
		return "ends " + key.Ends.Format(time.RFC3339)
	default:
		return "ended " + key.Ends.Format(time.RFC3339)
	}
}

type keyRevokeCommand struct {
	storeFlags
	ID string `arg:"" help:"The key's id, which is its first 13 characters. The whole key will do."`
}

func (c *keyRevokeCommand) Run(ctx context.Context) error {
	return c.with(ctx, false, func(db *store.Store) error { return noSuchKey(db.RevokeKey(ctx, c.ID, time.Now())) })
}

type keyRotateCommand struct {
	keyRevokeCommand
	Grace string `default:"24h" help:"How long the old key keeps working, such as 90m or 7d."`
}

func (c *keyRotateCommand) Run(ctx context.Context) error {
	grace, err := config.ParseDuration(c.Grace)
	if err != nil {
		return fmt.Errorf("--grace %w", err)
	}
	return c.with(ctx, false, func(db *store.Store) error {
		key, err := db.RotateKey(ctx, c.ID, time.Now(), grace)
		if err == nil {
			_, err = fmt.Println(key)
		}
		return noSuchKey(err)
	})
}

// noSuchKey leaves the id out, in case the whole key was given in its place.
func noSuchKey(err error) error {
	if errors.Is(err, store.ErrNotFound) {
		return errors.New("no key has that id; `tacit key list` shows the ids")
	}
	return err
}
