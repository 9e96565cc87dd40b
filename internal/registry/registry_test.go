package registry_test

import (
	"database/sql"
	"encoding/hex"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tacit/tacit/api/wire"
	"github.com/tacit/tacit/behavior/pickup"
	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/capture"
	"github.com/tacit/tacit/internal/evaluate"
	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/history"
	"github.com/tacit/tacit/internal/model"
	"github.com/tacit/tacit/internal/registry"
	"github.com/tacit/tacit/internal/scoring"
	"github.com/tacit/tacit/internal/signal"
	"github.com/tacit/tacit/internal/simulate"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/tally"
	"github.com/tacit/tacit/internal/testbed"
	"github.com/tacit/tacit/internal/tune"
)

// bank is a running service with simulated customers, and a registry that opened its database apart, as a command does.
type bank struct {
	*testbed.Bed
	*registry.Registry
	fitted, reserved []customer
}

type customer struct {
	*testbed.Customer
	person simulate.Person
}

// newBank gives each customer seven confirmed logins.
func newBank(t testing.TB, fitted, reserved int) *bank {
	bed := testbed.New(t)
	db := testbed.Must(store.Open(t.Context(), store.Options{Dir: bed.Dir, URL: bed.URL}))
	t.Cleanup(func() { _ = db.Close() })
	b := &bank{Bed: bed, Registry: &registry.Registry{
		Store: db, Tenant: testbed.Must(db.Tenants(t.Context()))[0], Default: scoring.Shipped(), Protocol: evaluate.DefaultProtocol(), Now: bed.Now,
	}}
	b.Protocol.Rivals = 5
	random := rand.New(rand.NewPCG(1, 2))
	between := func(low, high float64) float64 { return low + (high-low)*random.Float64() }
	next := 0
	for i := range fitted + reserved {
		c := customer{bed.Customer(0), simulate.Person{
			Seconds: between(0.8, 1.6), Height: between(0.25, 0.4), Tilt: between(0.6, 1.2), Roll: between(-0.9, 0.9), Yaw: between(-0.8, 0.8), Reach: between(-0.14, 0.14),
		}}
		for found := false; !found; next++ {
			c.Start.UserID, c.Start.Phone = fmt.Sprint("u", next), testbed.Number(i)
			found = capture.Reserved(hex.EncodeToString(b.Tenant.UserRef(c.Start.UserID))) == (i >= fitted)
		}
		if i < fitted {
			b.fitted = append(b.fitted, c)
		} else {
			b.reserved = append(b.reserved, c)
		}
	}
	for range 7 {
		for _, c := range slices.Concat(b.fitted, b.reserved) {
			if v := b.login(c, c.person); v.Status != wire.StatusApproved {
				c.Feedback(v, wire.VerdictGenuine)
			}
		}
		bed.Wait(24 * time.Hour)
	}
	return b
}

func (b *bank) recording(c customer, holder simulate.Person) *evidence.Evidence {
	return b.World.Login(holder, c.Phone, c.Home)
}

func (b *bank) login(c customer, holder simulate.Person) *wire.Verification {
	b.Wait(time.Minute)
	return testbed.Must(b.Bank.Login(b.T.Context(), c.Start, b.recording(c, holder)))
}

// stored logs in, and returns what was kept.
func (b *bank) stored(c customer, holder simulate.Person) (v *store.Verification) {
	id := b.login(c, holder).ID
	b.read(func(tx *store.Tx) { v = testbed.Must(tx.Verification(id)) })
	return v
}

func (b *bank) read(look func(*store.Tx)) {
	if err := b.Bed.Store.Read(b.T.Context(), func(tx *store.Tx) error { look(tx); return nil }); err != nil {
		b.T.Fatal(err)
	}
}

func (b *bank) status() (s registry.Status) {
	b.read(func(tx *store.Tx) { s = testbed.Must(b.Service.Engines().Status(tx, b.Tenant)) })
	return s
}

func (b *bank) fit() *model.Model {
	m, _, err := tune.Job{
		Base: model.Shipped(), Signals: []signal.Signal{pickup.Signal{}}, Mark: b.Tenant.ModelMark(), Logins: history.Logins{Store: b.Bed.Store, Tenant: b.Tenant}.Of,
	}.Fit(b.T.Context())
	if err != nil {
		b.T.Fatal(err)
	}
	return m
}

func (b *bank) promote(m *model.Model) string {
	testbed.Must(b.Add(b.T.Context(), m))
	return testbed.Must(b.Promote(b.T.Context(), true)).Candidate
}

// biased returns a model whose pickup scores are all the same.
func biased(bias float64) *model.Model {
	fit := model.Fit{Calibrations: map[string]signal.Calibration{}}
	for scale, prior := range (pickup.Signal{}).Traits().Priors {
		fit.Calibrations[scale] = signal.Calibration{Bias: bias, Weights: make([]float64, len(prior.Weights))}
	}
	return &model.Model{Signals: map[string]model.Fit{pickup.Name: fit}}
}

func pickupScore(d *fusion.Decision) float64 {
	return *d.Signals[slices.IndexFunc(d.Signals, func(f fusion.Finding) bool { return f.Name == pickup.Name })].Score
}

func refused(t *testing.T, err error, why string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), why) {
		t.Errorf("got %v, want a refusal with %q", err, why)
	}
}

func TestProfilesServeThroughPromotionAndRollback(t *testing.T) {
	b, ctx := newBank(t, 8, 0), t.Context()
	owner := b.fitted[0]
	owner.Customer = b.Customer(0)
	owner.Start.UserID, owner.Start.Phone, owner.person = "late", testbed.Number(99), simulate.Unhurried
	fitted := b.fit()
	for range 10 {
		b.login(owner, owner.person)
	}
	decides := func(version string) {
		t.Helper()
		own := b.stored(owner, owner.person).Decision
		stolen := b.stored(owner, simulate.Hasty)
		if own.ModelVersion != version || own.Outcome != fusion.Approve || own.Profile != fusion.Ready || pickupScore(own) <= 0 || pickupScore(stolen.Decision) >= 0 {
			t.Fatalf("under %s, the owner got %+v with %.1f, and a thief %.1f", version, own, pickupScore(own), pickupScore(stolen.Decision))
		}
		owner.Feedback(&wire.Verification{ID: stolen.ID}, wire.VerdictFraud)
		b.Wait(60 * 24 * time.Hour) // for trust to return
	}
	standard := scoring.Shipped().Version()
	added := testbed.Must(b.Add(ctx, fitted))
	if added.Candidate != testbed.Must(fitted.Version()) || added.Comparison.Verdict != evaluate.TooFew {
		t.Errorf("%+v", added)
	}
	decides(standard)
	if _, err := b.Promote(ctx, false); !errors.Is(err, registry.ErrUnproven) {
		t.Fatal(err)
	}
	testbed.Must(b.Promote(ctx, true))
	decides(added.Candidate)

	b.promote(biased(-9))
	for _, want := range []string{added.Candidate, standard} {
		if _, to, err := b.Rollback(ctx); err != nil || to != want {
			t.Fatal(to, err)
		}
		decides(want)
	}
	_, _, err := b.Rollback(ctx)
	refused(t, err, "nothing to roll back")

	b.read(func(tx *store.Tx) {
		if entries := testbed.Must(tx.AuditEntries(b.Tenant, store.AuditFilter{Text: "model"}, 99)); len(entries) != 6 {
			t.Errorf("%+v", entries)
		}
	})
	testbed.Must(b.Bed.Store.VerifyAudit(ctx, store.AuditHead{}))
}

func TestAShadowDecidesNothing(t *testing.T) {
	b := newBank(t, 1, 0)
	c := b.fitted[0]
	shadow, before := testbed.Must(b.Add(t.Context(), biased(-9))).Candidate, c.Enrolled().Devices[0].Logins
	c.Home = b.World.Place(51.51, -0.12)
	v := b.stored(c, c.person)
	if v.Decision.Outcome != fusion.Approve || c.Enrolled().Devices[0].Logins != before+1 {
		t.Errorf("the login was not approved and learnt: %+v", v.Decision)
	}
	if v.Shadow.Version != shadow || v.Shadow.Outcome == fusion.Approve || v.Shadow.Score >= v.Decision.Score {
		t.Errorf("%+v", v.Shadow)
	}
	var daily map[store.Day]tally.Counts
	b.read(func(tx *store.Tx) { daily = testbed.Must(tx.Tallies(b.Tenant, 0)) })
	if got := b.status().Trial(daily, b.Bed.Now()); got.Logins != 1 || got.Agreed != 0 || got.Live != (registry.Stops{}) || got.Shadow.StepUp+got.Shadow.Deny != 1 {
		t.Errorf("%+v", got)
	}
	if err := b.Drop(t.Context(), shadow); err != nil || b.stored(c, c.person).Shadow != nil {
		t.Error("the shadow outlived its dropping: ", err)
	}
}

func TestAWorseModelIsRefused(t *testing.T) {
	b, ctx := newBank(t, 0, evaluate.MinPeople), t.Context()
	c, err := b.Add(ctx, biased(0))
	if refused(t, err, "worse"); c.Comparison.People != evaluate.MinPeople || c.Comparison.Candidate.EER <= c.Comparison.Current.EER || len(b.status().All) > 0 {
		t.Errorf("%+v", c)
	}

	// One that entered the shadow unproven is compared again before it goes live.
	b.Protocol.Enrol = 7
	testbed.Must(b.Add(ctx, biased(0)))
	b.Protocol.Enrol = 5
	_, err = b.Promote(ctx, true)
	refused(t, err, "worse")

	if c := testbed.Must(b.Add(ctx, &model.Model{})); c.Comparison.Verdict != evaluate.Same || c.Displaced == "" {
		t.Errorf("%+v", c)
	}
	testbed.Must(b.Promote(ctx, false))
}

func TestAModelServesOneTenant(t *testing.T) {
	b := newBank(t, 1, 0)
	c, m := b.fitted[0], biased(1)
	m.Tenant = b.Tenant.ModelMark()
	b.promote(m)

	b.Bank.Key = b.NewKey("other", false)
	b.Tenant = testbed.Must(b.Bed.Store.Tenants(t.Context()))[1]
	_, err := b.Add(t.Context(), m)
	refused(t, err, "another tenant")
	if got := b.stored(c, c.person).Decision.ModelVersion; got != scoring.Shipped().Version() {
		t.Error("the other tenant's login was decided by ", got)
	}
}

func TestUsersLeaveTheCohort(t *testing.T) {
	b := newBank(t, 9, 0)
	m := b.fit()
	remove := func(i int, path string) {
		b.Call(http.MethodDelete, "/v1/users/"+b.fitted[i].Start.UserID+path, nil).Is(http.StatusNoContent)
	}
	remove(0, "")
	remove(1, "")
	b.login(b.fitted[1], b.fitted[1].person) // a new consent does not cover the old samples
	added := testbed.Must(b.Add(t.Context(), m))
	testbed.Must(b.Promote(t.Context(), true))
	if got := b.status().In(store.Live).Members; added.LeftOut != 2 || got != 7 {
		t.Errorf("%d were left out, and %d are in", added.LeftOut, got)
	}
	b.read(func(tx *store.Tx) {
		if fit := testbed.Must(model.Decode(testbed.Must(tx.ModelFile(b.Tenant, added.Candidate)))).Signals[pickup.Name]; len(fit.Cohorts)+len(fit.Members) > 0 {
			t.Error("the stored file holds users' samples")
		}
	})

	// The service must score as a model that never had those who have left.
	owner := b.fitted[8]
	agrees := func(gone int) {
		t.Helper()
		fit := m.Signals[pickup.Name]
		for kind := range fit.Members {
			for _, c := range b.fitted[:gone] {
				if i := slices.Index(fit.Members[kind], hex.EncodeToString(b.Tenant.UserRef(c.Start.UserID))); i >= 0 {
					fit.Members[kind], fit.Cohorts[kind] = slices.Delete(fit.Members[kind], i, i+1), slices.Delete(fit.Cohorts[kind], i, i+1)
				}
			}
			if len(fit.Members[kind]) < 4 {
				delete(fit.Cohorts, kind)
				delete(fit.Members, kind)
			}
		}
		got, want := b.status().Live, testbed.Must(scoring.New(m))
		profile := &scoring.Profile{}
		for i := range 5 {
			profile.Enrol(want.Observe(scoring.Login{ID: fmt.Sprint(i), Evidence: b.recording(owner, owner.person)}))
		}
		for _, c := range b.fitted {
			probe := scoring.Login{Evidence: b.recording(owner, c.person)}
			if x, y := got.Assess(profile, probe, fusion.DefaultPolicy()).Decision, want.Assess(profile, probe, fusion.DefaultPolicy()).Decision; x.Score != y.Score || x.ModelVersion != added.Candidate {
				t.Errorf("with %d gone, model %s gives %v, want %v", gone, x.ModelVersion, x.Score, y.Score)
			}
		}
		if left := b.status().In(store.Live).Members; left != len(b.fitted)-gone {
			t.Errorf("with %d gone, %d are stored", gone, left)
		}
	}
	agrees(2)
	for i := 2; i < 8; i++ {
		remove(i, []string{"", "/profile"}[i%2])
		agrees(i + 1)
	}
	owner.Login(b.recording(owner, owner.person), wire.StatusApproved)
}

func TestBreathsLeaveWithTheirConsent(t *testing.T) {
	b := newBank(t, 2, 0)
	b.Options.Config.Defaults.Breath = true
	c, fit := b.fitted[0], model.Fit{Cohorts: map[string][][][]byte{}, Members: map[string][]string{}}
	for _, member := range b.fitted {
		fit.Cohorts["kind"] = append(fit.Cohorts["kind"], [][]byte{{1}})
		fit.Members["kind"] = append(fit.Members["kind"], hex.EncodeToString(b.Tenant.UserRef(member.Start.UserID)))
	}
	c.Start.AudioConsent = new(true)
	b.login(c, c.person)
	m := &model.Model{Tenant: b.Tenant.ModelMark(), Signals: map[string]model.Fit{"breath": fit, pickup.Name: fit}}
	version := testbed.Must(b.Add(t.Context(), m)).Candidate
	holds := func(want ...string) {
		t.Helper()
		var got []string
		b.read(func(tx *store.Tx) {
			for _, member := range testbed.Must(tx.Members(b.Tenant, version)) {
				got = append(got, member.Signal)
			}
		})
		if !slices.Equal(got, want) {
			t.Errorf("the cohorts hold %v, want %v", got, want)
		}
	}
	holds("breath", "pickup", "pickup")
	c.Start.AudioConsent = new(false)
	b.login(c, c.person)
	holds("pickup", "pickup")

	fit.Members["kind"] = fit.Members["kind"][:1]
	_, err := b.Add(t.Context(), m)
	refused(t, err, "damaged")
}

func TestLoginsOutlastADamagedModel(t *testing.T) {
	b := newBank(t, 1, 0)
	c, version := b.fitted[0], b.promote(biased(1))
	if b.URL != "" {
		t.Skip("it edits the SQLite file")
	}
	db := testbed.Must(sql.Open("sqlite", filepath.Join(b.Dir, store.DatabaseFile)))
	defer db.Close()
	testbed.Must(db.ExecContext(t.Context(), `UPDATE models SET sealed = zeroblob(99)`))
	b.Restart()
	if got := b.stored(c, c.person).Decision; got.ModelVersion != scoring.Shipped().Version() || !strings.Contains(b.Log(), version+" cannot be used") {
		t.Errorf("model %s decided, and the log has: %s", got.ModelVersion, b.Log())
	}
	if _, _, err := b.Rollback(t.Context()); err != nil || len(b.status().Faults) > 0 {
		t.Error(err)
	}
}

func TestTheCensusCountsConfirmedLogins(t *testing.T) {
	b := newBank(t, 2, 0)
	c := b.fitted[0]
	c.Start.UserID, c.Start.Phone = "new", testbed.Number(9)
	count := func(want int) {
		t.Helper()
		b.Wait(time.Hour)
		if b.Work(); b.status().Census.People != want {
			t.Errorf("got %+v, want %d", b.status().Census, want)
		}
	}
	var last *wire.Verification
	for range registry.FewestLogins {
		count(2)
		last = b.login(c, c.person)
	}
	count(3)
	c.Feedback(last, wire.VerdictFraud)
	count(2)
}

// BenchmarkReload times what a service does when a tenant's models or cohorts have changed.
func BenchmarkReload(b *testing.B) {
	bank := newBank(b, 60, 0)
	bank.promote(bank.fit())
	for b.Loop() {
		if err := (&registry.Engines{}).Refresh(b.Context(), bank.Bed.Store); err != nil {
			b.Fatal(err)
		}
	}
}
