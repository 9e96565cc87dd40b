package evaluate

import (
	"strings"

	"golang.org/x/text/unicode/norm"
)

// plain takes out the ways in which people type one name differently.
func plain(name string) string {
	return strings.Trim(strings.Join(strings.Fields(strings.ToLower(norm.NFKC.String(name))), " "), ".")
}

// lookalikes counts the names that are another's, typed differently.
func lookalikes(names []string) int {
	distinct := map[string]bool{}
	for _, name := range names {
		distinct[plain(name)] = true
	}
	return len(names) - len(distinct)
}
