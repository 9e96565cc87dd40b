// Package disk puts files in place so that a crash leaves them whole or absent.
package disk

import (
	"errors"
	"os"
	"path/filepath"
)

// Publish gives a finished draft a second name, which must be free, on the same file system.
func Publish(draft, path string) error {
	file, err := os.OpenFile(draft, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	if err := errors.Join(file.Sync(), file.Close()); err != nil {
		return err
	}
	defer syncFolder(path)
	return os.Link(draft, path) // unlike a rename, it never replaces a file
}

// Replace renames a file that is on disk already over another.
func Replace(from, path string) error {
	defer syncFolder(path)
	return os.Rename(from, path)
}

func syncFolder(path string) {
	if dir, err := os.Open(filepath.Dir(path)); err == nil {
		_ = dir.Sync() // Windows cannot sync a folder, and has no need to
		_ = dir.Close()
	}
}
