package api_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync"
	"testing"

	"github.com/tacit/tacit/api"
	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/metrics"
	"github.com/tacit/tacit/internal/requestlog"
	"github.com/tacit/tacit/internal/testbed"
	"github.com/tacit/tacit/web/page"
)

// node is a second front on a bed's service, called without a network.
type node struct {
	http.Handler
	t       *testing.T
	metrics *metrics.Metrics
	log     bytes.Buffer
}

func newNode(t *testing.T, b *testbed.Bed, level slog.Level, o api.Options) *node {
	n := &node{t: t, metrics: metrics.New("test", nil)}
	o.Log, o.Metrics = requestlog.New(&n.log, "json", level), n.metrics
	n.Handler = api.New(b.Service, o)
	return n
}

func (n *node) call(want int, token, method, path string, body io.Reader, headers ...string) *httptest.ResponseRecorder {
	n.t.Helper()
	w, r := httptest.NewRecorder(), httptest.NewRequest(method, path, body)
	r.Header.Set("Authorization", "Bearer "+token)
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	if n.ServeHTTP(w, r); w.Code != want {
		n.t.Errorf("%s %s gave %d, want %d: %s", method, path, w.Code, want, w.Body)
	}
	return w
}

// stall starts a request that sends the start of its body and no more, until it is cut.
func (n *node) stall(token, path, start string) (cut func()) {
	body, sender := io.Pipe()
	var request sync.WaitGroup
	request.Go(func() { n.call(400, token, http.MethodPost, path, body) })
	_, _ = io.WriteString(sender, start)
	return func() {
		sender.CloseWithError(io.ErrUnexpectedEOF)
		request.Wait()
	}
}

func (n *node) scrape() string {
	w := httptest.NewRecorder()
	n.metrics.Handler().ServeHTTP(w, httptest.NewRequest(http.MethodGet, "/metrics", nil))
	return w.Body.String()
}

func wantAll(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %s in:\n%s", part, text)
		}
	}
}

func TestRequestIDs(t *testing.T) {
	n := newNode(t, testbed.New(t), slog.LevelInfo, api.Options{})
	made := map[string]bool{}
	for offered, kept := range map[string]bool{"3f2b-77_a.b": true, "": false, `a" level=ERROR`: false, "é": false, strings.Repeat("a", 129): false} {
		id := n.call(401, "", http.MethodGet, "/v1/users/u1", nil, requestlog.Header, offered).Header().Get(requestlog.Header)
		if (id == offered) != kept || made[id] {
			t.Errorf("%q became %q", offered, id)
		}
		made[id] = true
		wantAll(t, n.log.String(), `"request_id":"`+id+`"`)
	}
	n.log.Reset()
	if n.call(200, "", http.MethodGet, "/healthz", nil); n.log.Len() > 0 {
		t.Errorf("a success was logged: %s", &n.log)
	}
}

func TestLogsAndMetricsHoldPatternsAndNoPaths(t *testing.T) {
	b := testbed.New(t)
	n, v := newNode(t, b, slog.LevelDebug, api.Options{}), b.Start(JSON{"user_id": "private"})
	n.call(200, b.Bank.Key, http.MethodGet, "/v1/users/private?q=private", nil)
	n.call(200, "", http.MethodGet, page.Path+"/"+v.DeviceToken, nil)
	n.call(404, "", http.MethodGet, page.Path+"/"+v.DeviceToken+"/private", nil)
	n.call(404, "", http.MethodGet, "/private", nil)
	n.call(405, "", "private", "/healthz", nil)
	for _, text := range []string{n.log.String(), n.scrape()} {
		wantAll(t, text, `"/v1/users/{user_id}"`, `"`+page.Path+`/{token}"`, `"unmatched"`, `"other"`)
		for _, secret := range []string{"private", v.ID, b.Bank.Key} {
			if strings.Contains(text, secret) {
				t.Errorf("%s is in:\n%s", secret, text)
			}
		}
	}
}

func TestOnlyATrustedProxyNamesTheClient(t *testing.T) {
	b := testbed.New(t)
	for proxies, want := range map[string]string{"192.0.2.0/24": "198.51.100.7", "10.0.0.0/8": "192.0.2.1"} {
		n := newNode(t, b, slog.LevelDebug, api.Options{Proxies: []netip.Prefix{netip.MustParsePrefix(proxies)}})
		n.call(200, "", http.MethodGet, "/healthz", nil, "X-Forwarded-For", "203.0.113.9, 198.51.100.7")
		wantAll(t, n.log.String(), `"client":"`+want+`"`)
	}
}

func TestAPanicIsA500AndALogLine(t *testing.T) {
	n := newNode(t, testbed.New(t), slog.LevelInfo, api.Options{Requests: 1, Console: http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic("broken") })})
	for range 2 { // the first gives its place back
		if reply := n.call(500, "", http.MethodGet, "/console/", nil, requestlog.Header, "r1").Body.String(); strings.Contains(reply, "broken") {
			t.Error(reply)
		}
	}
	line, _, _ := strings.Cut(n.log.String(), "\n")
	wantAll(t, line, `"panic":"broken"`, `"request_id":"r1"`, "operations_test.go")
}

func TestAFullLaneRefusesAndStarvesNoOther(t *testing.T) {
	b := testbed.New(t)
	n, v := newNode(t, b, slog.LevelError, api.Options{Requests: 1, Console: http.NotFoundHandler()}), b.Start(nil)
	defer n.stall("", api.TwilioStatusPath+"m", "a=")()
	n.call(503, "", http.MethodGet, "/console/", nil)
	cut := n.stall(v.DeviceToken, "/v1/device/check", "{")
	n.call(503, "", http.MethodGet, page.Path+"/"+v.DeviceToken, nil)
	if reply := n.call(503, v.DeviceToken, http.MethodGet, "/v1/device/status", nil); reply.Header().Get("Retry-After") != "1" {
		t.Error(reply.Header())
	}
	n.call(200, b.Bank.Key, http.MethodGet, "/v1/verifications/"+v.ID, nil)

	defer n.stall(b.Bank.Key, "/v1/verifications", "{")()
	n.call(503, b.Bank.Key, http.MethodGet, "/v1/verifications/"+v.ID, nil)
	n.call(200, "", http.MethodGet, "/healthz", nil)
	n.call(200, "", http.MethodGet, "/readyz", nil)
	cut()
	n.call(200, v.DeviceToken, http.MethodGet, "/v1/device/status", nil)
	wantAll(t, n.scrape(), `tacit_http_unavailable_total{cause="overloaded"} 4`)
}

func TestLargeBodiesNeedRoom(t *testing.T) {
	b := testbed.New(t)
	n, v := newNode(t, b, slog.LevelError, api.Options{}), b.Start(JSON{"consent": true})
	large := strings.Repeat(" ", 64<<10) + "{}"
	defer n.stall(v.DeviceToken, "/v1/device/evidence", large)()
	cut := n.stall(v.DeviceToken, "/v1/device/evidence", large)
	n.call(503, v.DeviceToken, http.MethodPost, "/v1/device/evidence", strings.NewReader(large))
	n.call(204, v.DeviceToken, http.MethodPost, "/v1/device/evidence", strings.NewReader("{}"))
	cut()
	n.call(204, v.DeviceToken, http.MethodPost, "/v1/device/evidence", strings.NewReader(large))
}

func TestStalledUploadsCannotShutALane(t *testing.T) {
	b := testbed.New(t)
	path := "/v1/verifications/" + b.Start(JSON{"consent": true}).ID + "/evidence"
	for range 4 { // the server says to continue once the body has room
		stalled := testbed.Must(net.Dial("tcp", strings.TrimPrefix(b.Bank.URL, "http://")))
		defer stalled.Close()
		fmt.Fprintf(stalled, "POST %s HTTP/1.1\r\nHost: h\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\nExpect: 100-continue\r\n\r\n", path, b.Bank.Key, evidence.MaxBytes)
		testbed.Must(stalled.Read(make([]byte, 100)))
	}
	b.Call(http.MethodPost, path, strings.Repeat(" ", 64<<10)+"{}").Is(204)
}

func TestBombsAreRefused(t *testing.T) {
	b := testbed.New(t)
	v := b.Start(JSON{"consent": true})
	var zipped strings.Builder
	zipper := gzip.NewWriter(&zipped)
	_, _ = zipper.Write(make([]byte, 2*evidence.MaxBytes))
	_ = zipper.Close()
	v.Post("evidence", zipped.String(), "Content-Encoding", "gzip").Refused(400, "malformed")
	v.Post("evidence", `{"heart_rate":{"t":`+strings.Repeat("[", 1<<20)).Refused(400, "malformed")
	undeclared := io.MultiReader(strings.NewReader(strings.Repeat(" ", evidence.MaxBytes+1)))
	newNode(t, b, slog.LevelError, api.Options{}).call(413, v.DeviceToken, http.MethodPost, "/v1/device/evidence", undeclared)
}

// BenchmarkObserve is a request that does nothing but get its id, its route and its metrics.
func BenchmarkObserve(b *testing.B) {
	handler := api.New(testbed.New(b).Service, api.Options{Log: requestlog.New(io.Discard, "json", slog.LevelInfo), Metrics: metrics.New("test", nil)})
	w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, "/healthz", nil)
	w.Body = nil
	b.ReportAllocs()
	for b.Loop() {
		handler.ServeHTTP(w, r)
	}
}
