package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/evaluate"
	"github.com/tacit/tacit/internal/model"
	"github.com/tacit/tacit/internal/registry"
	"github.com/tacit/tacit/internal/testbed"
)

func TestEvalMeasuresTheLiveModel(t *testing.T) {
	bed := testbed.New(t, testbed.OnSQLite)
	bed.Customer(4)
	tenant := testbed.Must(findTenant(t.Context(), bed.Store, "acme"))
	models := &registry.Registry{Store: bed.Store, Tenant: tenant, Default: bed.Options.Engine, Protocol: evaluate.DefaultProtocol(), Now: bed.Now}
	testbed.Must(models.Add(t.Context(), &model.Model{}))
	live := testbed.Must(models.Promote(t.Context(), true)).Candidate
	eval := &evalCommand{liveFlags: liveFlags{storeFlags: storeFlags{Data: bed.Dir}, Tenant: "acme", People: 9}, Enrol: 3, Probes: 1}
	if got := testbed.Must(eval.evaluate(t.Context())).Model; got != live {
		t.Errorf("model %s was measured, not %s", got, live)
	}
}

func TestServeRefusesATenantsModel(t *testing.T) {
	path := filepath.Join(t.TempDir(), "acme.model")
	if err := os.WriteFile(path, testbed.Must((&model.Model{Tenant: "a mark"}).Encode()), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := (&serveCommand{Countries: []string{"GB"}, Model: path, listenFlags: listenFlags{Listen: "nowhere"}}).Run(t.Context()); err == nil || !strings.Contains(err.Error(), "tacit model add") {
		t.Error(err)
	}
}
