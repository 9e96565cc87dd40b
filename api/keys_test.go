package api_test

import (
	"database/sql"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"

	"github.com/tacit/tacit/api/wire"
	"github.com/tacit/tacit/internal/assertion"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/testbed"
	"github.com/tacit/tacit/internal/testbed/need"
	"github.com/tacit/tacit/internal/testbed/pgtest"
	"github.com/tacit/tacit/internal/vault"
)

func succeeds(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func failsWith(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Fatalf("got %v, want %q", err, want)
	}
}

func TestSigningKeysRotateWithoutAFailedVerification(t *testing.T) {
	b := testbed.New(t)
	c := b.Customer(0)
	published := func() jose.JSONWebKeySet {
		return testbed.Decode[jose.JSONWebKeySet](b.Call(http.MethodGet, "/.well-known/jwks.json", nil).Is(200))
	}
	sign := func() string { return c.Login(c.AtHome(), wire.StatusApproved).Assertion }
	verifies := func(token string, keys jose.JSONWebKeySet) bool {
		_, err := testbed.Must(jose.ParseSignedCompact(token, []jose.SignatureAlgorithm{jose.ES256})).Verify(keys)
		return err == nil
	}
	rotate := func(change func(assertion.Schedule) (assertion.Schedule, error)) error {
		defer func() { succeeds(t, b.Service.RefreshSigningKeys(t.Context())) }()
		return b.Store.ChangeSigningKeys(t.Context(), b.Now(), change)
	}
	after := func(lead time.Duration) error {
		return rotate(func(s assertion.Schedule) (assertion.Schedule, error) {
			return s.Then(testbed.Must(assertion.NewKey()), b.Now(), lead)
		})
	}
	before := published()
	failsWith(t, after(time.Minute), "at least 6 minutes")
	succeeds(t, after(time.Hour))
	failsWith(t, after(time.Hour), "under way")
	during := published()
	b.Wait(58 * time.Minute)
	last, first := sign(), sign()
	if !verifies(last, before) || verifies(first, before) || !verifies(first, during) {
		t.Fatal("the new key must be published at once, and sign on the hour")
	}
	if b.Wait(assertion.Life); !verifies(last, published()) {
		t.Fatal("the old key went before its assertions")
	}
	if b.Wait(time.Minute); verifies(last, published()) {
		t.Fatal("the old key stayed")
	}
	succeeds(t, rotate(func(assertion.Schedule) (assertion.Schedule, error) {
		return assertion.Schedule{testbed.Must(assertion.NewKey())}, nil
	}))
	keys := published()
	if b.Restart(); verifies(first, keys) || !verifies(sign(), keys) {
		t.Fatal("a leaked key must go at once, and for good")
	}
}

func TestTheMasterKeyRotatesUnderARunningService(t *testing.T) {
	b, ctx := testbed.New(t), t.Context()
	pending, path := b.Start(nil), filepath.Join(b.Dir, store.MasterKeyFile)
	file := store.Options{Dir: b.Dir, URL: b.URL}
	old := store.Options{Dir: b.Dir, URL: b.URL, MasterKey: new(testbed.Must(vault.ReadKey(path)))}
	opens := func(o store.Options) error {
		s, err := store.Open(ctx, o)
		if err != nil {
			return err
		}
		return s.Close()
	}
	// A crash after the commit, and before the file is replaced.
	next := testbed.Must(vault.CreateKey(path + ".new"))
	succeeds(t, b.Store.RotateMasterKey(ctx, next, b.Now()))
	succeeds(t, opens(file))
	failsWith(t, b.Store.RetireMasterKey(ctx, file, b.Now()), "given the former")
	succeeds(t, b.Store.RotateMasterKeyFile(ctx, b.Dir, b.Now()))
	failsWith(t, b.Store.RotateMasterKeyFile(ctx, b.Dir, b.Now()), "under way")
	succeeds(t, opens(old))
	succeeds(t, b.Store.RetireMasterKey(ctx, file, b.Now()))
	failsWith(t, opens(old), "master key is not the one")
	b.Restart()
	pending.Right().Verification(wire.StatusApproved)

	if b.URL != "" {
		pgtest.Exec(t, b.URL, "DELETE FROM keyring")
	} else {
		db := testbed.Must(sql.Open("sqlite", filepath.Join(b.Dir, store.DatabaseFile)))
		defer db.Close()
		testbed.Must(db.ExecContext(ctx, "DELETE FROM keyring"))
	}
	failsWith(t, opens(file), "lost its keyring")
}

func TestARestoreAcceptsNoOldCodeAndRepeatsNoSend(t *testing.T) {
	ctx := t.Context()
	backUp := func(t *testing.T, b *testbed.Bed, path string) {
		succeeds(t, store.Backup(ctx, store.Options{Dir: b.Dir}, path))
	}
	for name, restore := range map[string]func(t *testing.T, b *testbed.Bed, dir string) (url string){
		"by the command": func(t *testing.T, b *testbed.Bed, dir string) string {
			backUp(t, b, filepath.Join(dir, "a ?#% backup"))
			succeeds(t, store.Restore(ctx, store.Options{Dir: dir}, filepath.Join(dir, "a ?#% backup"), b.Now()))
			return ""
		},
		"by hand": func(t *testing.T, b *testbed.Bed, dir string) string {
			backUp(t, b, filepath.Join(dir, store.DatabaseFile))
			return ""
		},
		"postgres": func(t *testing.T, b *testbed.Bed, dir string) string {
			url, dump := pgtest.URL(t), filepath.Join(dir, "dump")
			testbed.Must(exec.CommandContext(ctx, need.Program(t, "pg_dump"), "--format=custom", "--file", dump, b.URL).Output())
			testbed.Must(exec.CommandContext(ctx, need.Program(t, "pg_restore"), "--single-transaction", "--no-owner", "--dbname", url, dump).Output())
			s := testbed.Must(store.Open(ctx, store.Options{Dir: dir, URL: url}))
			defer s.Close()
			if canceled := testbed.Must(s.AfterRestore(ctx, b.Now())); canceled != 2 {
				t.Errorf("canceled %d", canceled)
			}
			return url
		},
	} {
		t.Run(name, func(t *testing.T) {
			b := testbed.New(t, testbed.OnSQLite, func(b *testbed.Bed) {
				if name == "postgres" {
					b.URL = pgtest.URL(t)
					testbed.Must(vault.CreateKey(filepath.Join(b.Dir, store.MasterKeyFile)))
				}
			})
			walk := strolling(b, 1)
			sent := b.Start(JSON{"user_id": "u2", "phone": testbed.Number(2)})
			code := sent.Code()
			b.Intercept.Store(new(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusTooManyRequests) })))
			queued := b.Start(JSON{"user_id": "u3", "phone": testbed.Number(3)})
			b.Wait(30 * time.Second)
			b.Intercept.Store(nil)

			dir := t.TempDir()
			succeeds(t, os.Link(filepath.Join(b.Dir, store.MasterKeyFile), filepath.Join(dir, store.MasterKeyFile)))
			url := restore(t, b, dir)
			sent.Right().Verification(wire.StatusApproved)
			if b.Work(); len(queued.Texts()) != 1 {
				t.Fatal("the send was not waiting at the backup")
			}
			b.Dir, b.URL = dir, url
			b.Restart()
			sent.Post("check", JSON{"code": code}).Is(http.StatusConflict)
			if b.Work(); len(queued.Texts()) != 1 {
				t.Error("the SMS went again")
			}
			walk.is(wire.SessionStatus(store.Ended))
			walk.again()
			testbed.Must(b.Store.VerifyAudit(ctx, store.AuditHead{}))
		})
	}
}
