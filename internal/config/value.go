package config

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// file gathers what there is to say about one configuration file.
type file struct {
	path             string
	faults, warnings []remark
}

type remark struct {
	line int
	text string
}

// list orders remarks by line. The defaults are read for every tenant, so it drops repeats.
func (f *file) list(remarks []remark) (lines []string) {
	slices.SortFunc(remarks, func(a, b remark) int { return cmp.Or(a.line-b.line, strings.Compare(a.text, b.text)) })
	for _, r := range slices.Compact(slices.Clone(remarks)) {
		lines = append(lines, fmt.Sprintf("%s:%d: %s", f.path, r.line, r.text))
	}
	return lines
}

func (f *file) err() error { return errors.New(strings.Join(f.list(f.faults), "\n")) }

// value is a place in the file. A scalar is always taken as the text that was
// written, never as the type that YAML would guess, so NO stays Norway and
// +447400123456 keeps its plus.
type value struct {
	file *file
	node *yaml.Node
	// path is the keys that lead here, and line is that of the last.
	path string
	line int
}

func (v value) remark(format string, args ...any) remark {
	return remark{v.line, cmp.Or(v.path, "the file") + ": " + fmt.Sprintf(format, args...)}
}

func (v value) refuse(format string, args ...any) {
	v.file.faults = append(v.file.faults, v.remark(format, args...))
}

func (v value) warn(format string, args ...any) {
	v.file.warnings = append(v.file.warnings, v.remark(format, args...))
}

// check refuses the value if there is an error, and reports whether there was none.
func (v value) check(err error) bool {
	if err != nil {
		v.refuse("%v", err)
	}
	return err == nil
}

// is refuses a value of another kind, an empty one, and YAML's indirections.
func (v value) is(kind yaml.Kind, want string) bool {
	switch n := v.node; {
	case n.Kind == yaml.AliasNode || n.Anchor != "" || n.Style&yaml.TaggedStyle != 0:
		v.refuse("YAML anchors, aliases and tags are not supported; quote text that starts with &, * or !, and share settings through defaults")
	case n.Kind == yaml.ScalarNode && (n.ShortTag() == "!!null" || strings.TrimSpace(n.Value) == ""):
		v.refuse("has no value; give it %s, or remove it", want)
	case n.Kind == yaml.MappingNode && n.Style&yaml.FlowStyle != 0 && kind == yaml.ScalarNode:
		v.refuse("must be %s; quote text that starts with {", want)
	case n.Kind != kind:
		v.refuse("must be %s", want)
	default:
		return true
	}
	return false
}

func (v value) text() (string, bool) {
	if !v.is(yaml.ScalarNode, "a single value") {
		return "", false
	}
	// In `name: Bank #1` the end of the text would be lost as a comment.
	if comment := strings.TrimLeft(v.node.LineComment, "#"); v.node.Style == 0 && comment != "" && comment[0] != ' ' && comment[0] != '\t' {
		v.refuse("is cut short by a #; quote the value, or put a space after the # of a comment")
		return "", false
	}
	return strings.TrimSpace(v.node.Value), true
}

func (v value) items() (items []value) {
	if v.is(yaml.SequenceNode, "a list") {
		for i, node := range v.node.Content {
			items = append(items, value{v.file, node, fmt.Sprintf("%s[%d]", v.path, i+1), node.Line})
		}
	}
	return items
}

type entry struct {
	key string
	value
}

// entries returns a mapping's keys in order, and refuses those that repeat.
func (v value) entries() []entry {
	return v.entriesBy(func(key string) (string, error) { return key, nil })
}

// entriesBy is entries for keys that can be spelt in several ways, or wrongly.
func (v value) entriesBy(canonical func(string) (string, error)) (entries []entry) {
	if !v.is(yaml.MappingNode, "keys with values") {
		return nil
	}
	seen := map[string]int{}
	for pair := range slices.Chunk(v.node.Content, 2) {
		name := pair[0]
		if !(value{v.file, name, v.path, name.Line}).is(yaml.ScalarNode, "a plain key") {
			continue
		}
		child := value{v.file, pair[1], strings.TrimPrefix(v.path+"."+name.Value, "."), name.Line}
		key, err := canonical(name.Value)
		if !child.check(err) {
			continue
		}
		if line, repeated := seen[key]; repeated {
			child.refuse("repeats the key on line %d", line)
		}
		seen[key] = name.Line
		entries = append(entries, entry{key, child})
	}
	return entries
}
