package api_test

import (
	"fmt"
	"math/big"
	"strings"
	"testing"
	"time"

	"github.com/tacit/tacit/api/wire"
	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/testbed"
	"github.com/tacit/tacit/otp/message"
)

func TestAPaymentIsBoundToItsCode(t *testing.T) {
	b := testbed.New(t)
	rent := message.Transaction{Amount: "950.00", Currency: "GBP", Payee: "Lettings\n@evil.example #1"}
	v := b.Start(JSON{"transaction": rent, "client": "web"})
	if text := v.Texts()[0]; !strings.Contains(text, "950.00 GBP to Lettings @evil.example #1.") || !strings.HasSuffix(text, "\n@otp.bank.example #"+v.Code()) {
		t.Errorf("%q", text)
	}
	if problem := v.Right().Refused(422, "invalid"); problem.Field != "transaction" {
		t.Errorf("%+v", problem)
	}
	claims := claimsOf(b, v.Post("check", JSON{"code": v.Code(), "transaction": rent}).Verification(approved))
	if signed := claims["transaction"].(JSON); signed["amount"] != rent.Amount || signed["payee"] != rent.Payee || claims["purpose"] != "payment" {
		t.Error(claims)
	}

	for _, changed := range []message.Transaction{
		{Amount: "9500.00", Currency: "GBP", Payee: rent.Payee}, {Amount: rent.Amount, Currency: "EUR", Payee: rent.Payee}, {Amount: rent.Amount, Currency: "GBP", Payee: "Mule"},
	} {
		v := b.Start(JSON{"transaction": rent})
		v.Post("check", JSON{"code": v.Code(), "transaction": changed}).Refused(422, "transaction-changed")
		v.Post("check", JSON{"code": v.Code(), "transaction": rent}).Refused(409, "not-pending")
	}
	login := b.Start(nil)
	login.Post("check", JSON{"code": login.Code(), "transaction": rent}).Refused(422, "transaction-changed")
}

func TestThresholdsFollowPurposeAndAmount(t *testing.T) {
	strict := fusion.Policy{Version: "strict", Approve: 9, Deny: -4.5}
	b := testbed.New(t, func(b *testbed.Bed) {
		b.Options.Config.Defaults.Policy.Rules = []config.Rule{{Purpose: "new_payee", Policy: strict}, {Currency: "GBP", AmountFrom: big.NewRat(1000, 1), Policy: strict}}
	})
	c := b.Customer(3)
	for _, login := range []struct {
		purpose, amount string
		want            wire.Status
	}{{"login", "", approved}, {"", "999.99", approved}, {"", "1000.00", stepUp}, {"new_payee", "", stepUp}} {
		c.Start.Purpose, c.Start.Transaction = login.purpose, nil
		if login.amount != "" {
			c.Start.Transaction = &message.Transaction{Amount: login.amount, Currency: "GBP", Payee: "Shop"}
		}
		if v := c.Login(c.AtHome(), login.want); (v.Decision.PolicyVersion == "strict") != (login.want == stepUp) {
			t.Errorf("%+v: %s", login, v.Decision.PolicyVersion)
		}
	}
}

func TestATransactionMeetsThePaymentRuleWhateverItsPurpose(t *testing.T) {
	b := testbed.New(t, func(b *testbed.Bed) {
		b.Options.Config.Defaults.Policy.Rules = []config.Rule{{Purpose: "payment", Policy: fusion.Policy{StepUpWithoutProfile: true}}}
	})
	c := b.Customer(0)
	c.Start.Purpose, c.Start.Transaction = "login", &message.Transaction{Amount: "5000", Currency: "GBP", Payee: "Shop"}
	c.Login(nil, stepUp)
}

func TestObserveModeApprovesButTeachesOnlyWhatWasEarned(t *testing.T) {
	b := testbed.New(t, func(b *testbed.Bed) { b.Options.Config.Defaults.Policy.Observe = true })
	c := b.Customer(4)
	c.Start.Phone = testbed.Number(2)
	v := c.Login(b.World.Login(violent, b.World.Phone(), b.World.Place(10, 10)), approved)
	if user := c.Enrolled(); v.Decision.Outcome == fusion.Approve || claimsOf(b, *v)["enforced"] != false || len(user.Devices) != 1 || user.Phone != testbed.Number(1) {
		t.Errorf("%+v\n%+v", v.Decision, user)
	}
	if got := c.Samples("pickup"); got != 4 {
		t.Errorf("%d samples", got)
	}
	if got := listed(b, "outcome="+string(v.Decision.Outcome)); len(got) != 1 || got[0] != v.ID {
		t.Errorf("listed %v", got)
	}
	b.Start(nil).Wrong().Refused(422, "wrong-code")
}

func askCarrier(b *testbed.Bed) {
	b.Options.Carrier, b.Options.Config.Defaults.RecentSwap = b.Twilio.Account, 72*time.Hour
}

func swappedAgo(b *testbed.Bed, ago time.Duration) string {
	return fmt.Sprintf(`{"last_sim_swap":{"last_sim_swap_date":%q,"swapped_period":"PT24H","swapped_in_period":%t},"error_code":null}`, b.Now().Add(-ago).Format(time.RFC3339), ago < day)
}

func TestWhatTheCarrierSays(t *testing.T) {
	b := testbed.New(t, askCarrier)
	c := b.Customer(0)
	for i, answer := range []struct {
		simSwap string
		want    wire.Status
		known   bool
	}{
		{swappedAgo(b, 48*time.Hour), stepUp, true},
		{swappedAgo(b, 30*day), approved, true},
		{`{"last_sim_swap":{"last_sim_swap_date":null,"swapped_period":"PT48H","swapped_in_period":true}}`, stepUp, true},
		{`{"last_sim_swap":{"last_sim_swap_date":null,"swapped_period":"PT48H","swapped_in_period":false}}`, approved, true},
		{`{"last_sim_swap":null,"carrier_name":null,"error_code":60606}`, approved, false},
		{`null`, approved, false},
		{`not JSON`, approved, false},
	} {
		b.Twilio.SIMSwap.Store(answer.simSwap)
		c.Start.UserID = fmt.Sprint(i)
		v := c.Login(c.AtHome(), answer.want)
		finding := v.Decision.Signals[len(v.Decision.Signals)-1]
		if finding.Name != "carrier" || (finding.Score != nil) != answer.known || (c.Samples("pickup") == 0) != (answer.want == stepUp) {
			t.Errorf("%s: %+v", answer.simSwap, v.Decision)
		}
	}
}

func TestTheCarrierIsAskedOnceAndOnlyAfterTheRightCode(t *testing.T) {
	b := testbed.New(t, askCarrier)
	b.Twilio.SIMSwap.Store(swappedAgo(b, time.Hour))
	v := b.Start(nil)
	v.Wrong().Is(422)
	swapped := v.Right().Verification(stepUp)
	if _, calls := b.Twilio.Sent(); calls != 1 {
		t.Errorf("%d look-ups", calls)
	}
	wantGate(t, &swapped, fusion.GateSIMSwap)
	v.Post("feedback", JSON{"verdict": "genuine"}).Is(200)
	b.Start(nil).Right().Verification(approved)

	b.Wait(2 * time.Hour)
	b.Twilio.SIMSwap.Store(swappedAgo(b, time.Hour))
	b.Start(nil).Right().Verification(stepUp)
	b.Twilio.Fail(testbed.Fault{Status: 500, Code: 20500})
	if b.Start(stranger(1)).Right().Verification(approved); strings.Contains(b.Log(), "7400") || !strings.Contains(b.Log(), "HTTP 500") {
		t.Error(b.Log())
	}
}
