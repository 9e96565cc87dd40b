package collector_test

import (
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/tacit/tacit/internal/capture/capturetest"
	"github.com/tacit/tacit/internal/testbed"
	"github.com/tacit/tacit/internal/testbed/need"
	"github.com/tacit/tacit/web/collector"
)

// runNode runs one file of node:test tests against a service of its own.
func runNode(t *testing.T, file string, env ...string) {
	t.Helper()
	node := need.Node(t, "fake-indexeddb", "typescript")
	// Go's test cache notices only the files that this process reads.
	for _, pattern := range []string{"*.js*", "types/*", "test/*.*"} {
		for _, path := range testbed.Must(filepath.Glob(pattern)) {
			testbed.Must(os.ReadFile(path))
		}
	}
	b := testbed.New(t)
	inbox := b.Serve(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, testbed.Must(b.Gateway.Code(r.Context(), r.FormValue("id"))))
	})
	script := exec.CommandContext(t.Context(), node, "--test-reporter=spec", filepath.Join("test", file))
	script.Env = slices.Concat(env, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "TACIT_URL=" + b.Bank.URL, "TACIT_KEY=" + b.Bank.Key, "INBOX_URL=" + inbox.String()})
	output, err := script.CombinedOutput()
	if err != nil || !regexp.MustCompile(`pass [1-9]`).Match(output) {
		t.Fatalf("%v\n%s", err, output)
	}
	t.Logf("%s", output)
}

func TestJavaScript(t *testing.T) {
	for _, name := range []string{"sensors", "recording", "touch", "upload", "react-native", "continuous", "package"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			runNode(t, name+".test.js")
		})
	}
}

func TestARealTraceArrivesTheSameFromEveryPlatform(t *testing.T) {
	trace := capturetest.Corpus(t, "gesture-wrist")[0].Recordings[0].Evidence.Motion
	path := filepath.Join(t.TempDir(), "trace.json")
	if err := os.WriteFile(path, testbed.Must(json.Marshal(trace)), 0o600); err != nil {
		t.Fatal(err)
	}
	runNode(t, "trace.test.js", "TRACE="+path)
}

func TestTheModulesAreServedSmallToAnyPage(t *testing.T) {
	b := testbed.New(t)
	get := func(name string, headers ...string) testbed.Reply {
		return b.Request("", http.MethodGet, collector.Path+name, nil, headers...)
	}
	imports := regexp.MustCompile(`(?m)^(?:import|export) .*"\./(.+\.js)";`)
	names, total := []string{"browser.js"}, 0
	for i := 0; i < len(names); i++ {
		plain := get(names[i], "Accept-Encoding", "br, gzip;q=0").Is(200)
		zipped := get(names[i], "Accept-Encoding", "br, gzip;q=0.5").Is(200)
		unzipped := testbed.Must(io.ReadAll(testbed.Must(gzip.NewReader(bytes.NewReader(zipped.Body)))))
		if !bytes.Equal(unzipped, plain.Body) || plain.Header.Get("ETag") == zipped.Header.Get("ETag") {
			t.Errorf("%s: its two encodings must hold the same text under different ETags", names[i])
		}
		if h := zipped.Header; h.Get("Access-Control-Allow-Origin") != "*" || !strings.HasPrefix(h.Get("Content-Type"), "text/javascript") {
			t.Errorf("%s: %v", names[i], h)
		}
		get(names[i], "Accept-Encoding", "gzip", "If-None-Match", zipped.Header.Get("ETag")).Is(304)
		total += len(zipped.Body)
		for _, match := range imports.FindAllSubmatch(plain.Body, -1) {
			if name := string(match[1]); !slices.Contains(names, name) {
				if names = append(names, name); i > 0 {
					t.Errorf("browser.js does not import %s itself, which costs a round trip", name)
				}
			}
		}
	}
	t.Logf("%d modules, %d bytes compressed", len(names), total)
	if len(names) < 2 || total > 12<<10 {
		t.Errorf("%v take %d bytes compressed; the budget is 12 KiB", names, total)
	}
	continuous := []string{"continuous.js"}
	for i := 0; i < len(continuous); i++ {
		for _, match := range imports.FindAllSubmatch(get(continuous[i]).Is(200).Body, -1) {
			continuous = append(continuous, string(match[1]))
		}
	}
	get("package.json").Refused(404, "not-found")
}
