package reference

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

var (
	wordStart     = regexp.MustCompile(`([a-z0-9])([A-Z])`)
	pathParameter = regexp.MustCompile(`\{[^}]+\}`)
)

// words splits a name in camel case.
func words(name, separator string) string {
	return wordStart.ReplaceAllString(name, "${1}"+separator+"${2}")
}

// label is a name in camel case as a heading: "API key" for apiKey.
func label(name string) string {
	text := strings.Replace(strings.ToLower(words(name, " ")), "api ", "API ", 1)
	return strings.ToUpper(text[:1]) + text[1:]
}

// variable is the shell variable that stands for a name: $API_KEY for apiKey.
func variable(name string) string {
	return "$" + strings.ToUpper(strings.ReplaceAll(words(name, "_"), "-", "_"))
}

func shellQuote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// curl returns the least command that makes the call.
func (o operation) curl(body node) string {
	address := pathParameter.ReplaceAllStringFunc(o.Path, func(name string) string { return variable(strings.Trim(name, "{}")) })
	lines := []string{`curl "$TACIT_URL` + address + `"`}
	if o.Method != http.MethodGet {
		lines[0] = `curl -X ` + o.Method + ` "$TACIT_URL` + address + `"`
	}
	if len(o.Credentials) > 0 {
		lines = append(lines, o.Credentials[0].curl)
	}
	for _, p := range o.Parameters {
		if p.Required && p.In == "query" {
			lines = append(lines, `--url-query "`+p.Name+"="+variable(p.Name)+`"`)
		} else if p.Required && p.In == "header" {
			lines = append(lines, `-H "`+p.Name+": "+variable(p.Name)+`"`)
		}
	}
	switch o.MediaType {
	case "":
	case "application/x-www-form-urlencoded":
		form, _ := sampler(firstChoice).value(body.get("schema"), deepest).(object)
		for _, m := range form {
			lines = append(lines, "--data-urlencode "+shellQuote(fmt.Sprintf("%s=%v", m.name, m.value)))
		}
	default:
		lines = append(lines, `-H "Content-Type: `+o.MediaType+`"`, "-d "+shellQuote(sampler(firstChoice).json(body, "  ")))
	}
	return strings.Join(lines, " \\\n  ")
}

// sampler makes up values, and is how it fills in an enumeration. A request must
// pick one choice; a reply lists them all, since its schema cannot say which comes.
type sampler func(choices []string) string

func firstChoice(choices []string) string { return choices[0] }
func everyChoice(choices []string) string { return strings.Join(choices, " | ") }

func (s sampler) json(content node, indent string) string {
	value, given := written(content, "example")
	if !given {
		value = s.value(content.get("schema"), deepest)
	}
	text, err := json.MarshalIndent(value, indent, "  ")
	if err != nil {
		return ""
	}
	return string(text)
}

func written(n node, key string) (value any, ok bool) {
	at := n.get(key)
	ok = at.exists() && at.at.Decode(&value) == nil
	return value, ok
}

// value returns a schema's own example, or else a small value of its shape.
func (s sampler) value(annotated node, depth int) any {
	schema := unwrap(annotated)
	for _, key := range []string{"example", "default"} {
		if value, ok := written(schema, key); ok {
			return value
		}
	}
	switch enum, kind := schema.texts("enum"), schema.text("type"); {
	case kind == "string" && len(enum) > 0:
		return s(enum)
	case schema.text("format") == "date-time":
		return "2027-01-15T09:30:00Z"
	case kind == "string":
		return "string"
	case kind == "integer", kind == "number":
		return 0
	case kind == "boolean":
		return true
	case kind == "array":
		return []any{s.value(schema.get("items"), depth)}
	default:
		return s.object(schema, depth)
	}
}

// object has the required properties, or the first if none is.
func (s sampler) object(schema node, depth int) (members object) {
	required := schema.texts("required")
	for name, property := range schema.get("properties").entries() {
		if depth > 0 && (slices.Contains(required, name) || len(required)+len(members) == 0) {
			members = append(members, member{name, s.value(property, depth-1)})
		}
	}
	return members
}

// object is a JSON object that keeps its order.
type object []member

type member struct {
	name  string
	value any
}

func (o object) MarshalJSON() ([]byte, error) {
	members := make([]string, len(o))
	for i, m := range o {
		single, err := json.Marshal(map[string]any{m.name: m.value})
		if err != nil {
			return nil, err
		}
		members[i] = string(single[1 : len(single)-1])
	}
	return []byte("{" + strings.Join(members, ",") + "}"), nil
}
