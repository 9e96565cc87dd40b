package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/model"
	"github.com/tacit/tacit/internal/testbed"
)

func TestServeRefusesATenantsModel(t *testing.T) {
	path := filepath.Join(t.TempDir(), "acme.model")
	if err := os.WriteFile(path, testbed.Must((&model.Model{Tenant: "a mark"}).Encode()), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := (&serveCommand{Countries: []string{"GB"}, Model: path, Listen: "nowhere"}).Run(t.Context()); err == nil || !strings.Contains(err.Error(), "tacit model add") {
		t.Error(err)
	}
}
