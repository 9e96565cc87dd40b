package api

import (
	"net/http"

	"github.com/tacit/tacit"
	"github.com/tacit/tacit/web/reference"
)

// referencePage serves /docs, where each problem document's type leads.
func referencePage() http.HandlerFunc {
	var problems []reference.Problem
	for kind, problem := range problemTypes {
		problems = append(problems, reference.Problem{Code: string(kind), Title: problem.title, Status: problem.status})
	}
	return reference.Handler(tacit.OpenAPI, problems)
}
