package tally_test

import (
	"testing"

	"github.com/tacit/tacit/internal/tally"
)

func FuzzStoredKeys(f *testing.F) {
	f.Add("login approve ready -3 false true none")
	f.Add("login approve")
	f.Fuzz(func(t *testing.T, key string) {
		for shape, n := range (tally.Counts{key: 2}).Shapes() {
			if again := (tally.Counts{shape.Key(): n}).Shapes(); again[shape] != 2 {
				t.Errorf("%+v became %+v", shape, again)
			}
		}
	})
}
