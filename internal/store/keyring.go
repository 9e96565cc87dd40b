package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"time"

	"github.com/tacit/tacit/internal/assertion"
	"github.com/tacit/tacit/internal/database"
	"github.com/tacit/tacit/internal/vault"
)

// Keyring is the installation's keys, which are stored sealed under the master key.
type Keyring struct {
	// Root is what every tenant's key and every default secret derives from.
	Root vault.Key
	// firstSigning signs assertions until the first rotation.
	firstSigning []byte
}

// The rows of the keyring table.
const (
	keyringName = "keyring"
	// formerName is the keyring under the former master key, during a rotation.
	formerName = "former keyring"
	// signingName holds the signing keys under the root key, once they have been rotated.
	signingName = "signing keys"
	// backupName is an empty row that marks a backup.
	backupName = "backup"
)

type storedKeyring struct{ Root, Signing []byte }

// keyRows is the keyring table, by name.
type keyRows map[string][]byte

const (
	selectKeyRows = `SELECT name, sealed FROM keyring`
	selectInUse   = `SELECT count(*) FROM (SELECT 1 FROM tenants UNION ALL SELECT 1 FROM audit UNION ALL SELECT 1 FROM keyring LIMIT 1) AS used`
)

var errNoKeyring = errors.New("the database holds data but has lost its keyring, without which it cannot be read; restore a whole backup")

func (tx *Tx) keyRows() (keyRows, error) {
	rows := keyRows{}
	return rows, tx.each(selectKeyRows, nil, func(row database.Row) { rows[row[0].(string)], _ = row[1].([]byte) })
}

func (tx *Tx) putKeyRow(name string, sealed []byte) error {
	return tx.exec(`INSERT INTO keyring (name, sealed) VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET sealed = excluded.sealed`, name, sealed)
}

func (tx *Tx) dropKeyRow(name string) error {
	return tx.exec(`DELETE FROM keyring WHERE name = ?`, name)
}

// opens reports whether a master key opens one of the two keyrings.
func (r keyRows) opens(name string, master vault.Key) bool {
	_, err := master.Open(keyringName, r[name])
	return err == nil
}

// open takes the current master key, or the former one until that is retired.
func (r keyRows) open(master vault.Key, db fmt.Stringer) (Keyring, error) {
	for _, name := range []string{keyringName, formerName} {
		var stored storedKeyring
		if unseal(master, keyringName, r[name], &stored) == nil {
			return Keyring{vault.Key(stored.Root), stored.Signing}, nil
		}
	}
	return Keyring{}, fmt.Errorf("the master key is not the one that %s was made with, or last rotated to", db)
}

func (k Keyring) seal(master vault.Key) []byte {
	return master.Seal(keyringName, encode(storedKeyring{k.Root[:], k.firstSigning}))
}

// openKeyring makes one if the database is empty.
func (tx *Tx) openKeyring(o Options, rows keyRows) (Keyring, error) {
	if rows[keyringName] == nil {
		return tx.createKeyring(o)
	}
	master, err := masterKey(o, false)
	if err != nil {
		return Keyring{}, err
	}
	return rows.open(master, tx.store)
}

func (tx *Tx) createKeyring(o Options) (Keyring, error) {
	var used int64
	if err := tx.get(selectInUse, nil, &used); err != nil || used > 0 {
		return Keyring{}, cmp.Or(err, errNoKeyring)
	}
	master, err := masterKey(o, true)
	if err != nil {
		return Keyring{}, err
	}
	signing, err := assertion.NewKey()
	if err != nil {
		return Keyring{}, err
	}
	keys := Keyring{vault.NewKey(), signing.Private}
	return keys, tx.putKeyRow(keyringName, keys.seal(master))
}

func (tx *Tx) signingKeys() (keys assertion.Schedule, err error) {
	rows, err := tx.keyRows()
	if err != nil || rows[signingName] == nil {
		return assertion.Schedule{{Private: tx.store.keys.firstSigning}}, err
	}
	err = unseal(tx.store.keys.Root, signingName, rows[signingName], &keys)
	return keys, err
}

// SigningKeys reads the keys that sign assertions. It needs no master key.
func (s *Store) SigningKeys(ctx context.Context) (keys assertion.Schedule, err error) {
	err = s.borrow(ctx, func(tx *Tx) (err error) {
		keys, err = tx.signingKeys()
		return err
	})
	return keys, err
}

// ChangeSigningKeys stores what change makes of the signing keys, and logs it.
func (s *Store) ChangeSigningKeys(ctx context.Context, now time.Time, change func(assertion.Schedule) (assertion.Schedule, error)) error {
	return s.Write(ctx, func(tx *Tx) error {
		keys, err := tx.signingKeys()
		if err == nil {
			keys, err = change(keys)
		}
		if err != nil {
			return err
		}
		return cmp.Or(tx.putKeyRow(signingName, s.keys.Root.Seal(signingName, encode(keys))), tx.Audit(AuditEntry{At: now, Action: "rotate signing key"}))
	})
}

// masterKey makes a key only for a new database, never over existing data.
func masterKey(o Options, newDatabase bool) (vault.Key, error) {
	if o.MasterKey != nil {
		return *o.MasterKey, nil
	}
	path := filepath.Join(o.Dir, MasterKeyFile)
	key, err := vault.ReadKey(path)
	switch {
	case o.URL != "" && (o.Dir == "" || errors.Is(err, fs.ErrNotExist)):
		return vault.Key{}, errors.New("PostgreSQL needs a master key that every node shares: set TACIT_MASTER_KEY or TACIT_MASTER_KEY_FILE")
	case errors.Is(err, fs.ErrNotExist) && newDatabase:
		return vault.CreateKey(path)
	case errors.Is(err, fs.ErrNotExist):
		return key, fmt.Errorf("the master key %s is missing, and the database cannot be read without it; put it back, or set TACIT_MASTER_KEY", path)
	case err != nil:
		return key, fmt.Errorf("%s: %w", path, err)
	}
	return key, nil
}
