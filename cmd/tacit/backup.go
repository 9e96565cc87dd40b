package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/tacit/tacit/internal/store"
)

// sqliteOptions refuses PostgreSQL, which has backups of its own.
func (f storeFlags) sqliteOptions() (store.Options, error) {
	options, err := f.options()
	if err == nil && options.URL != "" {
		err = errors.New("this command is for SQLite; for PostgreSQL use pg_dump, and then pg_restore and 'tacit after-restore'")
	}
	return options, err
}

type backupCommand struct {
	storeFlags
	File string `arg:"" help:"The file to write, which must not exist."`
}

func (c *backupCommand) Run(ctx context.Context) error {
	options, err := c.sqliteOptions()
	if err == nil {
		err = store.Backup(ctx, options, c.File)
	}
	if err == nil {
		fmt.Printf("Wrote and verified %s. Restoring it takes today's master key, which is not in it.\n", c.File)
	}
	return err
}

const repeatChanges = "Before serving, repeat every erasure, revocation and key rotation since the backup."

type restoreCommand struct {
	storeFlags
	File string `arg:"" help:"The backup."`
}

func (c *restoreCommand) Run(ctx context.Context) error {
	options, err := c.sqliteOptions()
	if err == nil {
		err = store.Restore(ctx, options, c.File, time.Now())
	}
	if err == nil {
		fmt.Println("Restored. Pending codes are canceled, and sessions ended.", repeatChanges)
	}
	return err
}

type afterRestoreCommand struct{ storeFlags }

func (c *afterRestoreCommand) Run(ctx context.Context) error {
	return c.with(ctx, false, func(db *store.Store) error {
		canceled, err := db.AfterRestore(ctx, time.Now())
		if err == nil {
			fmt.Printf("Pending codes canceled: %d. Sessions are ended. %s\n", canceled, repeatChanges)
		}
		return err
	})
}
