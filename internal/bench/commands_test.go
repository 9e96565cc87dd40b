package main

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/testbed/process"
)

func TestEveryCommandIsTimed(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds the binary")
	}
	binary, err := process.Build(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	// missing follows the shell's completions until it meets a line of the script.
	var missing func(words ...string) []string
	missing = func(words ...string) (found []string) {
		name := strings.Join(words, " ")
		if strings.Contains(script, "\n"+name+":") {
			return nil
		}
		next, err := output(exec.Command(binary, append(append([]string{"complete", "--"}, words...), "")...))
		if err != nil || next == "" || len(words) == 2 {
			return []string{name}
		}
		for word := range strings.FieldsSeq(next) {
			found = append(found, missing(append(words, word)...)...)
		}
		return found
	}
	if left := missing(); left != nil {
		t.Errorf("commands.txt lacks %q", left)
	}
}
