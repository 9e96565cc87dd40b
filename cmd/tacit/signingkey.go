package main

import (
	"context"
	"fmt"
	"os"
	"text/tabwriter"
	"time"

	"github.com/tacit/tacit/internal/assertion"
	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/store"
)

type signingKeyCommand struct {
	List   signingKeyListCommand   `cmd:"" help:"List the published keys."`
	Rotate signingKeyRotateCommand `cmd:"" help:"Publish a new key, and sign with it later. Running nodes follow."`
}

type signingKeyListCommand struct{ storeFlags }

func (c *signingKeyListCommand) Run(ctx context.Context) error {
	return c.with(ctx, false, func(db *store.Store) error { return listSigningKeys(ctx, db) })
}

func listSigningKeys(ctx context.Context, db *store.Store) error {
	keys, err := db.SigningKeys(ctx)
	if err != nil {
		return err
	}
	now, table := time.Now(), tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "KID\tSTATE")
	for i, key := range keys {
		id, err := key.ID()
		switch {
		case err != nil:
			return err
		case key.From.After(now):
			fmt.Fprintf(table, "%s\tsigns from %s\n", id, key.From.Format(time.RFC3339))
		case i == len(keys)-1 || keys[i+1].From.After(now):
			fmt.Fprintf(table, "%s\tsigning\n", id)
		case key.Published(now):
			fmt.Fprintf(table, "%s\tpublished until %s\n", id, key.Until.Format(time.RFC3339))
		}
	}
	return table.Flush()
}

type signingKeyRotateCommand struct {
	storeFlags
	Lead   string `default:"24h" help:"How long the key is published before it signs: longer than any verifier keeps the keys."`
	Leaked bool   `help:"Sign with the new key at once, and withdraw all others. Their assertions stop verifying."`
}

func (c *signingKeyRotateCommand) Run(ctx context.Context) error {
	lead, err := config.ParseDuration(c.Lead)
	if err != nil {
		return fmt.Errorf("--lead %w", err)
	}
	next, err := assertion.NewKey()
	if err != nil {
		return err
	}
	return c.with(ctx, false, func(db *store.Store) error {
		now := time.Now()
		if err := db.ChangeSigningKeys(ctx, now, func(keys assertion.Schedule) (assertion.Schedule, error) {
			if c.Leaked {
				return assertion.Schedule{next}, nil
			}
			return keys.Then(next, now, lead)
		}); err != nil {
			return err
		}
		return listSigningKeys(ctx, db)
	})
}
