package formats

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"github.com/tacit/tacit/internal/evaluate"
	"github.com/tacit/tacit/internal/model"
	"github.com/tacit/tacit/internal/registry"
	"github.com/tacit/tacit/internal/scoring"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/testbed"
)

// A tenant's models came after 0.1.0, so this file stands apart from the one that every release can run.
func init() {
	laterSteps = append(laterSteps, addModel)
	laterRecords = append(laterRecords, func(tx *store.Tx, t *store.Tenant, add func(string, any)) {
		for _, m := range testbed.Must(tx.Models(t)).All {
			add("models", m)
			add("model files", fmt.Sprintf("%x", sha256.Sum256(testbed.Must(tx.ModelFile(t, m.Version)))))
			add("cohort members", testbed.Must(tx.Members(t, m.Version)))
		}
	})
}

// addModel puts a model in shadow, in which each customer stands for one person of a simulated cohort.
func addModel(b *testbed.Bed, customers []*testbed.Customer) {
	ctx := b.T.Context()
	t := testbed.Must(b.Store.Tenants(ctx))[0]
	m := testbed.Must(model.Decode(train(b)))
	fit := m.Signals["pickup"]
	m.Tenant, fit.Members = t.ModelMark(), map[string][]string{}
	for kind, people := range fit.Cohorts {
		fit.Cohorts[kind] = people[:len(customers)]
		for _, c := range customers {
			fit.Members[kind] = append(fit.Members[kind], hex.EncodeToString(t.UserRef(c.Start.UserID)))
		}
	}
	m.Signals["pickup"] = fit
	models := registry.Registry{Store: b.Store, Tenant: t, Default: scoring.Shipped(), Protocol: evaluate.DefaultProtocol(), Now: b.Now}
	testbed.Must(models.Add(ctx, m))
}
