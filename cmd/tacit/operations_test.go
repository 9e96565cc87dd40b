package main

import (
	"bufio"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/json"
	"encoding/pem"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"go.yaml.in/yaml/v4"

	"github.com/tacit/tacit/api/wire"
	"github.com/tacit/tacit/internal/simulate"
	"github.com/tacit/tacit/internal/testbed"
)

// watched is the real command, with metrics and a JSON log.
type watched struct {
	*exec.Cmd
	simulate.Bank
	t       *testing.T
	stderr  io.Reader
	log     *bufio.Scanner
	metrics string
}

// watch starts a service. Each SMS passes through beforeSMS, if there is one.
func watch(t *testing.T, beforeSMS func(), flags ...string) *watched {
	data, inbox := t.TempDir(), &simulate.Gateway{}
	gateway := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if beforeSMS != nil {
			beforeSMS()
		}
		inbox.ServeHTTP(w, r)
	}))
	t.Cleanup(gateway.Close)
	w := &watched{t: t, Bank: simulate.Bank{Key: output(t, "key", "create", "--tenant", "acme", "--data", data), Client: http.DefaultClient, Gateway: inbox}}
	w.Cmd = exec.CommandContext(t.Context(), "tacit", append([]string{
		"serve", "--data", data, "--listen", "127.0.0.1:0", "--metrics-listen", "127.0.0.1:0", "--log-format", "json",
		"--countries", "GB", "--sms", "webhook", "--sms-webhook-url", gateway.URL,
	}, flags...)...)
	w.stderr = testbed.Must(w.StderrPipe())
	w.log = bufio.NewScanner(w.stderr)
	if err := w.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = w.Wait() })
	w.metrics = w.logged("serving metrics")["url"].(string)
	w.URL = w.logged("listening")["public_url"].(string)
	return w
}

// logged reads the log up to a message.
func (w *watched) logged(message string) map[string]any {
	w.t.Helper()
	for w.log.Scan() {
		var line map[string]any
		if err := json.Unmarshal(w.log.Bytes(), &line); err != nil {
			w.t.Fatalf("%s: %v", w.log.Text(), err)
		}
		if line["msg"] == message {
			return line
		}
	}
	w.t.Fatalf("%q was never logged", message)
	return nil
}

// request gives the status 0 if there is no reply.
func (w *watched) request(method, url, token, body string) (status int, text string) {
	request := testbed.Must(http.NewRequestWithContext(w.t.Context(), method, url, strings.NewReader(body)))
	request.Header.Set("Authorization", "Bearer "+token)
	reply, err := w.Client.Do(request)
	if err != nil {
		return 0, err.Error()
	}
	defer reply.Body.Close()
	return reply.StatusCode, string(testbed.Must(io.ReadAll(reply.Body)))
}

func (w *watched) gets(path string, want int) {
	w.t.Helper()
	if status, text := w.request(http.MethodGet, w.URL+path, w.Key, ""); status != want {
		w.t.Errorf("%s gave %d, want %d: %s", path, status, want, text)
	}
}

func (w *watched) begin(n int, send string) (v wire.Verification) {
	w.t.Helper()
	if err := w.Call(w.t.Context(), http.MethodPost, "/v1/verifications", testbed.JSON{"user_id": testbed.Number(n), "phone": testbed.Number(n), "consent": true, "send": send}, &v); err != nil {
		w.t.Fatal(err)
	}
	return v
}

func TestMetricsCountALoginAndHaveWhatTheAlertsName(t *testing.T) {
	w := watch(t, nil)
	testbed.Must(w.Login(t.Context(), wire.StartRequest{UserID: "private", Phone: testbed.Number(1)}, nil))
	w.gets("/metrics", http.StatusNotFound)
	var scraped string
	for range 1000 { // the gateway has the SMS a moment before its answer is counted
		if _, scraped = w.request(http.MethodGet, w.metrics, "", ""); strings.Contains(scraped, "tacit_sms_attempts_total") {
			break
		}
	}
	for _, want := range []string{
		`tacit_decisions_total{outcome="approve",tenant="acme"} 1`, `tacit_sms_attempts_total{gateway="webhook",result="accepted"} 1`,
		`tacit_http_requests_total{method="POST",route="/v1/verifications",status="201"} 1`, "tacit_database_up 1", "tacit_sms_overdue 0", "go_goroutines",
	} {
		if !strings.Contains(scraped, "\n"+want) {
			t.Errorf("no %s in:\n%s", want, scraped)
		}
	}
	var alerts struct {
		Groups []struct {
			Rules []struct{ Alert, Expr string }
		}
	}
	if err := yaml.Unmarshal(testbed.Must(os.ReadFile("../../deploy/alerts.yaml")), &alerts); err != nil || len(alerts.Groups[0].Rules) == 0 {
		t.Fatal(alerts, err)
	}
	for _, rule := range alerts.Groups[0].Rules {
		for _, name := range regexp.MustCompile(`\b(tacit|go|process)_\w+`).FindAllString(rule.Expr, -1) {
			if !regexp.MustCompile(`\n` + name + `[{ ]`).MatchString(scraped) {
				t.Errorf("%s names %s, which is not served", rule.Alert, name)
			}
		}
	}
}

func TestSIGTERMFailsReadinessAndFinishesTheSendInHand(t *testing.T) {
	sending, proceed := make(chan struct{}), make(chan struct{})
	w := watch(t, func() { close(sending); <-proceed }, "--shutdown-delay", "2s")
	v := w.begin(1, "now")
	<-sending
	w.gets("/readyz", http.StatusOK)
	_ = w.Process.Signal(syscall.SIGTERM)
	w.logged("stopping")
	w.gets("/readyz", http.StatusServiceUnavailable)
	w.gets("/v1/verifications/"+v.ID, http.StatusOK)
	close(proceed)
	if err := w.Wait(); err != nil {
		t.Fatal(err)
	}
	w.URL, _ = serve(t, "--data", w.Args[3], "--sms", "webhook", "--sms-webhook-url", "http://127.0.0.1:1")
	if _, text := w.request(http.MethodGet, w.URL+"/v1/verifications/"+v.ID, w.Key, ""); !strings.Contains(text, `"status":"sent"`) {
		t.Error(text)
	}
}

// certify writes a self-signed certificate for loopback, and its key, at path.crt and path.key.
func certify(t *testing.T, path string) tls.Certificate {
	public, private, _ := ed25519.GenerateKey(nil)
	template := &x509.Certificate{Subject: pkix.Name{CommonName: filepath.Base(path)}, NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{{127, 0, 0, 1}}}
	for ending, block := range map[string]*pem.Block{
		".crt": {Type: "CERTIFICATE", Bytes: testbed.Must(x509.CreateCertificate(rand.Reader, template, template, public, private))},
		".key": {Type: "PRIVATE KEY", Bytes: testbed.Must(x509.MarshalPKCS8PrivateKey(private))},
	} {
		if err := os.WriteFile(path+ending, pem.EncodeToMemory(block), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return testbed.Must(tls.LoadX509KeyPair(path+".crt", path+".key"))
}

// connect trusts one server's certificate, and presents a client's whether or not it is wanted.
func (w *watched) connect(server, client tls.Certificate) {
	config := &tls.Config{RootCAs: x509.NewCertPool(), GetClientCertificate: func(*tls.CertificateRequestInfo) (*tls.Certificate, error) { return &client, nil }}
	config.RootCAs.AddCert(server.Leaf)
	w.Client = &http.Client{Transport: &http.Transport{TLSClientConfig: config, DisableKeepAlives: true}}
}

func TestTLSWithClientCertificatesAndRenewal(t *testing.T) {
	dir := t.TempDir()
	first, bank, stranger := certify(t, dir+"/server"), certify(t, dir+"/bank"), certify(t, dir+"/stranger")
	w := watch(t, nil, "--tls-cert", dir+"/server.crt", "--tls-key", dir+"/server.key", "--tls-client-ca", dir+"/bank.crt")
	w.connect(first, bank)
	v := w.begin(1, "now")
	w.connect(first, stranger)
	w.gets("/v1/verifications", 0)

	w.connect(first, tls.Certificate{})
	w.gets("/readyz", http.StatusOK)
	w.gets(strings.TrimPrefix(v.PageURL, w.URL), http.StatusOK)
	for _, path := range []string{"/v1/verifications", "/v2/Services/VA1/Verifications/VE1"} {
		if status, text := w.request(http.MethodGet, w.URL+path, w.Key, ""); status != http.StatusUnauthorized || !strings.Contains(text, "client certificate") {
			t.Errorf("%s gave %d %s", path, status, text)
		}
	}
	if status, text := w.request(http.MethodGet, w.URL+"/v1/device/status", v.DeviceToken, ""); status != http.StatusOK {
		t.Error(text)
	}

	if err := os.WriteFile(dir+"/server.crt", []byte("half written"), 0o600); err != nil {
		t.Fatal(err)
	}
	w.gets("/readyz", http.StatusOK)
	w.connect(certify(t, dir+"/server"), bank)
	w.gets("/v1/verifications", http.StatusOK)
}
