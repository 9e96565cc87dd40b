package console_test

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/tacit/tacit/api/wire"
	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/evaluate"
	"github.com/tacit/tacit/internal/model"
	"github.com/tacit/tacit/internal/registry"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/tally"
	"github.com/tacit/tacit/internal/testbed"
	"github.com/tacit/tacit/internal/testbed/chromium"
)

// scoreDays counts a hundred simulated scores of the total, the pickup and the place on each of some days.
func scoreDays(b *testbed.Bed, tenant *store.Tenant, days int, pickupMean float64) {
	random := rand.New(rand.NewPCG(1, uint64(b.Now().Unix())))
	for range days {
		b.Wait(24 * time.Hour)
		if err := b.Store.Write(b.T.Context(), func(tx *store.Tx) error {
			for range 100 {
				pickup, place := pickupMean+random.NormFloat64(), 2+random.NormFloat64()
				tx.Tally(tenant, b.Now(), tally.SignalKey(fusion.Scored("pickup", pickup, "")), 1)
				tx.Tally(tenant, b.Now(), tally.SignalKey(fusion.Scored("place", place, "")), 1)
				tx.Tally(tenant, b.Now(), tally.ShapeOf(&fusion.Decision{Outcome: fusion.Approve, Profile: fusion.Ready, Score: pickup + place}, "").Key(), 1)
			}
			return nil
		}); err != nil {
			b.T.Fatal(err)
		}
	}
}

func TestTheOverviewFollowsTheModel(t *testing.T) {
	b, tab := testbed.New(t), chromium.Desktop(t)
	tenant := testbed.Must(b.Store.Tenants(t.Context()))[0]
	models := &registry.Registry{Store: b.Store, Tenant: tenant, Default: b.Options.Engine, Protocol: evaluate.DefaultProtocol(), Now: b.Now}
	shows := func(card string, wants ...string) {
		t.Helper()
		tab.Go(atConsole(b, tab) + "/overview")
		text := strings.Join(strings.Fields(tab.Text(card)), " ")
		for _, want := range wants {
			if !strings.Contains(text, want) {
				t.Errorf("%q is not in: %s", want, text)
			}
		}
	}
	c := b.Customer(6)
	b.Work()
	shows("#model", b.Options.Engine.Version(), "the default", "too little data", "found 1.", "No model is in shadow")

	scoreDays(b, tenant, 14, -1)
	shows("#drift", "Steady")
	testbed.Must(models.Add(t.Context(), &model.Model{}))
	testbed.Must(models.Promote(t.Context(), true))
	scoreDays(b, tenant, 7, 2)
	shows("#drift", "Too few logins") // rather than the last model's scores

	// A shift of one standard deviation has an index near 1, and it stays against the first weeks.
	scoreDays(b, tenant, 21, 2)
	scoreDays(b, tenant, 40, 1)
	shows("#drift", "Pickup +2.0 +1.0 1.0", "Drifted Place +2.0 +2.0 0.0", "Steady")

	shadow := testbed.Must(models.Add(t.Context(), model.Shipped())).Candidate
	v := c.Login(c.AtHome(), wire.StatusApproved)
	c.Phone = b.World.Phone()
	c.Login(c.AtHome(), wire.StatusStepUp)
	shows("#model", "priors-1 decides", "added 68 days ago", shadow, "100.0% of 2 logins", "Shadow 50.0% 0.0%")
	tab.Audit("overview-models")
	tab.Screenshot("overview-models")
	phone := chromium.Phone(t)
	phone.Go(atConsole(b, phone) + "/overview")
	phone.Audit("overview-models-phone")
	phone.Screenshot("overview-models-phone")
	tab.Go(atConsole(b, tab) + "/logins/" + v.ID)
	if text := tab.Text("main"); !strings.Contains(text, "In shadow, model "+shadow) {
		t.Error(text)
	}
}
