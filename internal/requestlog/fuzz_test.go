package requestlog

import (
	"strings"
	"testing"
)

func FuzzID(f *testing.F) {
	f.Add("Root=1-67891233-abcdef012345678912345678")
	f.Add("a\nlevel=ERROR")
	f.Fuzz(func(t *testing.T, given string) {
		if id := ID(given); id == "" || len(id) > longestID || strings.ContainsFunc(id, func(r rune) bool { return r <= ' ' || r > '~' }) {
			t.Errorf("the id is %q", id)
		}
	})
}
