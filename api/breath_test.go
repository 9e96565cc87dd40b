package api_test

import (
	"testing"
	"time"

	"github.com/tacit/tacit/api/wire"
	"github.com/tacit/tacit/internal/simulate"
	"github.com/tacit/tacit/internal/testbed"
)

func TestAReplayedBreathNeverPasses(t *testing.T) {
	b := testbed.New(t, func(b *testbed.Bed) { b.Options.Config.Defaults.Breath = true })
	c := b.Customer(0)
	c.Start.AudioConsent = new(true)
	first, second, replay := c.AtHome(), c.AtHome(), c.AtHome()
	first.Breath, second.Breath = b.World.Breath(simulate.Commuter), b.World.Breath(simulate.Commuter)
	replay.Breath = first.Breath
	c.Login(first, wire.StatusApproved)
	b.Wait(24 * time.Hour)
	c.Login(second, wire.StatusApproved)
	b.Wait(24 * time.Hour)
	c.Login(replay, wire.StatusStepUp)
}
