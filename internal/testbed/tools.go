package testbed

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Need skips the test if err says that something outside Go is missing. Where CI
// is set it fails the test instead, so that no check is lost unnoticed.
func Need(t testing.TB, what string, err error) {
	t.Helper()
	switch {
	case err == nil:
	case os.Getenv("CI") != "":
		t.Fatalf("this test needs %s: %v", what, err)
	default:
		t.Skipf("this test needs %s: %v", what, err)
	}
}

// NeedProgram returns the path of a program, which the test needs.
func NeedProgram(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	Need(t, name, err)
	return path
}

// NeedNode returns the path of node, for a test that needs it and some of the packages in package.json.
func NeedNode(t testing.TB, packages ...string) string {
	t.Helper()
	node := NeedProgram(t, "node")
	for _, name := range packages {
		NeedPackage(t, name)
	}
	return node
}

// NeedPackage returns the folder of one of the packages in package.json, which the test needs.
func NeedPackage(t testing.TB, name string) string {
	t.Helper()
	root := filepath.Dir(strings.TrimSpace(string(Must(exec.CommandContext(t.Context(), "go", "env", "GOMOD").Output()))))
	dir := filepath.Join(root, "node_modules", name)
	_, err := os.Stat(dir)
	Need(t, "the packages that `npm ci` installs", err)
	return dir
}
