package reference

import (
	"cmp"
	"fmt"
	"slices"
)

// field is a parameter, a property or a whole schema.
type field struct {
	Name, Type, Description string
	// Schema names the component that describes the field or its items, if one does.
	Schema string
	// In is where a parameter goes.
	In           string
	Required     bool
	Enum, Limits []string
	Fields       []field
}

// deepest is how many levels of objects are unfolded, which ends a schema that holds itself.
const deepest = 5

var limitWords = [][2]string{
	{"default", "default %s"}, {"minimum", "at least %s"}, {"maximum", "at most %s"},
	{"minLength", "length ≥ %s"}, {"maxLength", "length ≤ %s"}, {"minItems", "items ≥ %s"}, {"maxItems", "items ≤ %s"},
	{"maxProperties", "keys ≤ %s"}, {"pattern", "matches %s"},
}

// unwrap sees through an allOf of one, which is how OpenAPI 3.0 annotates a reference.
func unwrap(schema node) node {
	if parts := schema.get("allOf").items(); len(parts) == 1 {
		return parts[0]
	}
	return schema
}

func newField(name string, annotated node, depth int) field {
	schema := unwrap(annotated)
	f := field{
		Name: name, Type: cmp.Or(schema.text("format"), schema.text("type"), "object"), Schema: schema.name,
		Description: cmp.Or(annotated.text("description"), schema.text("description")), Enum: schema.texts("enum"),
	}
	if items := schema.get("items"); items.exists() {
		item := newField(name, items, depth)
		f.Type, f.Schema, f.Enum, f.Fields = "array of "+item.Type+"s", item.Schema, item.Enum, item.Fields
	} else if depth > 0 {
		f.Fields = properties(schema, depth-1)
	}
	if schema.text("nullable") == "true" {
		f.Type += " or null"
	}
	for _, words := range limitWords {
		if limit := schema.text(words[0]); limit != "" {
			f.Limits = append(f.Limits, fmt.Sprintf(words[1], limit))
		}
	}
	return f
}

func properties(schema node, depth int) (fields []field) {
	for _, part := range schema.get("allOf").items() {
		fields = append(fields, properties(part, depth)...)
	}
	required := schema.texts("required")
	for name, property := range schema.get("properties").entries() {
		f := newField(name, property, depth)
		f.Required = slices.Contains(required, name)
		fields = append(fields, f)
	}
	return fields
}
