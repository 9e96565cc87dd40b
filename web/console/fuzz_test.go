package console_test

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/testbed"
)

func FuzzQueriesAndForms(f *testing.F) {
	b := testbed.NewFuzzed(f)
	_, v := steppedUp(b.Bed, 1, "u1")
	admin, login := b.Analyst("admin", "acme", store.Admin), "/logins/"+v.ID
	calls := []struct{ method, path, fields string }{
		{http.MethodGet, "/", "outcome=step_up&amount=10&assignee=me&page=2&saved=1"},
		{http.MethodGet, "/audit", "before=9&analyst=1&text=case&from=2027-01-01&to=2027-01-31"},
		{http.MethodGet, "/overview", "days=7"},
		{http.MethodGet, "/what-if", "days=30&approve=1.25&deny=-4"},
		{http.MethodPost, "/search", "text=Case+%231"},
		{http.MethodPost, "/search", "text=%2B44+7400+000001"},
		{http.MethodPost, "/export", "query=state%3Dclosed"},
		{http.MethodPost, "/cases", "case=1.1&action=assign&assignee=me&query=page%3D1"},
		{http.MethodPost, login + "/assign", "case=1.2&assignee=0"},
		{http.MethodPost, login + "/verdict", "case=1.3&verdict=fraud&note=%3Cb%3E"},
		{http.MethodPost, login + "/revoke", "device=00&confirm=yes"},
	}
	for i, call := range calls {
		f.Add(uint(i), call.fields)
	}
	f.Fuzz(func(t *testing.T, which uint, fields string) {
		b.Input(t)
		form, _ := url.ParseQuery(fields) // it keeps the fields that are well formed
		call := calls[which%uint(len(calls))]
		if call.method == http.MethodGet {
			admin.Get(call.path + "?" + form.Encode()).Withstood()
			return
		}
		var pairs []string
		for name, values := range form {
			for _, value := range values {
				pairs = append(pairs, name, value)
			}
		}
		admin.Post(call.path, pairs...).Withstood()
	})
}
