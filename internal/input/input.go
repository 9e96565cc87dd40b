// Package input reads JSON strictly, and reports what is wrong with a caller's
// input by the name of the field.
package input

import (
	"errors"
	"fmt"
	"io"
	"reflect"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Error is a fault in a caller's input. Its text is safe to show to that caller.
type Error struct {
	// Field is a path such as "evidence.motion[0].x", or "" for the whole input.
	Field string
	// Problem completes a sentence that starts with the field.
	Problem string
	// Malformed is set when the input does not have the documented shape, as
	// opposed to having it with a value that cannot be.
	Malformed bool
}

func (e *Error) Error() string {
	if e.Field == "" {
		return "the input " + e.Problem
	}
	return e.Field + " " + e.Problem
}

// Invalid reports a field whose value cannot be accepted.
func Invalid(field, format string, args ...any) error {
	return &Error{Field: field, Problem: fmt.Sprintf(format, args...)}
}

// Missing reports a required field that was left out.
func Missing(field string) error {
	return &Error{Field: field, Problem: "is required", Malformed: true}
}

// Within places an Error's field under a parent. Other errors and nil pass through.
func Within(parent string, err error) error {
	inner, ok := errors.AsType[*Error](err)
	if !ok {
		return err
	}
	outer := *inner
	if parent != "" && outer.Field != "" && outer.Field[0] != '[' {
		parent += "."
	}
	outer.Field = parent + outer.Field
	return &outer
}

// Index names one element of a list.
func Index(list string, i int) string { return list + "[" + strconv.Itoa(i) + "]" }

// Unmarshal reads one JSON value. Unknown, repeated and wrongly cased names are
// refused. Every failure is an *Error.
func Unmarshal(data []byte, into any) error {
	err := json.Unmarshal(data, into, json.RejectUnknownMembers(true))
	if err == nil {
		return nil
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return describeSyntax(syntax)
	}
	semantic, ok := errors.AsType[*json.SemanticError](err)
	if !ok {
		return &Error{Problem: "is not valid JSON", Malformed: true}
	}
	field := path(semantic.JSONPointer)
	if own, ok := errors.AsType[*Error](err); ok {
		return Within(field, own)
	}
	if errors.Is(err, json.ErrUnknownName) {
		return &Error{Field: field, Problem: "is not a known field", Malformed: true}
	}
	return &Error{Field: field, Problem: "must be " + expected(semantic.GoType), Malformed: true}
}

func describeSyntax(err *jsontext.SyntacticError) error {
	problem := fmt.Sprintf("is not valid JSON at byte %d: %v", err.ByteOffset, err.Err)
	switch {
	case errors.Is(err, jsontext.ErrDuplicateName):
		problem = "is given twice"
	case errors.Is(err, io.ErrUnexpectedEOF):
		problem = "is not valid JSON: it ends too soon"
	}
	return &Error{Field: path(err.JSONPointer), Problem: problem, Malformed: true}
}

// longestPath bounds how much of a caller's own text an error repeats, in bytes.
const longestPath = 120

func path(pointer jsontext.Pointer) string {
	var b strings.Builder
	for token := range pointer.Tokens() {
		if _, err := strconv.ParseUint(token, 10, 32); err == nil {
			token = "[" + token + "]"
		} else if b.Len() > 0 {
			token = "." + token
		}
		if b.WriteString(token); b.Len() > longestPath {
			return strings.ToValidUTF8(b.String()[:longestPath], "") + "…"
		}
	}
	return b.String()
}

func expected(t reflect.Type) string {
	switch {
	case t == nil:
		return "of another type"
	case t.Kind() == reflect.Pointer:
		return expected(t.Elem())
	case t.Kind() == reflect.String:
		return "a string"
	case t.Kind() == reflect.Bool:
		return "true or false"
	case t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8:
		return "a base64 string"
	case t.Kind() == reflect.Slice:
		return "an array"
	case t.String() == "time.Time":
		return "an RFC 3339 time"
	case t.Kind() == reflect.Struct, t.Kind() == reflect.Map:
		return "an object"
	case t.Kind() == reflect.Float32, t.Kind() == reflect.Float64:
		return "a finite number"
	default:
		return "a whole number"
	}
}
