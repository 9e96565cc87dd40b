package fusion

import (
	"math"
	"testing"
	"time"

	"pgregory.net/rapid"

	_ "github.com/tacit/tacit/internal/testbed/seeded"
)

func TestDecide(t *testing.T) {
	gate := []Gate{{GateSIMSwap, "swapped"}}
	strict := DefaultPolicy()
	strict.StepUpWithoutProfile = true
	for _, tc := range []struct {
		name           string
		policy         Policy
		profile        State
		score, conduct float64
		gates          []Gate
		want           Outcome
	}{
		{"nothing against", DefaultPolicy(), Learning, 0, 0, nil, Approve},
		{"slightly against", DefaultPolicy(), Ready, -0.1, 0, nil, StepUp},
		{"a gate beats any score", DefaultPolicy(), Ready, 20, 4, gate, StepUp},
		{"a gate does not soften a denial", DefaultPolicy(), Ready, -8, -3, gate, Deny},
		{"circumstance alone", DefaultPolicy(), Ready, -20, 0, nil, StepUp},
		{"circumstance alone, harsh policy", Policy{Approve: 1, Deny: 1}, Ready, -20, 0, nil, StepUp},
		{"conduct alone", DefaultPolicy(), Ready, -2, -4, nil, StepUp},
		{"no profile ignores the threshold", Policy{Approve: 5, Deny: -6}, None, 0, 0, nil, Approve},
		{"no profile, gated", DefaultPolicy(), None, 0, 0, gate, StepUp},
		{"no profile, strict", strict, None, 0, 0, nil, StepUp},
		{"not a number", DefaultPolicy(), Ready, math.NaN(), 0, nil, StepUp},
	} {
		findings := []Finding{Scored("a", tc.score/2, ""), Abstained("b", ""), Scored("c", tc.score/2, "")}
		if got := tc.policy.Decide(Case{Profile: tc.profile, Findings: findings, Gates: tc.gates, Conduct: tc.conduct}); got.Outcome != tc.want {
			t.Errorf("%s: got %s, want %s", tc.name, got.Outcome, tc.want)
		}
	}
}

func TestCapKeepsOrderSignAndBounds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		score := rapid.Float64Range(-50, 50).Draw(t, "score")
		capped := Cap(score, -5, 1.2)
		if capped <= -5 || capped >= 1.2 || capped*score < 0 || math.Abs(capped) > math.Abs(score)*(1+1e-12) {
			t.Fatalf("Cap(%v) = %v", score, capped)
		}
		if higher := Cap(score+0.01, -5, 1.2); higher <= capped {
			t.Fatalf("Cap(%v) = %v, but a higher score gives %v", score, capped, higher)
		}
	})
}

func TestRarity(t *testing.T) {
	if first, later := Rarity(0, 3), Rarity(0, 20); later >= first || first >= 0 {
		t.Errorf("a first occurrence scores %v after 3 logins and %v after 20", first, later)
	}
	for _, habit := range [][2]int{{0, 0}, {3, 9}, {9, 9}} {
		if got := Rarity(habit[0], habit[1]); got != 0 {
			t.Errorf("%d in %d scores %v, want 0", habit[0], habit[1], got)
		}
	}
}

func TestTrustGate(t *testing.T) {
	start := time.Unix(1e9, 0)
	for _, tc := range []struct {
		offence Offence
		times   int
		after   time.Duration
		gated   bool
	}{
		{SteppedUp, 2, 0, false},
		{SteppedUp, 3, 0, true},
		{SteppedUp, 3, time.Hour, true},
		{SteppedUp, 3, 2 * trustHalfLife, false},
		{Denied, 1, 0, false},
		{Denied, 2, 0, true},
	} {
		for _, learnt := range []int{0, 1000} {
			penalty := float64(tc.times) * Strike{start, tc.offence}.Penalty(start.Add(tc.after))
			if finding, gates := Trust(learnt, penalty); (gates != nil) != tc.gated || *finding.Score > trustCredit {
				t.Errorf("%+v after %d logins: score %v, gates %v", tc, learnt, *finding.Score, gates)
			}
		}
	}
}

func TestAnAllowanceNeverRewardsWorseEvidence(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		score := rapid.Float64Range(-6, 6)
		weak, other, better := score.Draw(t, "weak"), score.Draw(t, "other"), rapid.Float64Range(0, 2).Draw(t, "better")
		sum := func(weak, other float64) float64 { return weak + other + Allowance(weak, max(0, other)) }
		if now := sum(weak, other) - 1e-9; sum(weak+better, other) < now || sum(weak, other+better) < now || weak < 0 && now > other {
			t.Fatalf("the sum is %v", now)
		}
	})
}
