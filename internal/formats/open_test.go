package formats

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tacit/tacit/api/wire"
	"github.com/tacit/tacit/internal/model"
	"github.com/tacit/tacit/internal/scoring"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/testbed"
	"github.com/tacit/tacit/internal/testbed/pgtest"
)

func unpack(dir, name string) []byte {
	packed := testbed.Must(os.ReadFile(filepath.Join(dir, name+".gz")))
	return testbed.Must(io.ReadAll(testbed.Must(gzip.NewReader(bytes.NewReader(packed)))))
}

func TestEveryReleaseOpensWhole(t *testing.T) {
	manifests := testbed.Must(filepath.Glob("testdata/*/" + manifestFile + ".gz"))
	if len(manifests) < 2 {
		t.Fatal("fixtures are missing")
	}
	for _, path := range manifests {
		dir := filepath.Dir(path)
		t.Run(filepath.Base(dir)+"/sqlite", func(t *testing.T) { opensWhole(t, dir, "") })
		t.Run(filepath.Base(dir)+"/postgres", func(t *testing.T) { opensWhole(t, dir, pgtest.URL(t)) })
	}
}

func opensWhole(t *testing.T, dir, url string) {
	var m manifest
	check(json.Unmarshal(unpack(dir, manifestFile), &m))
	trained := testbed.Must(model.Decode(unpack(dir, modelFile)))
	if version := testbed.Must(trained.Version()); version != m.ModelVersion || len(trained.Signals["pickup"].Cohorts) == 0 {
		t.Errorf("the model %s reads back as %s, or has no cohort", m.ModelVersion, version)
	}
	b := testbed.New(t, testbed.OnSQLite, kept, func(b *testbed.Bed) {
		for _, name := range []string{store.DatabaseFile, store.MasterKeyFile} {
			check(os.WriteFile(filepath.Join(b.Dir, name), unpack(dir, name), 0o600))
		}
		if b.URL = url; url != "" {
			check(store.Move(t.Context(), store.Options{Dir: b.Dir, URL: url}, func(string, int64) {}))
		}
	})
	b.Bank.Key = m.APIKey
	b.Wait(m.Now.Sub(b.Now()))
	holds(t, "records", records(b, m), migrated(m.Records.(map[string]any)))

	if id := start(b).ID; id != m.Pending {
		t.Errorf("the stored reply was not replayed: %s", id)
	}
	b.Call("POST", "/v1/verifications/"+m.Pending+"/check", testbed.JSON{"code": m.Code}).Verification(wire.StatusApproved)

	b.Options.Engine = testbed.Must(scoring.New(trained))
	b.Restart()
	b.Wait(24 * time.Hour)
	v := b.Customer(0).Login(m.Next, wire.StatusApproved)
	scored := map[string]bool{}
	for _, s := range v.Decision.Signals {
		scored[s.Name] = s.Score != nil && *s.Score > 0
	}
	if v.Decision.Profile != "ready" || !scored["pickup"] || !scored["place"] {
		t.Errorf("the profile did not know its owner: %s", testbed.Must(json.Marshal(v.Decision)))
	}
	check(b.Store.Read(t.Context(), func(tx *store.Tx) error {
		stored := testbed.Must(tx.Verification(v.ID))
		if testbed.Must(tx.Models(stored.Tenant)).In(store.Shadow) != nil && stored.Shadow == nil {
			t.Error("the tenant's model did not run")
		}
		return nil
	}))
}

// migrated restates what a release read in today's terms.
func migrated(records map[string]any) map[string]any {
	for _, session := range records["sessions"].([]any)[0].([]any) {
		fields := session.(map[string]any)
		if taught, ok := fields["Taught"].(float64); ok {
			fields["Lessons"] = slices.Repeat([]any{"gait"}, int(taught))
			delete(fields, "Taught")
		}
	}
	return records
}

// holds fails unless got has all that want does. It may have more fields, and list more signals.
func holds(t *testing.T, path string, got, want any) {
	t.Helper()
	switch want := want.(type) {
	case map[string]any:
		fields, _ := got.(map[string]any)
		for name, value := range want {
			holds(t, path+"."+name, fields[name], value)
		}
	case []any:
		items, _ := got.([]any)
		if strings.HasSuffix(path, ".signals") {
			items = slices.DeleteFunc(items, func(item any) bool {
				return !slices.ContainsFunc(want, func(w any) bool { return w.(map[string]any)["name"] == item.(map[string]any)["name"] })
			})
		}
		if len(items) != len(want) {
			t.Errorf("%s has %d items, want %d", path, len(items), len(want))
			return
		}
		for i := range want {
			holds(t, fmt.Sprintf("%s[%d]", path, i), items[i], want[i])
		}
	default:
		if got != want {
			t.Errorf("%s is %v, want %v", path, got, want)
		}
	}
}
