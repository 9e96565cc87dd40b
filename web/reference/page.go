package reference

import (
	"cmp"
	"html/template"
	"slices"
	"strings"
)

// page is what page.html shows.
type page struct {
	Title, Version, Description string
	Style                       template.CSS
	Credentials                 []credential
	Groups                      []*group
	Schemas                     []field
	Problems                    []Problem
}

// credential is a security scheme, with the header and the curl option that present it.
type credential struct{ Name, Description, Header, curl string }

type group struct {
	Name, Anchor, Description string
	Operations                []operation
}

type operation struct {
	Anchor, Method, Path, Summary, Description string
	// Credentials are alternatives. An open operation has none.
	Credentials      []credential
	Parameters, Body []field
	MediaType        string
	Replies          []reply
	Curl             string
	// Sample is the least body of a successful reply, or "".
	Sample string
}

type reply struct{ Status, Description, Schema string }

var methods = []string{"get", "head", "post", "put", "patch", "delete"}

func newPage(spec node) *page {
	info, components := spec.get("info"), spec.get("components")
	p := &page{Title: info.text("title"), Version: info.text("version"), Description: info.text("description")}
	for name, scheme := range components.get("securitySchemes").entries() {
		p.Credentials = append(p.Credentials, newCredential(name, scheme))
	}
	for _, tag := range spec.get("tags").items() {
		p.group(tag.text("name")).Description = tag.text("description")
	}
	for path, item := range spec.get("paths").entries() {
		for method, op := range item.entries() {
			if slices.Contains(methods, method) {
				g := p.group(append(op.texts("tags"), "Other")[0])
				g.Operations = append(g.Operations, newOperation(spec, path, method, item))
			}
		}
	}
	for name, schema := range components.get("schemas").entries() {
		p.Schemas = append(p.Schemas, newField(name, schema, deepest))
	}
	return p
}

func (p *page) group(name string) *group {
	if i := slices.IndexFunc(p.Groups, func(g *group) bool { return g.Name == name }); i >= 0 {
		return p.Groups[i]
	}
	g := &group{Name: name, Anchor: "tag-" + strings.ToLower(strings.ReplaceAll(name, " ", "-"))}
	p.Groups = append(p.Groups, g)
	return g
}

func newCredential(name string, scheme node) credential {
	c := credential{Name: label(name), Description: scheme.text("description")}
	switch secret := variable(name); scheme.text("scheme") {
	case "basic":
		c.Header, c.curl = "Authorization: Basic …", `-u "$USERNAME:`+secret+`"`
		return c
	case "bearer":
		c.Header = "Authorization: Bearer " + secret
	default:
		c.Header = scheme.text("name") + ": " + secret
	}
	c.curl = `-H "` + c.Header + `"`
	return c
}

func newOperation(spec node, path, method string, item node) operation {
	op := item.get(method)
	o := operation{
		Anchor: "op-" + cmp.Or(op.text("operationId"), method+path), Method: strings.ToUpper(method), Path: path,
		Summary: cmp.Or(op.text("summary"), path), Description: op.text("description"),
	}
	for _, requirement := range cmp.Or(op.get("security"), spec.get("security")).items() {
		if name, _ := requirement.first(); name != "" {
			o.Credentials = append(o.Credentials, newCredential(name, spec.get("components").get("securitySchemes").get(name)))
		}
	}
	for _, parameter := range append(item.get("parameters").items(), op.get("parameters").items()...) {
		f := newField(parameter.text("name"), parameter.get("schema"), deepest)
		f.In, f.Required = parameter.text("in"), parameter.text("required") == "true"
		f.Description = cmp.Or(parameter.text("description"), f.Description)
		o.Parameters = append(o.Parameters, f)
	}
	mediaType, body := op.get("requestBody").get("content").first()
	o.MediaType, o.Body = mediaType, properties(body.get("schema"), deepest)
	o.Curl = o.curl(body)
	for status, response := range op.get("responses").entries() {
		mediaType, content := response.get("content").first()
		o.Replies = append(o.Replies, reply{status, response.text("description"), content.get("schema").name})
		if o.Sample == "" && strings.HasPrefix(status, "2") && mediaType == "application/json" {
			o.Sample = sampler(everyChoice).json(content, "")
		}
	}
	return o
}
