package main

import (
	"context"
	"fmt"
	"time"

	"github.com/tacit/tacit/internal/store"
)

type keyCommand struct {
	Create keyCreateCommand `cmd:"" help:"Make an API key, and its tenant if needed. The key is printed once and not stored."`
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
		key, err := db.CreateKey(ctx, c.Tenant, c.Twilio, time.Now())
		if err == nil {
			_, err = fmt.Println(key)
		}
		return err
	})
}
