package config

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// setting ties a key to a field: read takes it from the file, and show gives it
// back as the file would spell it, or nil if it is not set.
type setting struct {
	read func(value)
	show func() any
}

// section is the keys of one mapping. Reading it changes only the keys that are
// present, which is how a tenant inherits.
type section map[string]setting

func (s section) setting() setting { return setting{s.read, s.show} }

func (s section) read(v value) {
	for _, e := range v.entries() {
		if known, ok := s[e.key]; ok {
			known.read(e.value)
		} else {
			e.refuse("unknown key; %s", s.hint(e.key))
		}
	}
}

func (s section) show() any {
	shown := map[string]any{}
	for key, known := range s {
		if value := known.show(); value != nil {
			shown[key] = value
		}
	}
	return shown
}

// hint names the key that a slip of up to two letters, or a third of them, would explain.
func (s section) hint(key string) string {
	keys := slices.Sorted(maps.Keys(s))
	distance := func(known string) int { return levenshtein.ComputeDistance(strings.ToLower(key), known) }
	if nearest := slices.MinFunc(keys, func(a, b string) int { return distance(a) - distance(b) }); distance(nearest) <= max(2, len(nearest)/3) {
		return fmt.Sprintf("did you mean %s?", nearest)
	}
	return "the keys here are " + strings.Join(keys, ", ")
}

// form is how values of one type are spelt.
type form[T any] struct {
	parse func(string) (T, error)
	show  func(T) any
}

// origins lists where fields were set, oldest first.
type origins []origin

type origin struct {
	field any // a pointer
	value
}

// last returns where the most recent of some fields was set, which is the place
// to blame when they disagree. It is otherwise if none was.
func (o origins) last(otherwise value, fields ...any) value {
	for _, set := range slices.Backward(o) {
		if slices.Contains(fields, set.field) {
			return set.value
		}
	}
	return otherwise
}

func (f form[T]) read(v value) (parsed T, ok bool) {
	text, ok := v.text()
	if !ok {
		return parsed, false
	}
	parsed, err := f.parse(text)
	return parsed, v.check(err)
}

// at returns the setting of a field that has this form.
func (f form[T]) at(field *T, o *origins) setting {
	return setting{
		read: func(v value) {
			if parsed, ok := f.read(v); ok {
				*field, *o = parsed, append(*o, origin{field, v})
			}
		},
		show: func() any { return f.show(*field) },
	}
}

// listAt returns the setting of a list, which replaces an inherited one whole.
func (f form[T]) listAt(field *[]T) setting {
	return setting{
		read: func(v value) {
			*field = nil
			for _, item := range v.items() {
				if parsed, ok := f.read(item); ok {
					*field = append(*field, parsed)
				}
			}
		},
		show: func() any {
			shown := []any{}
			for _, item := range *field {
				shown = append(shown, f.show(item))
			}
			return shown
		},
	}
}

// none undoes an inherited value. An empty value cannot, since it is usually a slip.
const none = "none"

// optional lets a form's zero value be spelt none.
func optional[T comparable](f form[T]) form[T] {
	var zero T
	return form[T]{
		parse: func(text string) (T, error) {
			if strings.EqualFold(text, none) {
				return zero, nil
			}
			parsed, err := f.parse(text)
			if err != nil {
				err = fmt.Errorf("%w (or write none)", err)
			}
			return parsed, err
		},
		show: func(value T) any {
			if value == zero {
				return none
			}
			return f.show(value)
		},
	}
}
