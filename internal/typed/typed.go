// Package typed cleans up digits and names as people type and paste them.
package typed

import (
	"strings"
	"unicode"
)

// Digits spells every script's digits in ASCII, and drops what people put
// between them or copy along with them: spaces, dashes, dots, brackets and
// invisible formatting characters. Anything else is kept for the caller to refuse.
func Digits(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r >= '0' && r <= '9', r == '+':
			return r
		case unicode.IsDigit(r):
			return '0' + digitValue(r)
		case r == '＋':
			return '+'
		case unicode.IsSpace(r), unicode.In(r, unicode.Cf, unicode.Pd), strings.ContainsRune(".()/−（）", r):
			return -1
		default:
			return r
		}
	}, text)
}

// digitValue relies on Unicode's promise that each script's digits are a run of
// ten code points from zero upward.
func digitValue(digit rune) rune {
	first := digit
	for unicode.IsDigit(first - 1) {
		first--
	}
	return (digit - first) % 10
}
