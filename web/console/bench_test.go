package console_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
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
	"github.com/tacit/tacit/otp"
)

// crowd stores copies of a simulated login, with other users, times and scores,
// over the last 90 days. One in twenty has an open case. One in a hundred is the
// model's own user's, and one in fifty from its device.
func crowd(b *testbed.Bed, model string, logins int) {
	random, now := rand.New(rand.NewPCG(1, 2)), b.Now()
	for from := 0; from < logins; from += 5000 {
		if err := b.Store.Write(b.T.Context(), func(tx *store.Tx) error {
			m := testbed.Must(tx.Verification(model))
			var user *store.User
			for i := from; i < min(logins, from+5000); i++ {
				if i%10 == 0 {
					user = testbed.Must(tx.User(m.Tenant, m.Tenant.UserRef(fmt.Sprint("crowd ", i))))
					user.ID = fmt.Sprint("crowd ", i)
					_ = tx.SaveUser(user)
				}
				at := now.Add(-time.Duration(float64(logins-i) / float64(logins) * float64(90*24*time.Hour)))
				v := &store.Verification{
					ID: store.NewVerificationID(at), Tenant: m.Tenant, User: user, NumberRef: m.Tenant.NumberRef(user.ID), Device: user.ID,
					Created: at, Decided: at, Decision: new(*m.Decision), Deliveries: m.Deliveries, Private: m.Private,
				}
				if i%50 == 1 {
					v.Device = m.Device
				}
				if i%100 == 1 {
					v.User, v.NumberRef = m.User, m.NumberRef
				}
				v.Challenge.Status, v.Decision.Outcome, v.Decision.Score = otp.Approved, fusion.Approve, 3*random.NormFloat64()
				if i%20 == 0 {
					c := &store.Case{
						Tenant: m.Tenant, UserRef: user.Ref, Opened: at, Updated: at, Outcome: fusion.StepUp, Score: v.Decision.Score, Latest: v.ID, Logins: 1, Unjudged: 1,
						Amount: float64(random.IntN(5000)), Currency: "GBP", Reasons: []string{fusion.Gates[random.IntN(len(fusion.Gates))], "place"},
					}
					_ = tx.SaveCase(c)
					v.Challenge.Status, v.Decision.Outcome, v.CaseID = otp.StepUp, fusion.StepUp, c.ID
				}
				tx.Tally(m.Tenant, at, tally.ShapeOf(v.Decision, []string{"", "genuine", "fraud"}[i%3]).Key(), 1)
				tx.Tally(m.Tenant, at, tally.Key(tally.Sent, fmt.Sprint(i%30)), 1)
				for _, signal := range v.Decision.Signals {
					tx.Tally(m.Tenant, at, tally.SignalKey(fusion.Scored(signal.Name, 1.5*random.NormFloat64(), "")), 1)
				}
				if err := cmp.Or(tx.SaveVerification(v), tx.SaveVerification(v)); err != nil { // as made, and as decided
					return err
				}
			}
			return nil
		}); err != nil {
			b.T.Fatal(err)
		}
	}
	if err := b.Store.FoldTallies(b.T.Context()); err != nil {
		b.T.Fatal(err)
	}
}

// BenchmarkCrowdedConsole times the pages that a crowd could slow, with TACIT_BENCH_LOGINS verifications stored, and then logins while pages load.
func BenchmarkCrowdedConsole(b *testing.B) {
	bed := testbed.New(b)
	c := bed.Customer(30)
	c.Phone = bed.World.Phone()
	v := c.Login(c.AtHome(), wire.StatusStepUp)
	crowd(bed, v.ID, testbed.Must(strconv.Atoi(cmp.Or(os.Getenv("TACIT_BENCH_LOGINS"), "20000"))))
	models := &registry.Registry{
		Store: bed.Store, Tenant: testbed.Must(bed.Store.Tenants(b.Context()))[0], Default: bed.Options.Engine, Protocol: evaluate.DefaultProtocol(),
		Now: func() time.Time { return bed.Now().AddDate(0, 0, -registry.ShadowDays) },
	}
	testbed.Must(models.Add(b.Context(), model.Shipped()))
	a := bed.Analyst("first", "acme", store.Admin)

	pages := []string{"", "?reason=replay&amount=1000&order=amount", "?order=score&page=20", "/logins/" + v.ID, "/overview", "/overview?days=90", "/what-if"}
	for _, page := range pages {
		b.Run("GET "+page[:min(len(page), 18)], func(b *testing.B) {
			for b.Loop() {
				a.Get(page).Is(200)
			}
		})
	}
	for name, text := range map[string]string{"user": "u1", "number": testbed.Number(1)} {
		b.Run("search by "+name, func(b *testing.B) {
			for b.Loop() {
				a.Post("/search", "text", text).Is(200)
			}
		})
	}

	next := 1000
	for _, analysts := range []int{0, 1} {
		b.Run(fmt.Sprintf("login beside %d busy analysts", analysts), func(b *testing.B) {
			var (
				stop     atomic.Bool
				browsing sync.WaitGroup
				took     []time.Duration
			)
			for range analysts {
				browsing.Go(func() {
					for i := 0; !stop.Load(); i++ {
						a.Get(pages[i%len(pages)])
					}
				})
			}
			for b.Loop() {
				next++
				began := time.Now()
				testbed.Must(bed.Bank.Login(b.Context(), wire.StartRequest{UserID: fmt.Sprint("new ", next), Phone: testbed.Number(next)}, nil))
				took = append(took, time.Since(began))
			}
			stop.Store(true)
			browsing.Wait()
			slices.Sort(took)
			b.ReportMetric(float64(took[len(took)*99/100].Microseconds())/1000, "p99-ms")
		})
	}
}
