package scoring

import (
	"slices"
	"strings"

	"github.com/tacit/tacit/behavior/pickup"
	"github.com/tacit/tacit/environment/device"
	"github.com/tacit/tacit/environment/place"
)

// surroundingSensors tell of where a login is made rather than by whom.
const surroundingSensors = device.WiFi | device.Bluetooth | device.Location

// On returns the recording as a thief would make it on the device of another
// login, whose sensors all report, and at the time of a third. It is for measuring.
func (o *Observation) On(handset, moment *Observation) *Observation {
	stolen := *o
	stolen.device, stolen.time = handset.device, moment.time
	stolen.supply.Present |= handset.supply.Present
	return &stolen
}

// At returns the recording as if it were made in the surroundings of another login.
func (o *Observation) At(home *Observation) *Observation {
	moved := *o
	moved.fix, moved.readings = home.fix, slices.Clone(o.readings)
	moved.supply.Present = o.supply.Present&^surroundingSensors | home.supply.Present&surroundingSensors
	moved.supply.Filled = o.supply.Filled&^surroundingSensors | home.supply.Filled&surroundingSensors
	for i, s := range o.engine.scorers {
		if _, ok := s.signal.(place.Signal); ok {
			moved.readings[i] = home.readings[i]
		}
	}
	return &moved
}

// Located reports whether the login tells anything of its surroundings.
func (o *Observation) Located() bool { return o.supply.Present&surroundingSensors != 0 }

// Placement says where the device was picked up from, and is empty if there was no pickup.
func (o *Observation) Placement() string {
	for i, s := range o.engine.scorers {
		if _, ok := s.signal.(pickup.Signal); ok && len(o.readings[i].samples) > 0 {
			kind := o.readings[i].samples[0].Kind
			return kind[strings.LastIndex(kind, "/")+1:]
		}
	}
	return ""
}
