package store

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/tacit/tacit/internal/vault"
)

// Keyring is the installation's keys, which are stored sealed under the master key.
type Keyring struct {
	// Root is what every tenant's key and every default secret derives from.
	Root vault.Key
	// Signing signs assertions.
	Signing *ecdsa.PrivateKey
}

const keyringName = "keyring"

type storedKeyring struct{ Root, Signing []byte }

func (tx *Tx) openKeyring(o Options) (Keyring, error) {
	var sealed []byte
	err := tx.get(`SELECT sealed FROM keyring WHERE name = ?`, []any{keyringName}, &sealed)
	if err != nil && !errors.Is(err, ErrNotFound) {
		return Keyring{}, err
	}
	master, err := masterKey(o, sealed == nil)
	if err != nil {
		return Keyring{}, err
	}
	if sealed == nil {
		if sealed, err = tx.createKeyring(master); err != nil {
			return Keyring{}, err
		}
	}
	var stored storedKeyring
	if err := unseal(master, keyringName, sealed, &stored); err != nil {
		return Keyring{}, fmt.Errorf("the master key is not the one that %s was made with", tx.store)
	}
	signing, err := ecdsa.ParseRawPrivateKey(elliptic.P256(), stored.Signing)
	return Keyring{vault.Key(stored.Root), signing}, err
}

func (tx *Tx) createKeyring(master vault.Key) ([]byte, error) {
	signing, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	raw, err := signing.Bytes()
	if err != nil {
		return nil, err
	}
	root := vault.NewKey()
	sealed := master.Seal(keyringName, encode(storedKeyring{root[:], raw}))
	return sealed, tx.exec(`INSERT INTO keyring (name, sealed) VALUES (?, ?)`, keyringName, sealed)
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
		return key, fmt.Errorf("the master key %s is missing, and the database cannot be read without it", path)
	case err != nil:
		return key, fmt.Errorf("%s: %w", path, err)
	}
	return key, nil
}
