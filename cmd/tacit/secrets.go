package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/tacit/tacit/internal/events"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/webhook"
)

// secret reads the environment variable, or the file that NAME_FILE points to.
// No flag takes a secret, since anyone on the machine can read a command line.
func secret(name string) (string, error) {
	value, path := os.Getenv(name), os.Getenv(name+"_FILE")
	if path == "" {
		return value, nil
	}
	if value != "" {
		return "", fmt.Errorf("set %s or %[1]s_FILE, not both", name)
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return "", fmt.Errorf("%s_FILE: %w", name, err)
	}
	if value = strings.TrimSpace(string(text)); value == "" {
		return "", fmt.Errorf("%s_FILE: %s is empty", name, path)
	}
	return value, nil
}

// smsSecret is the secret that signs the SMS webhook.
func smsSecret(db *store.Store) (string, error) {
	given, err := secret("TACIT_SMS_WEBHOOK_SECRET")
	if given == "" && err == nil {
		return webhook.Secret(db.Keys().Root.Derive("sms webhook", "")), nil
	}
	return given, err
}

type webhookSecretCommand struct {
	storeFlags
	Events string `placeholder:"TENANT" help:"Print the derived secret of this tenant's event webhook, not that of the SMS webhook."`
}

func (c *webhookSecretCommand) Run(ctx context.Context) error {
	return c.with(ctx, false, func(db *store.Store) error {
		value, err := smsSecret(db)
		if c.Events != "" {
			value, err = events.DerivedSecret(db.Keys(), c.Events), requireTenant(ctx, db, c.Events)
		}
		if err == nil {
			_, err = fmt.Println(value)
		}
		return err
	})
}

func requireTenant(ctx context.Context, db *store.Store, name string) error {
	_, err := findTenant(ctx, db, name)
	return err
}

func findTenant(ctx context.Context, db *store.Store, name string) (tenant *store.Tenant, err error) {
	err = db.Read(ctx, func(tx *store.Tx) (err error) {
		tenant, err = tx.TenantNamed(name)
		return err
	})
	if errors.Is(err, store.ErrNotFound) {
		return nil, fmt.Errorf("%w called %q", errNoTenant, name)
	}
	return tenant, err
}

var errNoTenant = errors.New("there is no tenant")
