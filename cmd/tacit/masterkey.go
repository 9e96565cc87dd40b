package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/vault"
)

type masterKeyCommand struct {
	New    masterKeyNewCommand    `cmd:"" help:"Print a new random key, and change nothing."`
	Rotate masterKeyRotateCommand `cmd:"" help:"Let a new key open the database too: the one in TACIT_NEW_MASTER_KEY, or else a new master.key."`
	Retire masterKeyRetireCommand `cmd:"" help:"Shut the former key out, once every node has the new one."`
}

type masterKeyNewCommand struct{}

func (masterKeyNewCommand) Run() error {
	_, err := fmt.Println(vault.NewKey().Reveal())
	return err
}

type masterKeyRotateCommand struct{ storeFlags }

func (c *masterKeyRotateCommand) Run(ctx context.Context) error {
	options, err := c.options()
	if err != nil {
		return err
	}
	next, err := secretKey("TACIT_NEW_MASTER_KEY")
	if err != nil {
		return err
	}
	if next == nil && options.MasterKey != nil {
		return errors.New("set TACIT_NEW_MASTER_KEY or TACIT_NEW_MASTER_KEY_FILE to a key from 'tacit master-key new'")
	}
	return c.with(ctx, false, func(db *store.Store) (err error) {
		if now := time.Now(); next != nil {
			err = db.RotateMasterKey(ctx, *next, now)
		} else if err = db.RotateMasterKeyFile(ctx, c.Data, now); err == nil {
			fmt.Printf("%s holds the new key. Earlier backups need the former one: move %s to where you keep keys.\n",
				filepath.Join(c.Data, store.MasterKeyFile), store.FormerKeyFile(c.Data, now))
		}
		if err == nil {
			fmt.Println("Both keys open the database. Back the new one up, give it to every node, then run 'tacit master-key retire'.")
		}
		return err
	})
}

type masterKeyRetireCommand struct{ storeFlags }

func (c *masterKeyRetireCommand) Run(ctx context.Context) error {
	options, err := c.options()
	if err != nil {
		return err
	}
	return c.with(ctx, false, func(db *store.Store) error {
		err := db.RetireMasterKey(ctx, options, time.Now())
		if err == nil {
			fmt.Println("The former key no longer opens the database. It still opens earlier backups.")
		}
		return err
	})
}
