package api_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/tacit/tacit/api/wire"
	"github.com/tacit/tacit/internal/testbed"
)

func TestAProblemsTypeLeadsToItsRowInTheReference(t *testing.T) {
	b := testbed.New(t)
	var problem wire.Problem
	if err := json.Unmarshal(b.Start(nil).Post("check", JSON{"code": "1"}).Is(422).Body, &problem); err != nil {
		t.Fatal(err)
	}
	path, anchor, _ := strings.Cut(problem.Type, "#")
	if page := b.Request("", http.MethodGet, path, nil).Is(200).Body; !strings.Contains(string(page), `<tr id="`+anchor+`">`) {
		t.Errorf("%s leads nowhere", problem.Type)
	}
}
