package evaluate

import "github.com/tacit/tacit/internal/typed"

// lookalikes counts the names that are another's, typed differently.
func lookalikes(names []string) int {
	distinct := map[string]bool{}
	for _, name := range names {
		distinct[typed.Name(name)] = true
	}
	return len(names) - len(distinct)
}
