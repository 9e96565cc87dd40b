package typed

import (
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Name takes out the ways in which people type one name differently.
func Name(name string) string {
	name = strings.ToValidUTF8(name, "\uFFFD") // norm passes over the letters after a broken one
	return strings.Trim(strings.Join(strings.Fields(strings.ToLower(norm.NFKC.String(name))), " "), ".")
}
