package api_test

import (
	"math"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/tacit/tacit/api/wire"
	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/simulate"
	"github.com/tacit/tacit/internal/testbed"
)

// These are the ten rules of the decision, in the order of docs/decisions.md. All evidence is simulated.

const (
	approved = wire.StatusApproved
	stepUp   = wire.StatusStepUp
	denied   = wire.StatusDenied
	day      = 24 * time.Hour
)

// violent moves as unlike the owner as anyone could.
var violent = simulate.Person{Seconds: 0.35, Height: 0.6, Tilt: 2.6, Roll: -1.4, Yaw: -2.5, Reach: -0.5}

func score(v *wire.Verification, signal string) float64 {
	for _, s := range v.Decision.Signals {
		if s.Name == signal && s.Score != nil {
			return *s.Score
		}
	}
	return 0
}

func wantGate(t *testing.T, v *wire.Verification, name string) {
	t.Helper()
	if !v.Decision.Gated(name) || v.Assertion != "" {
		t.Fatalf("want the gate %s and no assertion: %+v", name, v.Decision.Gates)
	}
}

// lyingStill replaces the motion with that of a phone on a table.
func lyingStill(e *evidence.Evidence) *evidence.Evidence {
	for _, s := range e.Motion {
		clear(s.X)
		clear(s.Y)
		clear(s.Z)
	}
	for i := range e.Motion[0].Z {
		e.Motion[0].Z[i] = 9.8
	}
	return e
}

func TestRule1ScoresAreCappedAndAdded(t *testing.T) {
	b := testbed.New(t)
	c := b.Customer(10)
	for _, v := range []*wire.Verification{
		c.Login(c.AtHome(), approved),
		c.Login(b.World.Login(violent, c.Phone, b.World.Place(-33.9, 151.2)), denied),
	} {
		sum := 0.0
		for _, s := range v.Decision.Signals {
			if sum += score(v, s.Name); math.Abs(score(v, s.Name)) > 4 {
				t.Errorf("%s is uncapped: %g", s.Name, *s.Score)
			}
		}
		if math.Abs(sum-v.Decision.Score) > 0.01 {
			t.Errorf("the signals add up to %g, not %g", sum, v.Decision.Score)
		}
	}
}

func TestRule2AGateOutranksAnyScore(t *testing.T) {
	for name, days := range map[string]int{"with a profile": 10, "without": 0} {
		t.Run(name, func(t *testing.T) {
			b := testbed.New(t)
			c := b.Customer(days)
			record := c.AtHome
			if days == 0 {
				record = func() *evidence.Evidence { return nil }
			}
			c.Login(record(), approved)
			c.Start.Phone = testbed.Number(2)
			v := c.Login(record(), stepUp)
			if wantGate(t, v, fusion.GateUnconfirmedNumber); v.Decision.Score < fusion.DefaultPolicy().Approve {
				t.Errorf("the score alone would have stopped it: %g", v.Decision.Score)
			}
			b.Call(http.MethodPut, "/v1/users/u1/phone", JSON{"phone": testbed.Number(2)}).Is(204)
			c.Login(record(), approved)
		})
	}
}

func TestRule3TheCodeIsAlwaysRequired(t *testing.T) {
	b := testbed.New(t)
	c := b.Customer(10)
	v := b.Start(nil)
	v.Post("check", JSON{"evidence": c.AtHome()}).Refused(400, "malformed")
	v.Post("check", JSON{"code": "1", "evidence": c.AtHome()}).Refused(422, "wrong-code")
	if got := v.Get().Verification(wire.StatusPending); got.Decision != nil || c.Samples("pickup") != 10 {
		t.Errorf("scored or learnt without the code: %+v", got)
	}
}

func TestRule4WithholdingNeverPays(t *testing.T) {
	b := testbed.New(t)
	c := b.Customer(10)
	first := c.Login(lyingStill(c.AtHome()), stepUp)
	c.Feedback(first, wire.VerdictGenuine)
	second := c.Login(lyingStill(c.AtHome()), approved)
	if len(first.Decision.Gates) > 0 || score(first, "pickup") >= score(second, "pickup") || score(second, "pickup") >= 0 {
		t.Errorf("a still phone should score by its rarity, with no gate: %g, then %g", score(first, "pickup"), score(second, "pickup"))
	}
	for _, withhold := range []func(*evidence.Evidence){
		func(e *evidence.Evidence) { e.WiFi = nil },
		func(e *evidence.Evidence) { e.Motion = e.Motion[:1] },
		func(e *evidence.Evidence) { e.Location = nil },
	} {
		recorded := c.AtHome()
		withhold(recorded)
		wantGate(t, c.Login(recorded, stepUp), fusion.GateWithheldSensor)
	}

	c.Start.UserID = "never has sensors"
	for range 4 {
		if v := c.Login(&evidence.Evidence{Device: c.Phone}, approved); score(v, "pickup") != 0 || score(v, "place") != 0 {
			t.Errorf("what the device never supplies counted: %+v", v.Decision)
		}
	}
}

func TestRule5AProfileStartsAtTheFirstLearntLogin(t *testing.T) {
	b := testbed.New(t)
	c := b.Customer(0)
	for _, recorded := range []*evidence.Evidence{nil, nil, c.AtHome()} {
		if v := c.Login(recorded, approved); v.Decision.Profile != fusion.None {
			t.Fatalf("profile: %s", v.Decision.Profile)
		}
	}
	unknown := c.Login(b.World.Login(simulate.Unhurried, b.World.Phone(), c.Home), stepUp)
	wantGate(t, unknown, fusion.GateUnknownDevice)
	wantGate(t, c.Login(nil, stepUp), fusion.GateMissingDevice)
	b.Wait(100 * day)
	for i := 1; i <= 9; i++ {
		if v := c.Login(c.AtHome(), approved); (v.Decision.Profile == fusion.Ready) != (i == 9) {
			t.Fatalf("after %d logins the profile is %s", i, v.Decision.Profile)
		}
	}

	b.Options.Config.Defaults.Policy.StepUpWithoutProfile = true
	c.Start.UserID = "new"
	wantGate(t, c.Login(c.AtHome(), stepUp), fusion.GateNoProfile)
}

func TestRule6CircumstanceAloneNeverDenies(t *testing.T) {
	b := testbed.New(t)
	c := b.Customer(10)
	c.Login(c.AtHome(), approved)
	lowest := 0.0
	for range 6 { // a minute from London to Sydney, with nothing to say who holds the phone
		lowest = min(lowest, c.Login(lyingStill(b.World.Login(simulate.Unhurried, c.Phone, b.World.Place(-33.9, 151.2))), stepUp).Decision.Score)
	}
	if lowest > fusion.DefaultPolicy().Deny {
		t.Errorf("the score never reached the threshold for denial: %g", lowest)
	}
}

func TestRule7AReplayNeverPasses(t *testing.T) {
	b := testbed.New(t)
	c := b.Customer(0)
	c.Login(lyingStill(c.AtHome()), approved)
	c.Login(lyingStill(c.AtHome()), approved)
	for range 9 {
		c.Login(c.AtHome(), approved)
	}
	recorded := c.AtHome()
	c.Login(recorded, approved)
	wantGate(t, c.Login(recorded, stepUp), fusion.GateReplay)
	disguised := c.Login(b.World.Replay(recorded), stepUp)
	wantGate(t, disguised, fusion.GateReplay)
	before := c.Samples("pickup")
	if c.Feedback(disguised, wire.VerdictGenuine); c.Samples("pickup") != before {
		t.Error("a confirmed replay taught")
	}
}

func TestRule8RetryingDoesNotPay(t *testing.T) {
	for name, mend := range map[string]func(*testbed.Bed, *testbed.Customer, []*wire.Verification){
		"feedback": func(_ *testbed.Bed, c *testbed.Customer, rejected []*wire.Verification) {
			for _, v := range rejected {
				c.Feedback(v, wire.VerdictGenuine)
			}
		},
		"time": func(b *testbed.Bed, _ *testbed.Customer, _ []*wire.Verification) { b.Wait(180 * day) },
	} {
		t.Run(name, func(t *testing.T) {
			b := testbed.New(t)
			c := b.Customer(10)
			var rejected []*wire.Verification
			for range 4 {
				rejected = append(rejected, c.Login(nil, stepUp))
			}
			b.Wait(time.Hour)
			lucky := c.Login(c.AtHome(), stepUp)
			wantGate(t, lucky, fusion.GateLowTrust)
			mend(b, c, append(rejected, lucky))
			if v := c.Login(c.AtHome(), approved); score(v, "trust") > 0.5 {
				t.Errorf("high trust is worth %g", score(v, "trust"))
			}
		})
	}
}

func TestRule9OnlyEarnedOrConfirmedLoginsTeach(t *testing.T) {
	b := testbed.New(t)
	c := b.Customer(3)
	c.Start.Learn = new(false)
	c.Feedback(c.Login(c.AtHome(), approved), wire.VerdictGenuine)
	c.Start.Learn = nil
	other := b.World.Phone()
	onOther := func() *evidence.Evidence { return b.World.Login(simulate.Unhurried, other, c.Home) }
	introduced := c.Login(onOther(), stepUp)
	if got := c.Samples("pickup"); got != 3 {
		t.Fatalf("%d samples: a step-up or learn:false taught", got)
	}

	c.Feedback(introduced, wire.VerdictGenuine)
	c.Feedback(introduced, wire.VerdictGenuine)
	later := c.Login(onOther(), approved)
	if got := c.Samples("pickup"); got != 5 {
		t.Fatalf("%d samples after a confirmation and an approval", got)
	}
	caseOn := func(v *wire.Verification) wire.VerificationCase {
		return testbed.Decode[wire.Verification](b.Call(http.MethodGet, "/v1/verifications/"+v.ID, nil)).Case
	}

	c.Feedback(introduced, wire.VerdictFraud)
	if got := c.Samples("pickup"); got != 3 || caseOn(later) != "revoked_device" {
		t.Fatalf("after fraud: %d samples, case %q", got, caseOn(later))
	}
	again := c.Login(onOther(), stepUp)
	if wantGate(t, again, fusion.GateRevokedDevice); again.Case != "revoked_device" {
		t.Errorf("case %q", again.Case)
	}

	c.Feedback(introduced, wire.VerdictGenuine)
	if got := c.Samples("pickup"); got != 5 {
		t.Fatalf("after the correction: %d samples", got)
	}
}

func TestRule10ADecisionIsExplainedLater(t *testing.T) {
	b := testbed.New(t)
	c := b.Customer(4)
	v := c.Login(b.World.Login(simulate.Unhurried, b.World.Phone(), c.Home), stepUp)
	b.Work()
	before := b.Call(http.MethodGet, "/v1/verifications/"+v.ID, nil)
	b.Options.Config.Defaults.Policy.Version = "changed since"
	b.Restart()
	b.Wait(200 * day)
	b.Work()
	after := b.Call(http.MethodGet, "/v1/verifications/"+v.ID, nil)
	decision := after.Verification(stepUp).Decision
	if string(after.Body) != string(before.Body) || decision == nil {
		t.Fatalf("the record changed:\n%s%s", before.Body, after.Body)
	}
	if decision.PolicyVersion == "" || decision.ModelVersion == "" || len(decision.Signals) < 5 || len(decision.Gates) == 0 {
		t.Errorf("%+v", decision)
	}
	for _, s := range decision.Signals {
		if !strings.HasSuffix(s.Reason, ".") {
			t.Errorf("%s has no sentence: %q", s.Name, s.Reason)
		}
	}
}
