package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/tacit/tacit/internal/database"
	"github.com/tacit/tacit/internal/disk"
	"github.com/tacit/tacit/internal/store"
)

func (c *doctorCommand) checkDatabase(ctx context.Context, f *findings) {
	options, err := c.options()
	if !f.passes(err, "correct the flag or variable that is named") {
		return
	}
	const unmade = "run 'tacit key create' to make one; if you expected data, check --data and --database-url"
	db, err := options.Inspect(ctx)
	if _, newer := errors.AsType[database.NewerError](err); newer {
		f.passes(err, "install the newer release, or restore a backup from before the upgrade")
		return
	} else if errors.Is(err, database.ErrAbsent) {
		if _, noKey := os.Stat(filepath.Join(options.Dir, store.MasterKeyFile)); noKey == nil {
			f.passes(fmt.Errorf("%w, though its master key is there", err), "restore a backup, or run 'tacit key create' to start afresh")
			return
		}
		f.warn(err.Error(), unmade)
		return
	} else if !f.passes(err, "check that the database is up at that address, and that this user may open it; if it is damaged, restore a backup") {
		return
	}
	defer db.Close()
	switch {
	case db.Schema == 0:
		f.warn(db.String()+" holds no installation", unmade)
	case db.Schema < db.Known:
		f.warn(fmt.Sprintf("the next start migrates the schema from %d to %d, for good", db.Schema, db.Known), "take a backup first")
	default:
		f.ok("%s answers, with schema %d", db, db.Schema)
	}
	if options.URL == "" {
		checkFolder(f, options.Dir)
	} else {
		checkDurability(ctx, f, db)
		checkClock(ctx, f, db)
	}
	checkMasterKey(ctx, f, options, db)
}

// Free space, in MiB. The write-ahead log alone is kept at up to 64.
const leastFree, littleFree = 64, 1024

func checkFolder(f *findings, dir string) {
	f.private(filepath.Join(dir, store.DatabaseFile))
	const makeRoom = "free some space, or move the folder to a larger disk"
	free, err := disk.Free(dir)
	text := fmt.Sprintf("%d MiB are free in %s", free>>20, dir)
	switch {
	case !f.passes(err, "check the folder"):
	case free>>20 < leastFree:
		f.passes(errors.New(text), makeRoom)
	case free>>20 < littleFree:
		f.warn(text, makeRoom)
	default:
		f.ok("%s", text)
	}
}

// checkDurability leaves synchronous_commit out, since Tacit raises that itself.
func checkDurability(ctx context.Context, f *findings, db *database.Inspection) {
	for _, s := range []struct {
		setting, want, risk, fix string
		fatal                    bool
	}{
		{"transaction_read_only", "off", "nothing can be written", "name the primary, or add target_session_attrs=read-write to the URL", true},
		{"fsync", "on", "a power cut can lose commits, and make a used code good again", "set fsync = on in postgresql.conf", true},
		{"full_page_writes", "on", "a power cut can damage pages", "set full_page_writes = on, unless the file system never tears a page", false},
		{"server_encoding", "UTF8", "some text cannot be stored", "make the database with ENCODING 'UTF8'", false},
	} {
		var value string
		err := db.QueryRowContext(ctx, `SELECT current_setting($1)`, s.setting).Scan(&value)
		switch text := fmt.Sprintf("%s is %s", s.setting, value); {
		case !f.passes(err, "let the role read the server's settings"):
		case value == s.want:
			f.ok("%s", text)
		case s.fatal:
			f.passes(errors.New(text+", so "+s.risk), s.fix)
		default:
			f.warn(text+", so "+s.risk, s.fix)
		}
	}
}

func checkClock(ctx context.Context, f *findings, db *database.Inspection) {
	f.area = "clock"
	var theirs time.Time
	asked := time.Now()
	if !f.passes(db.QueryRowContext(ctx, `SELECT clock_timestamp()`).Scan(&theirs), "check that the database is up") {
		return
	}
	if skew := max(asked.Sub(theirs), time.Until(theirs)); skew > time.Second { // beyond what the round trip explains
		f.passes(fmt.Errorf("the clock is %s from the database's", skew.Round(time.Millisecond)), "run NTP on every node and on the database")
		return
	}
	f.ok("the clock is within a second of the database's")
}

func checkMasterKey(ctx context.Context, f *findings, options store.Options, db *database.Inspection) {
	f.area = "keys"
	if options.MasterKey == nil {
		f.private(filepath.Join(options.Dir, store.MasterKeyFile))
	}
	switch state, err := options.CheckMasterKey(ctx, db); {
	case !f.passes(err, "give this database's master key, from where you backed it up; a new key cannot read old data"):
	case state.Former:
		f.warn("this is the former master key", "give this node the new one before 'tacit master-key retire'")
	case state.Rotating:
		f.warn("the former master key still opens the database", "run 'tacit master-key retire' once every node has the new one")
	case db.Schema > 0:
		f.ok("the master key opens the database")
	}
}
