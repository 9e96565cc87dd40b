package api_test

import (
	"encoding/json"
	"io"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	standard "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/tacit/tacit/api/wire"
	"github.com/tacit/tacit/internal/events"
	"github.com/tacit/tacit/internal/testbed"
)

// receiver is a bank's event webhook. It checks each signature, and each body against openapi.yaml.
type receiver struct {
	bed *testbed.Bed
	// down makes it answer 500.
	down atomic.Bool

	mu       sync.Mutex
	ids      []string
	accepted []wire.Event
}

func withEvents(t *testing.T, adjust ...func(*testbed.Bed)) (*testbed.Bed, *receiver) {
	r := &receiver{}
	r.bed = testbed.New(t, append(adjust, func(b *testbed.Bed) { b.Options.Config.Defaults.EventsURL = b.Serve(r.receive) })...)
	return r.bed, r
}

func (r *receiver) receive(w http.ResponseWriter, request *http.Request) {
	body := testbed.Must(io.ReadAll(request.Body))
	var event wire.Event
	var loose any
	_, _ = json.Unmarshal(body, &event), json.Unmarshal(body, &loose)
	verifier := testbed.Must(standard.NewWebhook(events.DerivedSecret(r.bed.Store.Keys(), event.Data.Tenant)))
	for _, err := range []error{verifier.Verify(body, request.Header), testbed.Spec().Components.Schemas["Event"].Value.VisitJSON(loose)} {
		if err != nil {
			r.bed.T.Errorf("%s: %v", body, err)
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.ids = append(r.ids, request.Header.Get("webhook-id")); r.down.Load() {
		w.WriteHeader(http.StatusInternalServerError)
		return
	}
	r.accepted = append(r.accepted, event)
}

// of returns the accepted events of one type, after a round of work.
func (r *receiver) of(kind wire.EventType) (found []wire.Event) {
	r.bed.Work()
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, event := range r.accepted {
		if event.Type == kind {
			found = append(found, event)
		}
	}
	return found
}

func TestOneDecisionIsOneEvent(t *testing.T) {
	b, events := withEvents(t)
	v := b.Start(nil)
	code := v.Code()
	together(20, func(int) testbed.Reply { return v.Post("check", JSON{"code": code}) })
	for range 2 {
		v.Post("feedback", JSON{"verdict": "fraud"}).Is(200)
	}
	b.Wait(day)
	decided, verdicts := events.of("verification.decided"), events.of("verification.verdict")
	if len(decided) != 1 || len(verdicts) != 1 {
		t.Fatalf("%+v\n%+v", decided, verdicts)
	}
	if data := decided[0].Data; data.VerificationID != v.ID || data.UserID != "u1" || data.Status != approved || data.Decision.Outcome != "approve" {
		t.Errorf("%+v", data)
	}
}

func TestAnEventIsRetriedWithBackoffAcrossARestart(t *testing.T) {
	b, events := withEvents(t)
	events.down.Store(true)
	b.Start(nil).Right().Is(200)
	for range 10 { // tries at 0, 5 and 35 s
		b.Work()
		b.Wait(5 * time.Second)
	}
	b.Restart()
	events.down.Store(false)
	b.Wait(5 * time.Minute)
	if got := events.of("verification.decided"); len(got) != 1 || len(events.ids) != 4 || events.ids[0] != events.ids[3] {
		t.Errorf("%d accepted, of %v", len(got), events.ids)
	}
}

func TestErasureTakesQueuedEventsWithIt(t *testing.T) {
	b, events := withEvents(t)
	b.Start(nil).Right().Is(200)
	b.Start(stranger(1)).Right().Is(200)
	b.Call(http.MethodDelete, "/v1/users/u1", nil).Is(204)
	if got := events.of("verification.decided"); len(got) != 1 || got[0].Data.UserID == "u1" {
		t.Errorf("%+v", got)
	}
}

func TestADeadReceiverDelaysNoSMS(t *testing.T) {
	called, release := make(chan struct{}, 2), make(chan struct{})
	b := testbed.New(t, func(b *testbed.Bed) {
		b.Options.Config.Defaults.EventsURL = b.Serve(func(http.ResponseWriter, *http.Request) {
			called <- struct{}{}
			<-release
		})
	})
	defer close(release)
	b.Start(nil).Right().Is(200)
	if err := b.Service.Announce(t.Context()); err != nil {
		t.Fatal(err)
	}
	<-called
	if v := testbed.Must(b.Bank.Login(t.Context(), wire.StartRequest{UserID: "u1", Phone: testbed.Number(1)}, nil)); v.Status != approved {
		t.Errorf("%+v", v)
	}
}
