package api_test

import (
	"bytes"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tacit/tacit/api/wire"
	"github.com/tacit/tacit/internal/testbed"
)

type JSON = testbed.JSON

// together makes many calls at once and counts their statuses.
func together(n int, call func(i int) testbed.Reply) map[int]int {
	var (
		mu       sync.Mutex
		calls    sync.WaitGroup
		statuses = map[int]int{}
	)
	for i := range n {
		calls.Go(func() {
			status := call(i).Status
			mu.Lock()
			defer mu.Unlock()
			statuses[status]++
		})
	}
	calls.Wait()
	return statuses
}

func TestALeadingZeroIsPartOfTheCode(t *testing.T) {
	b := testbed.New(t, func(b *testbed.Bed) { b.Options.Random = bytes.NewReader(bytes.Repeat([]byte{0x00, 0x30, 0x39}, 2)) })
	v := b.Start(nil)
	if v.Code() != "012345" || v.ExpiresIn != 300 || v.ResendIn != 30 || v.AttemptsLeft != 5 {
		t.Fatalf("%q, %+v", v.Texts(), v.Verification)
	}
	if problem := v.Post("check", `{"code":12345}`).Refused(400, "malformed"); problem.Field != "code" {
		t.Errorf("%+v", problem)
	}
	if problem := v.Post("check", JSON{"code": "12345"}).Refused(422, "wrong-code"); *problem.AttemptsLeft != 4 {
		t.Errorf("%+v", problem)
	}
	v.Post("check", JSON{"code": "012 345"}).Verification(wire.StatusApproved)
	b.Start(nil).Post("check", JSON{"code": "٠١٢٣٤٥"}).Verification(wire.StatusApproved)
}

func TestResending(t *testing.T) {
	b := testbed.New(t)
	v := b.Start(nil)
	b.Wait(5 * time.Second)
	early := v.Post("resend", nil)
	if early.Refused(429, "resend-too-soon"); early.Header.Get("Retry-After") != "25" || len(v.Texts()) != 1 {
		t.Errorf("Retry-After %s, %q", early.Header.Get("Retry-After"), v.Texts())
	}
	b.Wait(24 * time.Second) // 30 s by a clock that is 1 s ahead
	resent := v.Post("resend", nil).Verification(wire.StatusPending)
	if texts := v.Texts(); len(texts) != 2 || texts[1][:6] != v.Code() || !resent.ExpiresAt.Equal(v.ExpiresAt) {
		t.Errorf("%q, expires %v", texts, resent.ExpiresAt)
	}
	v.Right().Verification(wire.StatusApproved)
}

func TestFiveWrongCodesBlockTheUserWhateverComesBetween(t *testing.T) {
	b := testbed.New(t)
	first := b.Start(nil)
	for range 3 {
		first.Wrong().Refused(422, "wrong-code")
	}
	b.Wait(30 * time.Second)
	first.Post("resend", nil).Is(200)
	second := b.Start(JSON{"phone": testbed.Number(2)})
	second.Wrong().Refused(422, "wrong-code")
	if last := second.Wrong().Refused(422, "wrong-code"); *last.AttemptsLeft != 0 || last.RetryAfter != 900 {
		t.Errorf("%+v", last)
	}
	b.Restart()
	for _, reply := range []testbed.Reply{first.Right(), second.Right(), b.TryStart(nil)} {
		if problem := reply.Refused(429, "blocked"); !problem.RetryAt.Equal(b.Now().Add(15 * time.Minute)) {
			t.Errorf("%+v", problem)
		}
	}
	second.Get().Verification(wire.StatusFailed)
	b.Start(JSON{"user_id": "shares the phone"}).Right().Verification(wire.StatusApproved)
	b.Wait(15 * time.Minute)
	b.Start(nil).Right().Verification(wire.StatusApproved)
}

func TestTwentyRightAnswersAtOnceAreOneApproval(t *testing.T) {
	v := testbed.New(t).Start(nil)
	code := v.Code()
	if got := together(20, func(int) testbed.Reply { return v.Post("check", JSON{"code": code}) }); got[200] != 1 || got[409] != 19 {
		t.Errorf("statuses: %v", got)
	}
}

func TestFiftyWrongAnswersAtOnceAreFiveGuesses(t *testing.T) {
	b := testbed.New(t)
	pending := []*testbed.Started{b.Start(nil), b.Start(nil)}
	if got := together(50, func(i int) testbed.Reply { return pending[i%2].Wrong() }); got[422] != 5 || got[429] != 45 {
		t.Errorf("statuses: %v", got)
	}
}

func TestALateCodeIsNotCompared(t *testing.T) {
	b := testbed.New(t)
	v := b.Start(nil)
	b.Wait(301 * time.Second)
	for _, reply := range []testbed.Reply{v.Right(), v.Wrong(), v.Post("resend", nil), v.Post("cancel", nil)} {
		if problem := reply.Refused(409, "not-pending"); problem.VerificationStatus != "expired" {
			t.Errorf("%+v", problem)
		}
	}
	if got := v.Get().Verification(wire.StatusExpired); got.Decision != nil || got.Case != "" || b.Start(nil).AttemptsLeft != 5 {
		t.Errorf("%+v", got)
	}
}

func TestTheTextGivesTheConfiguredLife(t *testing.T) {
	b := testbed.New(t, func(b *testbed.Bed) { b.Options.Config.Defaults.Rules.Life = 180 * time.Second })
	if text := b.Start(nil).Texts()[0]; !strings.Contains(text, "3 minutes") {
		t.Error(text)
	}
}

func TestCancelVoidsTheCode(t *testing.T) {
	v := testbed.New(t).Start(nil)
	v.Post("cancel", nil).Verification(wire.StatusCanceled)
	v.Right().Refused(409, "not-pending")
}

func TestALostReplyCanBeHadAgain(t *testing.T) {
	b := testbed.New(t)
	started := b.TryStart(nil, "Idempotency-Key", "start-1").Is(201)
	if again := b.TryStart(nil, "Idempotency-Key", `"start-1"`).Is(201); !bytes.Equal(again.Body, started.Body) {
		t.Errorf("a second start:\n%s%s", started.Body, again.Body)
	}
	b.TryStart(JSON{"user_id": "u2"}, "Idempotency-Key", "start-1").Refused(422, "idempotency-key-reused")
	b.Request(b.NewKey("other", false), http.MethodPost, "/v1/verifications", JSON{"user_id": "u2", "phone": testbed.Number(2)}, "Idempotency-Key", "start-1").Is(201)

	v := b.Start(nil)
	wrong := together(10, func(int) testbed.Reply { return v.Post("check", JSON{"code": "1"}, "Idempotency-Key", "wrong") })
	if left := v.Get().Verification(wire.StatusPending).AttemptsLeft; wrong[422] != 10 || left != 4 {
		t.Errorf("one wrong code, retried: %v, %d left", wrong, left)
	}
	checked := v.Post("check", JSON{"code": v.Code()}, "Idempotency-Key", "right")
	b.Wait(time.Hour)
	b.Restart()
	if again := v.Post("check", JSON{"code": v.Code()}, "Idempotency-Key", "right").Is(200); !bytes.Equal(again.Body, checked.Body) {
		t.Errorf("another reply:\n%s%s", checked.Body, again.Body)
	}
	if v.Get().Verification(wire.StatusApproved).Assertion != checked.Verification(wire.StatusApproved).Assertion {
		t.Error("another assertion")
	}
	v.Right().Refused(409, "not-pending")
	b.Wait(24 * time.Hour)
	v.Post("check", JSON{"code": v.Code()}, "Idempotency-Key", "right").Refused(409, "not-pending")
}

func TestTwoSpellingsOfANumberShareOneLimit(t *testing.T) {
	b := testbed.New(t)
	for i := range 5 {
		v := b.Start(JSON{"user_id": string(rune('a' + i)), "phone": []string{"+52 1 222 123 4567", "+52 222 123 4567"}[i%2]})
		if v.Phone != "+522221234567" {
			t.Error(v.Phone)
		}
	}
	b.Service.Settle()
	b.Intercept.Store(new(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the gateway was called") })))
	if problem := b.TryStart(JSON{"phone": "+522221234567"}).Refused(429, "too-many-sends"); problem.RetryAfter != 600 {
		t.Errorf("%+v", problem)
	}
}

func TestCompletedLoginsCountOnlyTowardTheDay(t *testing.T) {
	b := testbed.New(t)
	for range 50 {
		b.Start(nil).Right().Verification(wire.StatusApproved)
	}
	b.TryStart(nil).Refused(429, "too-many-sends")
	b.Wait(24 * time.Hour)
	b.Start(nil)
}

func TestRefusedNumbersNameTheField(t *testing.T) {
	b := testbed.New(t)
	for number, code := range map[string]string{
		"+1 800 FLOWERS": "invalid-phone", "+551161234567": "invalid-phone", "+44 121 234 5678": "not-mobile", "+18762101234": "country-not-allowed",
	} {
		if problem := b.TryStart(JSON{"phone": number}).Refused(422, code); problem.Field != "phone" {
			t.Errorf("%+v", problem)
		}
	}
}

func TestOnReadyHoldsTheCodeAndItsLife(t *testing.T) {
	b := testbed.New(t)
	v := b.Start(JSON{"send": "on_ready"})
	b.Wait(200 * time.Second)
	b.Work()
	if status := testbed.Decode[wire.DeviceStatus](v.Device("status", nil)); status.Status != "waiting" || len(v.Texts()) != 0 {
		t.Fatalf("%+v, %q", status, v.Texts())
	}
	v.Wrong().Refused(409, "code-not-sent")
	v.Device("ready", nil).Is(200)
	b.Wait(time.Minute)
	if status := testbed.Decode[wire.DeviceStatus](v.Device("ready", nil)); *status.ExpiresIn != 240 || len(v.Texts()) != 1 {
		t.Fatalf("%+v, %q", status, v.Texts())
	}
	asked := b.Start(JSON{"send": "on_ready"})
	asked.Device("resend", nil).Is(200)
	asked.Right().Verification(wire.StatusApproved)
}
