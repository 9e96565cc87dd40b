package testbed

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-chi/chi/v5"
)

// Calls holds a way to time each route, by its method and pattern, such as "GET /v1/users/{user_id}".
// A query may follow, to tell two uses apart. Each function prepares one call, and returns it.
type Calls map[string]func() (call func())

// TimeCalls reports the median time of each call at each size, without its preparation.
func TimeCalls(b *testing.B, table func(testing.TB, Size) Calls) {
	for _, name := range []string{"small", "large"} {
		b.Run(name, func(b *testing.B) {
			calls := table(b, Sizes()[name])
			for _, route := range slices.Sorted(maps.Keys(calls)) {
				b.Run(route, func(b *testing.B) {
					var took []time.Duration
					for b.Loop() {
						b.StopTimer()
						call := calls[route]()
						b.StartTimer()
						began := time.Now()
						call()
						took = append(took, time.Since(began))
					}
					slices.Sort(took)
					b.ReportMetric(1000*took[len(took)/2].Seconds(), "median-ms")
				})
			}
		})
	}
}

// Cover makes each call once, and fails the test if a route has none. The routers are keyed by where they are mounted.
func (c Calls) Cover(t *testing.T, routers map[string]http.Handler) {
	for prefix, router := range routers {
		_ = chi.Walk(router.(chi.Routes), func(method, pattern string, _ http.Handler, _ ...func(http.Handler) http.Handler) error {
			route := method + " " + strings.TrimSuffix(prefix+pattern, "/")
			if _, mounted := routers[strings.TrimSuffix(pattern, "/*")]; !mounted && c[route] == nil {
				t.Errorf("the benchmark leaves out %s", route)
			}
			return nil
		})
	}
	for _, route := range slices.Sorted(maps.Keys(c)) {
		t.Log(route)
		c[route]()()
	}
}
