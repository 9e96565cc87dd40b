package evidence

import (
	"cmp"
	"math"
	"slices"

	"github.com/tacit/tacit/internal/audio"
	"github.com/tacit/tacit/internal/input"
)

// MaxBytes is the most JSON that one verification's evidence may take.
const MaxBytes = 2 << 20

const (
	maxRadios   = 1000 // Wi-Fi and Bluetooth entries together
	maxTouches  = 1000 // key presses, and strokes
	maxStreams  = 6    // three sources, two sensors each
	maxText     = 200  // bytes in a device id, a model name or a reason
	maxReasons  = 16   // entries in capture.unavailable
	maxTimeMS   = 7 * 24 * 3600 * 1000
	maxRadiusM  = 20_000_000 // half the way round the Earth
	maxHeartBPM = 300
)

// Validate checks the evidence and puts it in canonical form: sources are filled
// in, radio addresses are spelt one way, repeated or withheld ones are dropped,
// and audio is reduced to its summary. A failure is an *input.Error that names the field.
func (e *Evidence) Validate() error {
	if e == nil {
		return nil
	}
	return cmp.Or(
		input.Within("device", e.Device.validate()),
		input.Within("capture", e.Capture.validate()),
		e.validateMotion(),
		e.validateRadios(),
		input.Within("location", e.Location.validate()),
		each("keys", e.Keys, func(i int, k *Key) error { return k.validate(e.Keys[:i]) }),
		each("swipes", e.Swipes, func(_ int, s *Swipe) error { return s.validate() }),
		input.Within("heart_rate", e.HeartRate.validate()),
		input.Within("breath", e.Breath.reduce()),
		e.checkLimits(),
	)
}

// checkLimits holds the limits that merged parts can pass though each part is within them.
func (e *Evidence) checkLimits() error {
	switch {
	case len(e.WiFi)+len(e.Bluetooth) > maxRadios:
		return input.Invalid("wifi", "and bluetooth may hold %d entries together, not %d", maxRadios, len(e.WiFi)+len(e.Bluetooth))
	case len(e.Keys) > maxTouches:
		return tooMany("keys", maxTouches)
	case len(e.Swipes) > maxTouches:
		return tooMany("swipes", maxTouches)
	}
	return each("motion", e.Motion, func(_ int, s *Stream) error { return s.checkSpan() })
}

func tooMany(field string, limit int) error {
	return input.Invalid(field, "may hold at most %d entries", limit)
}

func each[T any](field string, list []T, check func(int, *T) error) error {
	for i := range list {
		if err := check(i, &list[i]); err != nil {
			return input.Within(input.Index(field, i), err)
		}
	}
	return nil
}

func (d *Device) validate() error {
	if d == nil {
		return nil
	}
	return cmp.Or(
		checkText("id", d.ID), checkKind("kind", d.Kind), checkText("brand", d.Brand),
		checkText("manufacturer", d.Manufacturer), checkText("model", d.Model),
	)
}

func (c *Capture) validate() error {
	if c == nil {
		return nil
	}
	if c.Mode != "" && c.Mode != Natural && c.Mode != Prompted {
		return input.Invalid("mode", "must be natural or prompted")
	}
	if err := c.validateCues(); err != nil {
		return err
	}
	if len(c.Unavailable) > maxReasons {
		return tooMany("unavailable", maxReasons)
	}
	for sensor, reason := range c.Unavailable {
		if err := cmp.Or(checkText("unavailable", sensor), checkText("unavailable", reason)); err != nil {
			return err
		}
	}
	return checkText("platform", c.Platform)
}

func (l *Location) validate() error {
	if l == nil {
		return nil
	}
	return cmp.Or(
		checkRange("lat", l.Lat, -90, 90, "degrees"),
		checkRange("lon", l.Lon, -180, 180, "degrees"),
		checkRange("accuracy_m", l.AccuracyM, 0, maxRadiusM, "metres"),
	)
}

func (k *Key) validate(earlier []Key) error {
	if len(earlier) > 0 && k.Down < earlier[len(earlier)-1].Down {
		return input.Invalid("down", "is earlier than the press before it; time must not run backwards")
	}
	if k.Up != nil && *k.Up < k.Down {
		return input.Invalid("up", "is earlier than down; time must not run backwards")
	}
	if k.Up != nil {
		return cmp.Or(checkTime("down", k.Down), checkTime("up", *k.Up))
	}
	return checkTime("down", k.Down)
}

func (s *Swipe) validate() error {
	err := cmp.Or(s.T.validate(), checkLength("x", s.X, s.T), checkLength("y", s.Y, s.T))
	if len(s.Pressure) > 0 {
		err = cmp.Or(err, checkLength("pressure", s.Pressure, s.T))
	}
	if len(s.Size) > 0 {
		err = cmp.Or(err, checkLength("size", s.Size, s.T))
	}
	return err
}

func (h *HeartRate) validate() error {
	if h == nil {
		return nil
	}
	return cmp.Or(h.T.validate(), checkLength("bpm", h.BPM, h.T),
		each("bpm", h.BPM, func(_ int, bpm *float32) error {
			return checkRange("", float64(*bpm), 1, maxHeartBPM, "beats a minute")
		}))
}

// reduce drops the audio, whether or not it can be summarised.
func (b *Breath) reduce() (err error) {
	if b == nil || b.WAV == nil && b.Summary != nil {
		return nil
	}
	b.Summary, err = audio.Summarise(b.WAV)
	if b.WAV = nil; err != nil {
		return input.Invalid("wav", "%v", err)
	}
	return nil
}

func (t Times) validate() error {
	for i := 1; i < len(t); i++ {
		if t[i] < t[i-1] {
			return input.Invalid(input.Index("t", i), "is earlier than the time before it; time must not run backwards")
		}
	}
	if len(t) == 0 {
		return nil
	}
	return cmp.Or(checkTime("t", t[0]), checkTime("t", t[len(t)-1]))
}

func checkTime(field string, ms float64) error {
	if ms < 0 || ms > maxTimeMS {
		return input.Invalid(field, "must be milliseconds from the start of the recording: at least 0, and under a week")
	}
	return nil
}

func checkLength(field string, values Values, t Times) error {
	if len(values) != len(t) {
		return input.Invalid(field, "has %d values but t has %d; they must be the same length", len(values), len(t))
	}
	return nil
}

// checkRange leaves the value out of its message, since it may be a position.
func checkRange(field string, value, low, high float64, unit string) error {
	if value < low || value > high || math.IsNaN(value) {
		return input.Invalid(field, "must be between %.0f and %.0f %s", low, high, unit)
	}
	return nil
}

func checkText(field, text string) error {
	if len(text) > maxText {
		return input.Invalid(field, "may be at most %d bytes long", maxText)
	}
	return nil
}

func checkKind(field string, kind Kind) error {
	if !slices.Contains([]Kind{"", Phone, Tablet, Watch}, kind) {
		return input.Invalid(field, "must be phone, tablet or watch")
	}
	return nil
}

// ownKind is the source of a reading that names none.
func (e *Evidence) ownKind() Kind {
	if e.Device == nil {
		return Phone
	}
	return cmp.Or(e.Device.Kind, Phone)
}
