package formats

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"flag"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/tacit/tacit/api/wire"
	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/model"
	"github.com/tacit/tacit/internal/simulate"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/testbed"
)

var write = flag.String("write", "", "write this release's fixture to a new folder")

const modelFile, manifestFile = "trained.model", "manifest.json"

// manifest says what a fixture holds, as the release that wrote it read it back.
type manifest struct {
	Label, APIKey, SignIn, ModelVersion string
	Now                                 time.Time
	// Pending is a verification that still takes Code. Next is a login that u1 has yet to make.
	Pending, Code string
	Next          *evidence.Evidence
	Records       any
}

// laterRecords and laterSteps are for what not every release has.
var (
	laterRecords []func(*store.Tx, *store.Tenant, func(string, any))
	laterSteps   []func(*testbed.Bed, []*testbed.Customer)
)

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// kept leaves events waiting.
func kept(b *testbed.Bed) {
	b.Options.Config.Defaults.EventsURL = b.Serve(http.NotFound)
}

// records reads every kind of record, as JSON values by kind. It leases the events.
func records(b *testbed.Bed, m manifest) (plain map[string]any) {
	all, ctx, now := map[string][]any{}, b.T.Context(), b.Now()
	add := func(kind string, record any) { all[kind] = append(all[kind], record) }
	get := func(path string) {
		add("api", json.RawMessage(b.Call(http.MethodGet, path, nil).Is(http.StatusOK).Body))
	}
	get("/.well-known/jwks.json")
	get("/v1/users/u1")
	get("/v1/verifications/" + m.Pending)
	add("audit head", testbed.Must(b.Store.VerifyAudit(ctx, store.AuditHead{})).String())
	check(b.Store.Write(ctx, func(tx *store.Tx) error {
		t := testbed.Must(tx.TenantNamed("acme"))
		u := testbed.Must(tx.User(t, t.UserRef("u1")))
		add("user", u)
		for _, v := range testbed.Must(tx.Verifications(t, store.Filter{User: u.Ref}, now, 100)) {
			add("verifications", v)
		}
		add("evidence", testbed.Must(tx.Uploads(testbed.Must(tx.Verification(m.Pending)))).Evidence())
		for _, c := range testbed.Must(tx.Cases(t, store.CaseFilter{Closed: true}, 0, 100)) {
			add("cases", c)
			add("notes", testbed.Must(tx.Notes(u, c, 100)))
		}
		for _, e := range testbed.Must(tx.ClaimEvents(t, now, now.Add(time.Minute), 1000)) {
			add("event "+e.ID, json.RawMessage(e.Body))
		}
		var reply string
		check(tx.Reply(t, t.Ref("reply", "fixture"), now, &reply))
		add("reply", reply)
		add("numbers", testbed.Must(tx.NumbersOf(u)))
		add("traffic", testbed.Must(tx.Traffic(t, store.WholeTenant)))
		add("sessions", testbed.Must(tx.SessionsOf(u, "", "", 100)))
		add("audit", testbed.Must(tx.AuditEntries(t, store.AuditFilter{}, 100)))
		add("alerts", testbed.Must(tx.Alerts(t, time.Time{}.AddDate(2000, 0, 0), 100)))
		add("tallies", testbed.Must(tx.Tallies(t, 0)))
		add("accounts", testbed.Must(tx.Accounts()))
		add("colleagues", testbed.Must(tx.Colleagues(t)))
		add("sign-in", testbed.Must(tx.SignIn(m.SignIn, now)))
		for _, more := range laterRecords {
			more(tx, t, add)
		}
		return nil
	}))
	check(json.Unmarshal(testbed.Must(json.Marshal(all)), &plain))
	return plain
}

// start begins a login that can be asked for again.
func start(b *testbed.Bed) wire.Verification {
	return testbed.Decode[wire.Verification](b.TryStart(nil, "Idempotency-Key", "fixture").Is(http.StatusCreated))
}

func TestWriteFixture(t *testing.T) {
	if *write == "" {
		t.Skip("-write names the folder")
	}
	check(os.Mkdir(*write, 0o755))
	b := testbed.New(t, kept)
	m := manifest{Label: "Simulated data and throw-away keys, for tests alone.", APIKey: b.Bank.Key}
	var customers []*testbed.Customer
	for i := 1; i <= 4; i++ {
		c := b.Customer(0)
		c.Start.UserID, c.Start.Phone = fmt.Sprint("u", i), testbed.Number(i)
		c.Login(&evidence.Evidence{Device: c.Phone}, wire.StatusApproved)
		customers = append(customers, c)
	}
	owner := customers[0]
	for range 6 {
		b.Wait(24 * time.Hour)
		owner.Login(owner.AtHome(), wire.StatusApproved)
	}
	b.Wait(time.Hour)
	stranger := testbed.Must(b.Bank.Login(t.Context(), owner.Start, &evidence.Evidence{Device: b.World.Phone()}))
	owner.Feedback(stranger, wire.VerdictFraud)
	b.Wait(24 * time.Hour)
	owner.Feedback(testbed.Must(b.Bank.Login(t.Context(), owner.Start, owner.AtHome())), wire.VerdictGenuine)
	b.Wait(24 * time.Hour)
	login := owner.Login(owner.AtHome(), wire.StatusApproved)
	session := testbed.Decode[wire.Session](b.Call(http.MethodPost, "/v1/sessions", testbed.JSON{"verification_id": login.ID}).Is(http.StatusCreated))
	b.Call(http.MethodPost, "/v1/sessions/"+session.ID+"/evidence", b.World.Walk(simulate.Stroller, owner.Phone, 5000)).Is(http.StatusOK)
	for _, step := range laterSteps {
		step(b, customers)
	}
	b.Wait(time.Hour)
	analyst := b.Analyst("analyst", "acme", store.Admin)
	check(b.Store.Write(t.Context(), func(tx *store.Tx) error {
		v := testbed.Must(tx.Verification(stranger.ID))
		check(tx.AddNote(v.User, v.CaseID, store.Note{At: b.Now(), Analyst: 1, Verdict: store.Fraud, Logins: []string{v.ID}, Text: "Simulated: naïve 确认"}))
		check(tx.Audit(store.AuditEntry{At: b.Now(), Tenant: v.Tenant.ID, Analyst: 1, Action: "simulated", Subject: v.ID}))
		testbed.Must(tx.RaiseAlert(v.Tenant, store.Alert{Kind: "simulated", Subject: "GB", Detail: "simulated"}, b.Now(), b.Now().Add(time.Hour)))
		return tx.SaveReply(v.User, v.Tenant.Ref("reply", "fixture"), b.Now().Add(time.Hour), "simulated")
	}))
	m.SignIn, m.Pending, m.Next, m.Now = analyst.Token, start(b).ID, owner.AtHome(), b.Now()
	b.Call(http.MethodPost, "/v1/verifications/"+m.Pending+"/evidence", owner.AtHome()).Is(http.StatusNoContent)
	m.Code = testbed.Must(b.Gateway.Code(t.Context(), m.Pending))
	b.Restart() // which empties the write-ahead log
	for _, name := range []string{store.DatabaseFile, store.MasterKeyFile} {
		pack(name, testbed.Must(os.ReadFile(filepath.Join(b.Dir, name))))
	}
	trained := train(b)
	pack(modelFile, trained)
	m.ModelVersion, m.Records = testbed.Must(testbed.Must(model.Decode(trained)).Version()), records(b, m)
	pack(manifestFile, testbed.Must(json.MarshalIndent(m, "", " ")))
}

// train runs the command on simulated pickups.
func train(b *testbed.Bed) []byte {
	var captures bytes.Buffer
	for i := range 8 {
		step, phone, home := float64(i)/8, b.World.Phone(), b.World.Place(51, 0)
		person := simulate.Person{Seconds: 0.8 + 0.8*step, Height: 0.3, Tilt: 1.2 - 0.6*step, Roll: step - 0.5, Yaw: 0.6 - step}
		for j := range 8 {
			check(json.NewEncoder(&captures).Encode(testbed.JSON{"id": fmt.Sprint(i, "-", j), "subject": fmt.Sprint("simulated-", i), "evidence": b.World.Login(person, phone, home)}))
		}
	}
	path := filepath.Join(b.T.TempDir(), "captures.jsonl")
	check(os.WriteFile(path, captures.Bytes(), 0o600))
	command := exec.CommandContext(b.T.Context(), "go", "run", "../../cmd/tacit", "train", path, "--signal", "pickup", "--scratch", "--out", "-")
	command.Stderr = os.Stderr
	return testbed.Must(command.Output())
}

func pack(name string, data []byte) {
	var packed bytes.Buffer
	zip := testbed.Must(gzip.NewWriterLevel(&packed, gzip.BestCompression))
	testbed.Must(zip.Write(data))
	check(zip.Close())
	check(os.WriteFile(filepath.Join(*write, name+".gz"), packed.Bytes(), 0o600))
}
