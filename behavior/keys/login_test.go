package keys_test

import (
	"slices"
	"testing"

	"github.com/tacit/tacit/api/wire"
	"github.com/tacit/tacit/behavior/keys"
	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/simulate"
	"github.com/tacit/tacit/internal/testbed"
)

func TestTypingCountsAtALoginAndAutofillNeverDoes(t *testing.T) {
	b := testbed.New(t)
	c := b.Customer(0)
	login := func(presses evidence.Keys) *float64 {
		e := c.AtHome()
		e.Keys = presses
		signals := c.Login(e, wire.StatusApproved).Decision.Signals
		return signals[slices.IndexFunc(signals, func(s fusion.Finding) bool { return s.Name == keys.Name })].Score
	}
	for range 6 {
		login(b.World.Keys(simulate.Pecker, 9000))
	}
	if got := login(b.World.Keys(simulate.Pecker, 9000)); got == nil || *got <= 0 {
		t.Error("the owner's typing did not count for them")
	}
	if got := login(nil); got != nil {
		t.Errorf("a code that was not typed scored %.2f", *got)
	}
	if got := login(b.World.Keys(simulate.Thumber, 9000)); got == nil || *got >= 0 {
		t.Error("a stranger's typing did not count against them")
	}
}
