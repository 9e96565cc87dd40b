package report

import (
	_ "embed" // for the page
	"html/template"
	"io"

	"github.com/tacit/tacit/internal/evaluate"
)

//go:embed page.html
var pageText string

var page = template.Must(template.New("page").Funcs(template.FuncMap{
	"method": method, "advice": advice, "heading": heading, "lines": lines, "plates": plates,
	"columns": func() []string { return columns },
	"legend":  func() string { return legend },
}).Parse(pageText))

// HTML writes the report as one page, which loads nothing and runs no script.
func HTML(out io.Writer, r *evaluate.Report) error { return page.Execute(out, r) }
