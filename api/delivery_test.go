package api_test

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tacit/tacit/api/wire"
	"github.com/tacit/tacit/internal/testbed"
)

// answer makes the gateway give one status, and counts its calls.
func answer(b *testbed.Bed, status int) *atomic.Int32 {
	var calls atomic.Int32
	b.Intercept.Store(new(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if calls.Add(1); status == 0 {
			panic(http.ErrAbortHandler) // the message is taken, and the reply lost
		}
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(status)
	})))
	return &calls
}

func delivery(b *testbed.Bed, v *testbed.Started) wire.Delivery {
	b.Service.Settle()
	return testbed.Decode[wire.Verification](v.Get()).Deliveries[0]
}

// retry gives the outbox a minute of chances.
func retry(b *testbed.Bed) {
	for range 6 {
		b.Wait(10 * time.Second)
		b.Work()
	}
}

func TestASendIsRetriedOnlyWhenItCertainlyDidNotGo(t *testing.T) {
	for status, want := range map[int]wire.DeliveryStatus{
		200: "sent", 429: "queued", 503: "queued", 0: "unknown", 500: "unknown", 504: "unknown", 400: "failed", 401: "failed", 307: "failed",
	} {
		b := testbed.New(t)
		calls := answer(b, status)
		v := b.Start(nil)
		retry(b)
		if got := delivery(b, v); got.Status != want || (calls.Load() > 1) != (want == "queued") || len(got.Timeline) != 2 {
			t.Errorf("HTTP %d: %d calls, %+v", status, calls.Load(), got)
		}
	}
}

func TestAQueuedSendSurvivesARestart(t *testing.T) {
	b := testbed.New(t)
	answer(b, 503)
	v := b.Start(nil)
	b.Wait(2 * time.Minute)
	b.Restart()
	b.Intercept.Store(nil)
	retry(b)
	if texts := v.Texts(); len(texts) != 1 || !strings.Contains(texts[0], "3 minutes") || delivery(b, v).Status != "sent" {
		t.Errorf("%q", texts)
	}
}

func TestNothingIsSentOnceTheCodeIsUseless(t *testing.T) {
	for name, end := range map[string]func(*testbed.Bed, *testbed.Started){
		"expired":  func(b *testbed.Bed, _ *testbed.Started) { b.Wait(5 * time.Minute) },
		"used":     func(_ *testbed.Bed, v *testbed.Started) { v.Right().Is(200) },
		"canceled": func(_ *testbed.Bed, v *testbed.Started) { v.Post("cancel", nil).Is(200) },
		"erased":   func(b *testbed.Bed, _ *testbed.Started) { b.Call(http.MethodDelete, "/v1/users/u1", nil).Is(204) },
	} {
		b := testbed.New(t)
		v := b.Start(nil)
		b.Wait(30 * time.Second)
		answer(b, 503)
		v.Post("resend", nil).Is(200)
		b.Service.Settle()
		end(b, v)
		b.Intercept.Store(nil)
		retry(b)
		if got := testbed.Decode[wire.Verification](v.Get()).Deliveries[1]; len(v.Texts()) != 1 || got.Status != "dropped" {
			t.Errorf("%s: %q, %+v", name, v.Texts(), got)
		}
	}
}

func TestAnAttemptThatNeverReportsBackIsNotRepeated(t *testing.T) {
	b := testbed.New(t)
	release := make(chan struct{})
	var calls atomic.Int32
	b.Intercept.Store(new(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		calls.Add(1)
		<-release
	})))
	v := b.Start(nil)
	// A second service on the same data stands for the first, restarted after it died mid-send.
	successor := b.Twin(time.Minute)
	for range 2 {
		if err := successor.Dispatch(t.Context()); err != nil {
			t.Error(err)
		}
	}
	got := testbed.Decode[wire.Verification](v.Get()).Deliveries[0]
	close(release)
	successor.Settle()
	if b.Service.Settle(); got.Status != "unknown" || calls.Load() != 1 {
		t.Errorf("%d calls, %+v", calls.Load(), got)
	}
}
