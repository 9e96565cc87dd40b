// Package need finds what tests need from outside Go.
package need

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Some skips the test if err says that something outside Go is missing. Where CI
// is set it fails the test instead, so that no check is lost unnoticed.
func Some(t testing.TB, what string, err error) {
	t.Helper()
	switch {
	case err == nil:
	case os.Getenv("CI") != "":
		t.Fatalf("this test needs %s: %v", what, err)
	default:
		t.Skipf("this test needs %s: %v", what, err)
	}
}

// Program returns the path of a program, which the test needs.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	Some(t, name, err)
	return path
}

// Node returns the path of node, for a test that needs it and some of the packages in package.json.
func Node(t testing.TB, packages ...string) string {
	t.Helper()
	node := Program(t, "node")
	for _, name := range packages {
		Package(t, name)
	}
	return node
}

// Package returns the folder of one of the packages in package.json, which the test needs.
func Package(t testing.TB, name string) string {
	t.Helper()
	module, err := exec.CommandContext(t.Context(), "go", "env", "GOMOD").Output()
	if err != nil {
		t.Fatal(err)
	}
	dir := filepath.Join(filepath.Dir(strings.TrimSpace(string(module))), "node_modules", name)
	_, err = os.Stat(dir)
	Some(t, "the packages that `npm ci` installs", err)
	return dir
}
