package main

import (
	"fmt"
	"os"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tacit/tacit/internal/capture/capturetest"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"tacit": main})
}

// TestScripts runs the command-line transcripts in testdata. One that needs real
// recordings finds them in $CORPORA, under the condition [corpora].
func TestScripts(t *testing.T) {
	corpora := capturetest.Dir()
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("CORPORA", corpora)
			return nil
		},
		Condition: func(name string) (bool, error) {
			if name != "corpora" {
				return false, fmt.Errorf("unknown condition %q", name)
			}
			_, missing := os.Stat(corpora)
			return missing == nil && !testing.Short(), nil
		},
	})
}
