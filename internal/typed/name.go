package typed

import (
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Name takes out the ways in which people type one name differently.
func Name(name string) string {
	return strings.Trim(strings.Join(strings.Fields(strings.ToLower(norm.NFKC.String(name))), " "), ".")
}
