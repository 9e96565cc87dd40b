package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// writeOutput gives write the file at path, or standard output for "-". A regular
// file is replaced only once write succeeds, is private to its owner, and may
// not be one of the inputs. A device, pipe or link is written through.
func writeOutput(path string, inputs []string, write func(io.Writer) error) error {
	if path == "-" {
		return write(os.Stdout)
	}
	if target, err := os.Stat(path); err == nil {
		for _, input := range inputs {
			if source, err := os.Stat(input); err == nil && target.Mode().IsRegular() && os.SameFile(source, target) {
				return fmt.Errorf("%s is an input, and would be overwritten", path)
			}
		}
	}
	if entry, err := os.Lstat(path); err == nil && !entry.Mode().IsRegular() {
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
		if err != nil {
			return err
		}
		return errors.Join(write(file), file.Close())
	}
	draft, err := os.CreateTemp(filepath.Dir(path), ".tacit-*")
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	defer os.Remove(draft.Name())
	if err := errors.Join(write(draft), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}
