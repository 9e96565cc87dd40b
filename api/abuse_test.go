package api_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/tacit/tacit/api/wire"
	"github.com/tacit/tacit/internal/testbed"
	"github.com/tacit/tacit/otp"
)

func stranger(i int) JSON {
	return JSON{"user_id": fmt.Sprint("stranger ", i), "phone": testbed.Number(1000 + i)}
}

func TestPumpingPausesAPrefixForNewNumbersOnly(t *testing.T) {
	b, events := withEvents(t, func(b *testbed.Bed) {
		b.Options.Config.Defaults.SafeList = map[string]bool{testbed.Number(7): true, "+4474009*": true}
	})
	b.Start(nil).Right().Is(200)
	if got := together(200, func(i int) testbed.Reply { return b.TryStart(stranger(i)) }); got[201] > 160 || got[201]+got[429] != 200 {
		t.Fatalf("statuses: %v", got)
	}
	paused := b.TryStart(stranger(200)).Refused(429, "sending-paused")
	for _, number := range []string{testbed.Number(1), testbed.Number(7), testbed.Number(900_001), "+447500000001"} {
		b.Start(JSON{"user_id": number, "phone": number})
	}
	b.Request(b.NewKey("other", false), http.MethodPost, "/v1/verifications", stranger(200)).Is(201)
	if alerts := events.of("alert.raised"); len(alerts) != 1 || alerts[0].Data.Alert.Subject != "+447400" || strings.Count(b.Log(), "sms_pumping") != 1 {
		t.Errorf("%+v\n%s", alerts, b.Log())
	}
	b.Wait(30 * time.Minute)
	b.TryStart(stranger(200)).Refused(429, "sending-paused")
	b.Wait(time.Duration(paused.RetryAfter)*time.Second - 30*time.Minute)
	b.Start(stranger(200))
}

func TestPumpingAcrossPrefixesPausesTheTenant(t *testing.T) {
	b := testbed.New(t, func(b *testbed.Bed) { b.Options.Config.Defaults.Rules.PerTenant.Allowance = 20 })
	spread := func(i int) JSON { return JSON{"user_id": fmt.Sprint(i), "phone": fmt.Sprintf("+4474%02d000001", i)} }
	for i := range 30 {
		b.Start(spread(i))
	}
	b.Wait(3 * time.Minute)
	b.TryStart(spread(30)).Refused(429, "sending-paused")
}

func TestABusyHealthyTenantIsNotThrottled(t *testing.T) {
	b := testbed.New(t)
	for minute := range 6 { // all numbers are new and in one prefix, and a third of the codes are never entered
		started := make([]*testbed.Started, 90)
		for i := range started {
			started[i] = b.Start(stranger(100*minute + i))
		}
		b.Wait(time.Minute)
		for _, v := range started[:60] {
			v.Right().Is(200)
		}
	}
}

func TestLimitsPerUserAndPerTenant(t *testing.T) {
	b := testbed.New(t, func(b *testbed.Bed) { b.Options.Config.Defaults.Rules.TenantDaily = 12 })
	for i := range 10 {
		b.Start(JSON{"phone": testbed.Number(i)})
	}
	if problem := b.TryStart(JSON{"phone": testbed.Number(10)}).Refused(429, "too-many-sends"); !strings.Contains(problem.Detail, "user") {
		t.Errorf("%+v", problem)
	}
	b.Start(stranger(1)).Right().Is(200)
	b.Start(stranger(1)).Right().Is(200)
	if problem := b.TryStart(stranger(1)).Refused(429, "too-many-sends"); problem.RetryAfter != 15*3600 {
		t.Errorf("%+v", problem)
	}
	b.Wait(15 * time.Hour)
	b.Start(stranger(1))
}

func TestBlocksGrowToAHardStopThatOnlyAnUnlockLifts(t *testing.T) {
	b, events := withEvents(t)
	var waits []time.Duration
	for range 100 / 5 {
		v := b.Start(nil)
		for range 4 {
			v.Wrong().Is(422)
		}
		waits = append(waits, time.Duration(v.Wrong().Refused(422, "wrong-code").RetryAfter)*time.Second)
		b.Wait(waits[len(waits)-1])
	}
	if waits[0] != 15*time.Minute || waits[1] != 30*time.Minute || waits[18] != otp.DefaultRules().LongestBlock {
		t.Error(waits)
	}
	b.Wait(300 * day)
	b.TryStart(nil).Refused(429, "locked")
	if !testbed.Decode[wire.User](b.Call(http.MethodGet, "/v1/users/u1", nil)).Locked || len(events.of("alert.raised")) != 1 {
		t.Error("the lock does not show")
	}
	b.Call(http.MethodPost, "/v1/users/u1/unlock", nil).Is(204)
	if v := b.Start(nil); v.AttemptsLeft != 5 {
		t.Errorf("%+v", v.Verification)
	}
}

func TestAnErasedUsersBlockCanBeLifted(t *testing.T) {
	b := testbed.New(t)
	v := b.Start(nil)
	together(5, func(int) testbed.Reply { return v.Wrong() })
	b.Call(http.MethodDelete, "/v1/users/u1", nil).Is(204)
	b.Call(http.MethodPost, "/v1/users/u1/unlock", nil).Is(204)
	b.Call(http.MethodPost, "/v1/users/u1/unlock", nil).Is(404)
	b.Start(nil)
}

func TestAnOutageUsesUpNobodysLimit(t *testing.T) {
	b := testbed.New(t, func(b *testbed.Bed) { b.Options.Config.Defaults.Rules.PerPrefix.Burst = 5 })
	answer(b, 401)
	for range 8 {
		delivery(b, b.Start(nil))
	}
	b.Intercept.Store(nil)
	b.Start(nil).Right().Verification(approved)
}
