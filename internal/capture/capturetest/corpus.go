// Package capturetest gives tests the public corpora, which are kept beside the
// repository rather than in it.
package capturetest

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/tacit/tacit/internal/capture"
)

// Dir returns the folder that holds a folder for each corpus. It may not exist.
func Dir() string {
	_, here, _, _ := runtime.Caller(0)
	root := filepath.Join(filepath.Dir(here), "..", "..", "..")
	return filepath.Join(root, "..", "shared", "corpora")
}

// Path returns where a corpus's captures are, or skips the test if they are missing.
func Path(tb testing.TB, name string) string {
	tb.Helper()
	if testing.Short() {
		tb.Skip("real recordings take long")
	}
	path := filepath.Join(Dir(), name, "captures.jsonl.gz")
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		tb.Skipf("the corpus %s is missing", name)
	}
	return path
}

// Corpus returns a corpus's captures by subject, or skips the test if the
// corpus is missing.
func Corpus(tb testing.TB, name string) []capture.Subject[*capture.Capture] {
	tb.Helper()
	subjects, err := capture.ReadSubjects(tb.Context(), capture.File(Path(tb, name)), func(c *capture.Capture) (*capture.Capture, error) { return c, nil })
	if err != nil {
		tb.Fatal(err)
	}
	return subjects
}
