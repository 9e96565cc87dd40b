package api_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/testbed"
)

// atTheLimits stretches simulated evidence to 60 s of motion at 200 Hz, and 1,000 radios.
func atTheLimits(e *evidence.Evidence) *evidence.Evidence {
	for i, s := range e.Motion {
		long := evidence.Stream{Source: s.Source, Sensor: s.Sensor}
		for n := range 12_000 {
			at := min(n/4, len(s.T)-1)
			long.T, long.X, long.Y, long.Z = append(long.T, float64(5*n)), append(long.X, s.X[at]), append(long.Y, s.Y[at]), append(long.Z, s.Z[at])
		}
		e.Motion[i] = long
	}
	for n := len(e.WiFi); n < 1000; n++ {
		e.WiFi = append(e.WiFi, evidence.AccessPoint{BSSID: fmt.Sprintf("06:00:00:00:%02x:%02x", n>>8, n&255), RSSI: -90})
	}
	return e
}

// BenchmarkAPI times whole calls over loopback, on simulated evidence, with each change flushed to disk.
func BenchmarkAPI(b *testing.B) {
	bed := testbed.New(b)
	bed.Bank.Client = http.DefaultClient // checking replies against the description would cost more than making them
	c := bed.Customer(20)
	for _, size := range []struct {
		name   string
		record func() *evidence.Evidence
	}{{"no evidence", func() *evidence.Evidence { return nil }}, {"five seconds", c.AtHome}, {"at the limits", func() *evidence.Evidence { return atTheLimits(c.AtHome()) }}} {
		b.Run("check/"+size.name, func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				bed.Wait(day)
				v := bed.Start(nil)
				body := string(testbed.Must(json.Marshal(JSON{"code": v.Code(), "evidence": size.record()})))
				b.StartTimer()
				v.Post("check", body).Is(200)
			}
		})
	}
	b.Run("window", func(b *testing.B) {
		c.Start.UserID = "walks"
		s := &stroll{Bed: bed, Customer: c}
		for range 10 {
			s = s.again()
		}
		for b.Loop() {
			b.StopTimer()
			body := string(testbed.Must(json.Marshal(s.window(owner))))
			bed.Wait(time.Second)
			b.StartTimer()
			bed.Call(http.MethodPost, "/v1/sessions/"+s.ID+"/evidence", body).Is(200)
		}
	})
	for name, path := range map[string]string{"list": "/v1/verifications?limit=200", "user": "/v1/users/u1", "export": "/v1/users/u1/export"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				bed.Call(http.MethodGet, path, nil).Is(200)
			}
		})
	}
}
