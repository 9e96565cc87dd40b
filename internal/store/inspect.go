package store

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"

	"github.com/tacit/tacit/internal/database"
)

// Inspect opens the database without making or migrating it.
func (o Options) Inspect(ctx context.Context) (*database.Inspection, error) {
	if o.URL != "" {
		return database.InspectPostgres(ctx, o.URL)
	}
	if err := o.notMoved(); err != nil {
		return nil, err
	}
	return database.InspectSQLite(ctx, filepath.Join(o.Dir, DatabaseFile), true)
}

// KeyState is how a master key stands to a database that it opens.
type KeyState struct {
	// Rotating is set until the former key is retired, and Former if this is that key.
	Rotating, Former bool
}

// CheckMasterKey returns the error that Open would give for the master key.
func (o Options) CheckMasterKey(ctx context.Context, db *database.Inspection) (KeyState, error) {
	rows, used, err := inspectKeyRows(ctx, db)
	switch {
	case err != nil:
		return KeyState{}, err
	case used && rows[keyringName] == nil:
		return KeyState{}, errNoKeyring
	case !used && o.URL == "":
		return KeyState{}, nil
	}
	master, err := masterKey(o, false)
	if err == nil && used {
		_, err = rows.open(master, db)
	}
	return KeyState{rows[formerName] != nil, rows.opens(formerName, master)}, err
}

func inspectKeyRows(ctx context.Context, db *database.Inspection) (_ keyRows, used bool, _ error) {
	if db.Schema == 0 {
		return nil, false, nil
	}
	if err := db.QueryRowContext(ctx, selectInUse).Scan(&used); err != nil {
		return nil, false, err
	}
	found, err := db.QueryContext(ctx, selectKeyRows)
	if err != nil {
		return nil, false, err
	}
	defer found.Close()
	rows := keyRows{}
	for err == nil && found.Next() {
		var name string
		var sealed []byte
		err = found.Scan(&name, &sealed)
		rows[name] = sealed
	}
	return rows, used, cmp.Or(err, found.Err())
}

// verify checks that a SQLite file is whole, and that the master key opens it.
func (o Options) verify(ctx context.Context, db *database.Inspection) error {
	if db.Schema == 0 {
		return fmt.Errorf("%s is not a database of Tacit's", db)
	}
	if _, err := o.CheckMasterKey(ctx, db); err != nil {
		return err
	}
	return db.CheckIntegrity(ctx)
}
