// Package reference renders an OpenAPI description as one page, which runs no
// script and makes no other request.
package reference

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	_ "embed" // for the directives below
	"encoding/base64"
	"fmt"
	"html/template"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"go.yaml.in/yaml/v4"
)

var (
	//go:embed page.html
	pageTemplate string
	//go:embed style.css
	style string
)

// Problem is a type of problem document. Its Code is its anchor on the page.
type Problem struct {
	Code, Title string
	Status      int
}

// Handler serves the page, which it renders when first asked.
func Handler(openAPI []byte, problems []Problem) http.HandlerFunc {
	rendered := sync.OnceValues(func() ([]byte, error) { return render(openAPI, problems) })
	digest := sha256.Sum256([]byte(style))
	policy := "default-src 'none'; style-src 'sha256-" + base64.StdEncoding.EncodeToString(digest[:]) +
		"'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
	return func(w http.ResponseWriter, _ *http.Request) {
		body, err := rendered()
		if err != nil {
			http.Error(w, "the reference cannot be rendered: "+err.Error(), http.StatusInternalServerError)
			return
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "no-referrer")
		_, _ = w.Write(body)
	}
}

func render(openAPI []byte, problems []Problem) ([]byte, error) {
	var document yaml.Node
	if err := yaml.Unmarshal(openAPI, &document); err != nil {
		return nil, fmt.Errorf("reading the description: %w", err)
	}
	layout, err := template.New("page").Funcs(template.FuncMap{"markdown": markdown, "lower": strings.ToLower}).Parse(pageTemplate)
	if err != nil {
		return nil, err
	}
	p := newPage(rootOf(&document))
	p.Style = template.CSS(style)
	p.Problems = slices.SortedFunc(slices.Values(problems), func(a, b Problem) int {
		return cmp.Or(a.Status-b.Status, strings.Compare(a.Code, b.Code))
	})
	var body bytes.Buffer
	err = layout.Execute(&body, p)
	return body.Bytes(), err
}

// markdown is safe to embed, because goldmark leaves out raw HTML and script links.
func markdown(text string) (template.HTML, error) {
	var html strings.Builder
	err := goldmark.Convert([]byte(text), &html)
	return template.HTML(html.String()), err
}
