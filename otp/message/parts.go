package message

import (
	"strings"
	"unicode/utf16"
)

// The GSM 7-bit default alphabet and its extension table (3GPP TS 23.038
// §6.2.1). A character of the extension takes two septets.
const (
	gsmBasic = "@£$¥èéùìòÇ\nØø\rÅåΔ_ΦΓΛΩΠΨΣΘΞÆæßÉ !\"#¤%&'()*+,-./0123456789:;<=>?" +
		"¡ABCDEFGHIJKLMNOPQRSTUVWXYZÄÖÑÜ§¿abcdefghijklmnopqrstuvwxyzäöñüà"
	gsmExtension = "\f^{}\\[~]|€"
)

// Size is how a text goes over the air. Each part is billed as one SMS.
type Size struct {
	// Encoding is "GSM-7" or "UCS-2".
	Encoding string
	Parts    int
}

// Measure counts a text's parts. A part holds 160 septets or 70 UCS-2 units
// alone, and 153 or 67 beside the header that joins several.
func Measure(text string) Size {
	if strings.ContainsFunc(text, func(r rune) bool { return septets(r) == 0 }) {
		return Size{"UCS-2", parts(text, utf16.RuneLen, 70, 67)}
	}
	return Size{"GSM-7", parts(text, septets, 160, 153)}
}

func septets(r rune) int {
	switch {
	case strings.ContainsRune(gsmBasic, r):
		return 1
	case strings.ContainsRune(gsmExtension, r):
		return 2
	default:
		return 0
	}
}

// parts never splits a character that takes two units.
func parts(text string, units func(rune) int, alone, joined int) int {
	total, count, filled := 0, 1, 0
	for _, r := range text {
		n := units(r)
		if filled+n > joined {
			count, filled = count+1, 0
		}
		total, filled = total+n, filled+n
	}
	if total <= alone {
		return 1
	}
	return count
}
