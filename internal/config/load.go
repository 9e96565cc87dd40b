package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

	"go.yaml.in/yaml/v4"

	"github.com/tacit/tacit/internal/store"
)

// Load reads a configuration file. The error lists every fault, and the warnings
// what is allowed but probably not meant; each starts with the file and line.
func Load(path string) (config *Config, warnings []string, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, nil, err
	}
	return parse(path, text)
}

func parse(path string, text []byte) (*Config, []string, error) {
	f := &file{path: path}
	var config *Config
	if root, ok := f.document(text); ok {
		config = readConfig(root)
	}
	if len(f.faults) > 0 {
		return nil, f.list(f.warnings), f.err()
	}
	return config, f.list(f.warnings), nil
}

// document returns the file's first YAML document, and refuses any more.
func (f *file) document(text []byte) (value, bool) {
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	var first, second yaml.Node
	err := decoder.Decode(&first)
	if errors.Is(err, io.EOF) || err == nil && len(first.Content) == 0 {
		f.faults = append(f.faults, remark{1, "the file holds no settings; write {} to keep every default"})
		return value{}, false
	}
	if err != nil {
		f.syntaxFault(err)
		return value{}, false
	}
	if err := decoder.Decode(&second); err == nil {
		f.faults = append(f.faults, remark{second.Line, "a second YAML document starts here; remove the --- and keep one"})
	} else if !errors.Is(err, io.EOF) {
		f.syntaxFault(err)
	}
	return value{file: f, node: first.Content[0], line: first.Content[0].Line}, true
}

func (f *file) syntaxFault(err error) {
	line, cause := 1, err.Error()
	if syntax, ok := errors.AsType[*yaml.LoadError](err); ok {
		line, cause = max(1, syntax.Mark.Line), syntax.Message
		if from := syntax.ContextMark.Line; from > 0 && from != line {
			cause += fmt.Sprintf(" (%s from line %d)", syntax.ContextMsg, from)
		}
	}
	f.faults = append(f.faults, remark{line, "this is not valid YAML: " + cause + "; check the indentation, and quote text that starts with { or holds a colon"})
}

func readConfig(root value) *Config {
	var defaults []value
	var tenants []entry
	console := defaultConsole()
	section{
		"console":  {read: console.read},
		"defaults": {read: func(v value) { defaults = []value{v} }},
		"tenants":  {read: func(v value) { tenants = v.entries() }},
	}.read(root)

	base := readTenant("", root, defaults)
	config := &Config{Console: console, Defaults: &base.Tenant, Tenants: map[string]*Tenant{}, drafts: map[string]*draft{"": base}}
	for _, tenant := range tenants {
		tenant.check(store.CheckTenantName(tenant.key))
		d := readTenant(tenant.key, tenant.value, append(defaults, tenant.value))
		config.Tenants[tenant.key], config.drafts[tenant.key] = &d.Tenant, d
	}
	if console.SSO.Issuer != "" && !config.Any(func(t *Tenant) bool { return t.SSORoles.any() }) {
		root.warn("console.sso lets nobody in, because no tenant has sso_roles")
	}
	return config
}

// Effective returns, as YAML, every setting that Load arrived at, inherited or
// not. It holds no secret, and a URL's password is masked.
func (c *Config) Effective() ([]byte, error) {
	var shown struct {
		Console  any            `yaml:"console"`
		Defaults any            `yaml:"defaults"`
		Tenants  map[string]any `yaml:"tenants"`
	}
	shown.Console, shown.Tenants = c.Console.keys(nil).show(), map[string]any{}
	for name, d := range c.drafts {
		if name == "" {
			shown.Defaults = d.keys().show()
		} else {
			shown.Tenants[name] = d.keys().show()
		}
	}
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err := cmp.Or(encoder.Encode(shown), encoder.Close())
	return text.Bytes(), err
}
