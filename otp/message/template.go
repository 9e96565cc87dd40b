package message

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Template is a message's wording, with placeholders in braces.
type Template struct {
	// pieces alternate between literal text and a placeholder's name.
	pieces []string
}

type fields struct{ code, name, life, amount, payee string }

func (f fields) get(placeholder string) (string, bool) {
	switch placeholder {
	case "code":
		return f.code, true
	case "name":
		return f.name, true
	case "life":
		return f.life, true
	case "amount":
		return f.amount, true
	case "payee":
		return f.payee, true
	default:
		return "", false
	}
}

// callerTextFirst finds a line that would start with the caller's text, which
// could then pose as WebOTP's "@host #code" line.
var callerTextFirst = regexp.MustCompile(`(^|[\r\n])\s*\{(payee|amount)\}`)

// ParseTemplate reads the wording for a purpose. A payment's must show the
// amount and the payee, and no other's can.
func ParseTemplate(purpose, text string) (Template, error) {
	var t Template
	for rest := strings.TrimSpace(text); ; {
		literal, after, found := strings.Cut(rest, "{")
		if t.pieces = append(t.pieces, literal); strings.Contains(literal, "}") {
			return Template{}, errors.New("has a } with no { before it")
		}
		if !found {
			break
		}
		var placeholder string
		if placeholder, rest, found = strings.Cut(after, "}"); !found {
			return Template{}, errors.New("has a { with no } after it")
		}
		if _, known := (fields{}).get(placeholder); !known {
			return Template{}, fmt.Errorf("has the unknown placeholder {%s}; use {code}, {name}, {life}, {amount} or {payee}", placeholder)
		}
		t.pieces = append(t.pieces, placeholder)
	}
	amount, payee := strings.Contains(text, "{amount}"), strings.Contains(text, "{payee}")
	switch {
	case !strings.Contains(text, "{code}"):
		return Template{}, errors.New("must hold {code}")
	case purpose == Payment && (!amount || !payee):
		return Template{}, errors.New("must hold {amount} and {payee}")
	case purpose != Payment && (amount || payee):
		return Template{}, errors.New("cannot hold {amount} or {payee}; only the payment template can")
	case callerTextFirst.MatchString(text):
		return Template{}, errors.New("must not start a line with {amount} or {payee}, which could then forge the autofill line")
	}
	t.pieces = slices.Clip(t.pieces)
	return t, nil
}

func (t Template) render(f fields) string {
	var b strings.Builder
	for i, piece := range t.pieces {
		if i%2 == 1 {
			piece, _ = f.get(piece)
		}
		b.WriteString(piece)
	}
	return b.String()
}
