package vault

import (
	"encoding/base64"
	"errors"
	"os"
	"path/filepath"
	"strings"
)

// ParseKey reads a key written as standard base64.
func ParseKey(text string) (Key, error) {
	raw, err := base64.StdEncoding.DecodeString(strings.TrimSpace(text))
	if err != nil || len(raw) != len(Key{}) {
		return Key{}, errors.New("a master key must be 32 bytes in base64, as `openssl rand -base64 32` prints")
	}
	return Key(raw), nil
}

// ReadKey reads a key file.
func ReadKey(path string) (Key, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return Key{}, err
	}
	return ParseKey(string(text))
}

// CreateKey writes a new key to a file that must not exist. The key is on disk
// before anything can be sealed under it.
func CreateKey(path string) (Key, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return Key{}, err
	}
	key := NewKey()
	_, err = file.WriteString(base64.StdEncoding.EncodeToString(key[:]) + "\n")
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		return Key{}, errors.Join(err, os.Remove(path))
	}
	if dir, err := os.Open(filepath.Dir(path)); err == nil {
		_ = dir.Sync() // Windows cannot sync a folder, and has no need to
		_ = dir.Close()
	}
	return key, nil
}
