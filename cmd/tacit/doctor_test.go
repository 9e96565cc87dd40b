package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/testbed"
	"github.com/tacit/tacit/internal/testbed/pgtest"
	"github.com/tacit/tacit/internal/vault"
)

func TestDoctor(t *testing.T) {
	twilio, dir := testbed.NewTwilio(t), filepath.Join(t.TempDir(), "data")
	gateway := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the gateway was called") }))
	defer gateway.Close()
	for name, value := range map[string]string{
		"DATA": dir, "COUNTRIES": "GB", "SMS": "twilio", "SMS_FALLBACK": "webhook", "SMS_WEBHOOK_URL": gateway.URL, "TWILIO_FROM": "Acme",
		"TWILIO_URL": twilio.URL.String(), "TWILIO_ACCOUNT_SID": testbed.TwilioSID, "TWILIO_AUTH_TOKEN": testbed.TwilioToken,
	} {
		t.Setenv("TACIT_"+name, value)
	}
	doctor := func(want ...string) {
		t.Helper()
		out, err := exec.CommandContext(t.Context(), "tacit", "doctor").CombinedOutput()
		if regexp.MustCompile("(?m)^FAIL").Match(out) != (err != nil) {
			t.Errorf("the exit is %v after:\n%s", err, out)
		}
		for _, pattern := range want {
			if !regexp.MustCompile(pattern).Match(out) {
				t.Errorf("want %q in:\n%s", pattern, out)
			}
		}
	}
	create := func() {
		testbed.Must(exec.CommandContext(t.Context(), "tacit", "key", "create", "--tenant", "acme").Output())
	}
	doctor("warn +database +there is no database", "ok +gateway +Twilio", "ok +gateway +the webhook")
	if _, err := os.Stat(dir); err == nil {
		t.Fatal("the doctor made the folder")
	}
	create()
	if err := os.Chmod(filepath.Join(dir, store.MasterKeyFile), 0o644); err != nil {
		t.Fatal(err)
	}
	doctor("ok +keys", "Fix: chmod", "MiB are free")
	if files := testbed.Must(os.ReadDir(dir)); len(files) != 2 {
		t.Errorf("the doctor left %v", files)
	}
	gateway.Close()
	t.Setenv("TACIT_MASTER_KEY", vault.NewKey().Reveal())
	t.Setenv("TACIT_TWILIO_AUTH_TOKEN", "wrong")
	t.Setenv("TACIT_MODEL", "absent.model")
	t.Setenv("TACIT_TLS_KEY", "absent.pem")
	doctor("FAIL +keys .*\n +Fix:", "FAIL +gateway .*HTTP 401", "FAIL +gateway +dial", "FAIL +model", "FAIL +tls")

	url := pgtest.URL(t)
	t.Setenv("TACIT_DATABASE_URL", url)
	doctor("holds no installation", "ok +clock", "fsync is")
	pgtest.Exec(t, url, "CREATE TABLE goose_db_version (); DROP TABLE goose_db_version") // the doctor made none
	create()
	doctor("ok +keys")
	pgtest.Exec(t, url, "INSERT INTO goose_db_version (version_id, is_applied) VALUES (999, true)")
	doctor("FAIL +database .*a newer release")
}
