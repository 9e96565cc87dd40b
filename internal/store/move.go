package store

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/tacit/tacit/internal/database"
)

// Move copies the database in the data folder to the empty one at the URL, and tells copied of each
// table. It then renames the file, so that a node which lacks the URL cannot go on from the old state.
func Move(ctx context.Context, o Options, copied func(table string, rows int64)) error {
	if o.notMoved() != nil {
		return fmt.Errorf("the database in %s has moved already", o.Dir)
	}
	// Opening the file migrates it, and proves the master key.
	from, err := Open(ctx, Options{Dir: o.Dir, MasterKey: o.MasterKey})
	if err != nil {
		return err
	}
	if err := from.Close(); err != nil {
		return err
	}
	to, err := database.OpenPostgres(ctx, o.URL, func() error { return nil })
	if err != nil {
		return err
	}
	defer to.Close()
	path := filepath.Join(o.Dir, DatabaseFile)
	if err := database.Move(ctx, path, to, copied); err != nil {
		return fmt.Errorf("nothing was moved: %w", err)
	}
	return os.Rename(path, filepath.Join(o.Dir, MovedFile))
}
