// Package seeded makes property tests that import it draw the same cases on
// every run. RAPID_SEED or -rapid.seed picks others, and 0 picks them at random.
package seeded

import (
	"flag"
	"os"

	_ "pgregory.net/rapid" // it defines the flag
)

func init() {
	if os.Getenv("RAPID_SEED") == "" {
		_ = flag.Set("rapid.seed", "1")
	}
}
