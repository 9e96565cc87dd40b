package typed_test

import (
	"strings"
	"testing"
	"unicode"

	"github.com/tacit/tacit/internal/typed"
)

func FuzzDigits(f *testing.F) {
	f.Add("＋44 (７４００) ١٢٣-४५६\u200e")
	f.Add("𝟗𝟘\xff x")
	f.Fuzz(func(t *testing.T, text string) {
		digits := typed.Digits(text)
		if typed.Digits(digits) != digits || strings.ContainsFunc(digits, func(r rune) bool { return unicode.IsSpace(r) || r > '9' && unicode.IsDigit(r) }) {
			t.Errorf("%q is not clean", digits)
		}
	})
}

func FuzzName(f *testing.F) {
	f.Add("  Ｊosé\tDA  Silva. ")
	f.Fuzz(func(t *testing.T, text string) {
		if name, padded := typed.Name(text), typed.Name("\t"+strings.ReplaceAll(text, " ", "  ")+" "); name != padded {
			t.Errorf("spaces turn %q into %q", name, padded)
		}
	})
}
