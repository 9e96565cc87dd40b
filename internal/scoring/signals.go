package scoring

import (
	"github.com/tacit/tacit/behavior/gait"
	"github.com/tacit/tacit/behavior/keys"
	"github.com/tacit/tacit/behavior/pickup"
	"github.com/tacit/tacit/behavior/swipes"
	"github.com/tacit/tacit/behavior/wearable"
	"github.com/tacit/tacit/environment/device"
	"github.com/tacit/tacit/environment/place"
	"github.com/tacit/tacit/internal/signal"
)

// listing is a learnt signal with its part in the decision.
type listing struct {
	signal signal.Signal
	// reads holds the sensors whose unusual absence counts against the signal's score.
	reads device.Sensors
	// conduct is set if the signal measures the person rather than their
	// circumstances, and so can support a denial.
	conduct bool
	// continuous is set if the signal also judges the windows of a session.
	continuous bool
	// weak is set if the signal often misjudges an owner on another day. Its scores
	// must add up before they move a session's trust, or stop a login by themselves.
	weak bool
}

// listed holds every learnt signal, in the order in which they are reported.
var listed = []listing{
	{signal: pickup.Signal{}, reads: device.Motion, conduct: true},
	{signal: place.Signal{}, reads: device.WiFi | device.Location},
	{signal: gait.Signal{}, conduct: true, continuous: true},
	{signal: keys.Signal{}, continuous: true, weak: true},
	{signal: swipes.Signal{}, continuous: true, weak: true},
	{signal: wearable.Heart{}, continuous: true, weak: true},
	{signal: wearable.Breath{}, continuous: true, weak: true},
}

// Signals returns every learnt signal.
func Signals() []signal.Signal {
	signals := make([]signal.Signal, len(listed))
	for i, l := range listed {
		signals[i] = l.signal
	}
	return signals
}
