package evaluate_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/tacit/tacit/internal/capture"
	"github.com/tacit/tacit/internal/evaluate"
	"github.com/tacit/tacit/internal/published"
	"github.com/tacit/tacit/internal/scoring"
	"github.com/tacit/tacit/internal/simulate"
	"github.com/tacit/tacit/internal/testbed"
)

// BenchmarkBank evaluates a file of 100,000 simulated captures from 5,000 people, as
// 'tacit eval' does. The file takes a few gigabytes of temporary space.
func BenchmarkBank(b *testing.B) {
	path := filepath.Join(b.TempDir(), "captures.jsonl")
	file := testbed.Must(os.Create(path))
	defer file.Close()
	lines := json.NewEncoder(file)
	if err := (simulate.Crowd{People: 5000, Logins: 20}).Each(b.Context(), func(c *capture.Capture) (func() error, error) {
		return func() error { return lines.Encode(c) }, nil
	}); err != nil {
		b.Fatal(err)
	}
	protocol := evaluate.DefaultProtocol()
	protocol.Published = new(testbed.Must(published.New("")))
	for b.Loop() {
		results := testbed.Must(evaluate.Trials(b.Context(), scoring.Shipped(), capture.File(path), protocol))
		testbed.Must(results.Report(b.Context(), 0.05))
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(memory.Sys)/1e6, "peak-MB")
	b.ReportMetric(float64(testbed.Must(file.Stat()).Size())/1e6, "file-MB")
}
