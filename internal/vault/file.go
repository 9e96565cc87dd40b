package vault

import (
	"encoding/base64"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/tacit/tacit/internal/disk"
)

// ParseKey reads a key written as standard base64.
func ParseKey(text string) (Key, error) {
	raw, err := base64.StdEncoding.DecodeString(strings.TrimSpace(text))
	if err != nil || len(raw) != len(Key{}) {
		return Key{}, errors.New("a master key must be 32 bytes in base64, as `tacit master-key new` prints")
	}
	return Key(raw), nil
}

// Reveal writes the key as ParseKey reads it.
func (k Key) Reveal() string { return base64.StdEncoding.EncodeToString(k[:]) }

// ReadKey reads a key file.
func ReadKey(path string) (Key, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return Key{}, err
	}
	return ParseKey(string(text))
}

// CreateKey writes a new key to a file that must not exist. The key is on disk
// before anything can be sealed under it, and a crash leaves all of it or no file.
func CreateKey(path string) (Key, error) {
	draft, err := os.CreateTemp(filepath.Dir(path), ".tacit-*")
	if err != nil {
		return Key{}, err
	}
	defer os.Remove(draft.Name())
	key := NewKey()
	_, err = draft.WriteString(key.Reveal() + "\n")
	if err = errors.Join(err, draft.Close()); err != nil {
		return Key{}, err
	}
	return key, disk.Publish(draft.Name(), path)
}
