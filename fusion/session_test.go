package fusion

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/tacit/tacit/internal/evidence"
)

func TestOneBadWindowNeverLocksANewSessionAndAFewAlwaysDo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for kind, toLock := range map[evidence.Kind]int{"": 2, evidence.Phone: 2, evidence.Tablet: 2, evidence.Watch: 3} {
			pace, trust, bad := PaceOf(kind), float64(SessionStart), rapid.Float64Range(-50, 0)
			for _, score := range rapid.SliceOf(rapid.Float64Range(matchingScore, 50)).Draw(t, "matches") {
				trust = pace.Move(trust, score)
			}
			for i := 1; i <= toLock; i++ {
				if trust = pace.Move(trust, bad.Draw(t, "mismatch")); (trust < SessionLock) != (i == toLock) {
					t.Fatalf("%q: trust is %g after %d bad windows", kind, trust, i)
				}
			}
		}
	})
}

func TestWeakScoresAddUpButASlightBiasNeverDoes(t *testing.T) {
	windowsToLock := func(score float64) (windows int) {
		for trust, lean := SessionStart, 0.0; trust >= SessionLock && windows < 1000; windows++ {
			trust, lean = PaceOf("phone").Lean(trust, lean, score)
		}
		return windows
	}
	if strong, slight := windowsToLock(-1.5), windowsToLock(-0.89); strong != 6 || slight != 1000 {
		t.Errorf("scores of -1.5 lock after %d windows, and scores of -0.89 after %d", strong, slight)
	}
}
