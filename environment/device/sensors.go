package device

import (
	"fmt"
	"math/bits"

	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/evidence"
)

// Sensors is a set of sensors. Its bits are stored, so new ones go at the end.
type Sensors uint32

// The sensors whose habits are followed.
const (
	Accelerometer Sensors = 1 << iota
	Gyroscope
	WatchAccelerometer
	WatchGyroscope
	WiFi
	Bluetooth
	Location

	// Motion is every motion sensor.
	Motion = Accelerometer | Gyroscope | WatchAccelerometer | WatchGyroscope
	all    = Location<<1 - 1
)

var sensorNames = [...]string{
	"the accelerometer", "the gyroscope", "the watch's accelerometer", "the watch's gyroscope",
	"Wi-Fi", "Bluetooth", "a real position",
}

// each yields the set's sensors one by one, with their names.
func (s Sensors) each(yield func(Sensors, string) bool) {
	for s &= all; s != 0; s &= s - 1 {
		if i := bits.TrailingZeros32(uint32(s)); !yield(1<<i, sensorNames[i]) {
			return
		}
	}
}

// Supply says which sensors took part in one login.
type Supply struct {
	// Present holds the sensors that reported, if only an empty scan.
	Present Sensors
	// Filled holds those that reported something.
	Filled Sensors
}

// SupplyOf lists the evidence's sensors. A mock location counts as left out.
func SupplyOf(e *evidence.Evidence) Supply {
	var s Supply
	if e == nil {
		return s
	}
	note := func(sensor Sensors, present bool, readings int) {
		if present {
			s.Present |= sensor
		}
		if present && readings > 0 {
			s.Filled |= sensor
		}
	}
	for _, stream := range e.Motion {
		handheld, worn := Accelerometer, WatchAccelerometer
		if stream.Sensor == evidence.Gyroscope {
			handheld, worn = Gyroscope, WatchGyroscope
		}
		note(handheld, stream.Source != evidence.Watch, len(stream.T))
		note(worn, stream.Source == evidence.Watch, len(stream.T))
	}
	note(WiFi, e.WiFi != nil, len(e.WiFi))
	note(Bluetooth, e.Bluetooth != nil, len(e.Bluetooth))
	note(Location, e.Location != nil && !e.Location.Mock, 1)
	return s
}

// Habits are the supplies of one device's recent learnt logins, oldest first.
type Habits []Supply

// A sensor is expected when it was in at least nine tenths of the device's last
// ten logins, and there have been three.
const (
	expectedWindow  = 10
	expectedAfter   = 3
	expectedPercent = 90
)

// Withheld returns a gate for each expected sensor that now leaves out.
func (h Habits) Withheld(now Supply) []fusion.Gate {
	if len(h) < expectedAfter {
		return nil
	}
	recent := h[max(0, len(h)-expectedWindow):]
	var gates []fusion.Gate
	for sensor, name := range (all &^ now.Present).each {
		times := recent.count(func(s Supply) bool { return s.Present&sensor != 0 })
		if 100*times >= expectedPercent*len(recent) {
			gates = append(gates, fusion.Gate{
				Name:   fusion.GateWithheldSensor,
				Reason: fmt.Sprintf("This device supplied %s in %d of its last %d logins, and has now left it out.", name, times, len(recent)),
			})
		}
	}
	return gates
}

// Shortfall scores the rarest gap among the given sensors, with a sentence. It
// returns zero if each either reported something or often does not.
func (h Habits) Shortfall(now Supply, among Sensors) (score float64, reason string) {
	for sensor, name := range (among &^ now.Filled).each {
		times := h.count(func(s Supply) bool { return s.Filled&sensor == 0 })
		if rarity := fusion.Rarity(times, len(h)); rarity < score {
			score = rarity
			reason = fmt.Sprintf("There was nothing from %s, as in %d of this device's last %d logins.", name, times, len(h))
		}
	}
	return score, reason
}

func (h Habits) count(match func(Supply) bool) (n int) {
	for _, supply := range h {
		if match(supply) {
			n++
		}
	}
	return n
}
