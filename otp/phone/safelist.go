package phone

import (
	"errors"
	"strings"

	"github.com/tacit/tacit/internal/typed"
)

// Prefix returns the block of a million numbers that this one is in, such as
// "+447400". Carriers are given numbers by the block, and so are those who pump SMS.
func (n Number) Prefix() string { return n.E164[:max(4, len(n.E164)-6)] }

// SafeList holds numbers, and prefixes that end in *, which the pumping guards never stop.
type SafeList map[string]bool

// Add puts a number or a prefix on the list.
func (s SafeList) Add(entry string) error {
	start, isPrefix := strings.CutSuffix(typed.Digits(entry), "*")
	if !isPrefix {
		number, err := Parse(entry)
		if err == nil {
			s[number.E164] = true
		}
		return err
	}
	if digits, international := strings.CutPrefix(start, "+"); !international || digits == "" || strings.Trim(digits, "0123456789") != "" {
		return errors.New("a prefix must be + and digits, then *")
	}
	s[start+"*"] = true
	return nil
}

// Has reports whether a number is on the list.
func (s SafeList) Has(n Number) bool {
	for end := len(n.E164); len(s) > 0 && end > 1; end-- {
		if s[n.E164[:end]+"*"] {
			return true
		}
	}
	return s[n.E164]
}
