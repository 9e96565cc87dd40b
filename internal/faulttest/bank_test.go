package faulttest

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/tacit/tacit/api/wire"
	"github.com/tacit/tacit/internal/simulate"
	"github.com/tacit/tacit/internal/testbed"
	"github.com/tacit/tacit/otp/sms"
)

const tenant = "planted-tenant"

// Codes have ten digits, since six would turn up in the files by chance.
const settings = `defaults:
  code: {digits: 10, life: 10m, resend_after: 1s}
  guesses: {block: 1d}
  limits:
    prefix: {allowance: 1000000, burst: 1000000}
    tenant: {allowance: 1000000, burst: 1000000}
  events: {url: %q}
`

// bank is the caller, the SMS gateway and the event receiver, and remembers what each was told.
type bank struct {
	t       *testing.T
	site    *site
	nodes   []*node
	key     string
	gateway simulate.Gateway
	secrets secrets

	people, keys, turn, visits, retries atomic.Int64

	mu      sync.Mutex
	logins  []*login
	texts   map[string]bool            // by message id
	textsTo map[string]int             // by number
	events  map[string]map[string]bool // the ids of each verification's verification.decided
}

func newBank(t *testing.T, binary string, s *site) *bank {
	b := &bank{t: t, site: s, texts: map[string]bool{}, textsTo: map[string]int{}, events: map[string]map[string]bool{}}
	db := s.open()
	b.key = testbed.Must(db.CreateKey(t.Context(), tenant, false, time.Now()))
	b.secrets.add("API key", b.key[len(b.key)-20:])
	b.gateway.OnMessage = b.noteText
	gateway, receiver := httptest.NewServer(http.HandlerFunc(b.takeText)), httptest.NewServer(http.HandlerFunc(b.noteEvent))
	t.Cleanup(gateway.Close)
	t.Cleanup(receiver.Close)
	config := filepath.Join(t.TempDir(), "tacit.yaml")
	if err := os.WriteFile(config, fmt.Appendf(nil, settings, receiver.URL), 0o600); err != nil || db.Close() != nil {
		t.Fatal("setting up failed: ", err)
	}
	for range s.nodes {
		n := &node{command: append([]string{
			binary, "serve", "--config", config, "--countries", "GB", "--public-url", testbed.PublicURL, "--sms", "webhook", "--sms-webhook-url", gateway.URL,
			"--listen", "127.0.0.1:0", "--metrics-listen", "127.0.0.1:0", "--log-level", "debug", "--log-format", "json",
		}, s.flags...)}
		if !n.start() {
			t.Fatalf("a node did not start: %s", &n.log)
		}
		t.Cleanup(n.kill)
		b.nodes = append(b.nodes, n)
	}
	return b
}

// takeText answers late, so that nodes die between sending a message and recording that.
func (b *bank) takeText(w http.ResponseWriter, r *http.Request) {
	b.gateway.ServeHTTP(w, r)
	time.Sleep(200 * time.Millisecond)
}

func (b *bank) noteText(m sms.Payload) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.texts[m.ID] {
		b.t.Errorf("the send %s was repeated", m.ID)
	}
	b.texts[m.ID] = true
	b.textsTo[m.To]++
	b.secrets.add("code", codeForm.FindString(m.Text))
}

func (b *bank) noteEvent(w http.ResponseWriter, r *http.Request) {
	var event struct {
		Type string `json:"type"`
		Data struct {
			ID string `json:"verification_id"`
		} `json:"data"`
	}
	if err := json.UnmarshalRead(r.Body, &event); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if id := event.Data.ID; event.Type == "verification.decided" {
		if b.events[id] == nil {
			b.events[id] = map[string]bool{}
		}
		b.events[id][r.Header.Get("Webhook-Id")] = true
	}
}

func (b *bank) eventsOf(verification string) int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return len(b.events[verification])
}

// reply has the status 0 if none came.
type reply struct {
	status int
	body   []byte
	code   string // a problem's
	wire.Verification
}

func (r reply) definite() bool { return r.status != 0 && r.status != http.StatusServiceUnavailable }

var client = &http.Client{Timeout: 2 * slowestRefusal, Transport: &http.Transport{MaxIdleConnsPerHost: 64}}

func (b *bank) call(n *node, method, path string, body any, key string) (r reply) {
	var data []byte
	if body != nil {
		data = testbed.Must(json.Marshal(body, json.Deterministic(true)))
	}
	base := n.url.Load()
	if base == nil {
		return reply{}
	}
	request := testbed.Must(http.NewRequest(method, *base+path, bytes.NewReader(data)))
	request.Header.Set("Authorization", "Bearer "+b.key)
	if key != "" {
		request.Header.Set("Idempotency-Key", key)
	}
	response, err := client.Do(request)
	if err != nil {
		return reply{}
	}
	defer response.Body.Close()
	if r.body, err = io.ReadAll(response.Body); err != nil {
		return reply{}
	}
	if r.status = response.StatusCode; r.status/100 == 2 {
		err = json.Unmarshal(r.body, &r.Verification)
	} else {
		var problem wire.Problem
		err = json.Unmarshal(r.body, &problem)
		r.code = problem.Code
	}
	if err != nil || r.status >= 500 && (r.definite() || response.Header.Get("Retry-After") == "") {
		b.t.Errorf("%s %s: %d, Retry-After %q: %s", method, path, r.status, response.Header.Get("Retry-After"), r.body)
	}
	return r
}

// insist tries one node after another until one gives an answer.
func (b *bank) insist(method, path string, body any, key string) (r reply) {
	if !within(forever, func() bool {
		if r = b.call(b.nodes[int(b.turn.Add(1))%len(b.nodes)], method, path, body, key); !r.definite() {
			b.retries.Add(1)
		}
		return r.definite()
	}) {
		b.t.Errorf("%s %s was never answered", method, path)
	}
	return r
}

// newKey returns an Idempotency-Key, if one is wanted.
func (b *bank) newKey(wanted bool) string {
	if !wanted {
		return ""
	}
	return fmt.Sprint("request-", b.keys.Add(1))
}
