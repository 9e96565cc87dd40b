package main

import (
	"bufio"
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	standard "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/tacit/tacit/api/wire"
	"github.com/tacit/tacit/internal/simulate"
	"github.com/tacit/tacit/internal/testbed"
)

func output(t *testing.T, args ...string) string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "tacit", args...).Output()
	if err != nil {
		t.Fatalf("tacit %s: %v", args[0], err)
	}
	return strings.TrimSpace(string(out))
}

// serve starts the real command, and returns its address and a way to kill it.
func serve(t *testing.T, args ...string) (url string, kill func()) {
	t.Helper()
	command := exec.Command("tacit", append([]string{"serve", "--listen", "127.0.0.1:0", "--countries", "GB"}, args...)...)
	log := bufio.NewScanner(testbed.Must(command.StderrPipe()))
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	kill = func() {
		_ = command.Process.Kill()
		_ = command.Wait()
	}
	t.Cleanup(kill)
	for log.Scan() {
		if found := regexp.MustCompile(`address=(\S+)`).FindStringSubmatch(log.Text()); found != nil {
			return "http://" + found[1], kill
		}
		t.Log(log.Text())
	}
	t.Fatal("the server did not start")
	return "", nil
}

func TestServeSignsItsSMSAndKeepsWhatItAcknowledged(t *testing.T) {
	data := t.TempDir()
	bank := simulate.Bank{Key: output(t, "key", "create", "--tenant", "acme", "--data", data), Client: http.DefaultClient, Gateway: &simulate.Gateway{}}
	verifier := testbed.Must(standard.NewWebhook(output(t, "webhook-secret", "--data", data)))
	gateway := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body := testbed.Must(io.ReadAll(r.Body))
		if err := verifier.Verify(body, r.Header); err != nil {
			t.Error(err)
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		bank.Gateway.ServeHTTP(w, r)
	}))
	defer gateway.Close()
	flags := []string{"--data", data, "--sms", "webhook", "--sms-webhook-url", gateway.URL}

	var kill func()
	bank.URL, kill = serve(t, flags...)
	decided := testbed.Must(bank.Login(t.Context(), wire.StartRequest{UserID: "u1", Phone: testbed.Number(1)}, nil))
	kill()
	bank.URL, _ = serve(t, flags...)
	var read wire.Verification
	if err := bank.Call(t.Context(), http.MethodGet, "/v1/verifications/"+decided.ID, nil, &read); err != nil || read.Status != wire.StatusApproved {
		t.Errorf("after a kill: %+v, %v", read, err)
	}
}
