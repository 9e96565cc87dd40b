package evidence

import (
	"cmp"
	"maps"
	"slices"
)

// Merge adds a later upload to an earlier one, and changes neither. Either may
// be nil. A series that starts after the earlier one ends continues it; any other
// part replaces the earlier part. It fails if the whole is over a limit.
func Merge(earlier, later *Evidence) (*Evidence, error) {
	if earlier == nil || later == nil {
		return cmp.Or(later, earlier), nil
	}
	joined := *later
	joined.Motion = slices.Clone(later.Motion)
	for i, next := range joined.Motion {
		if s := earlier.Stream(next.Source, next.Sensor); s != nil && follows(s.T, next.T) {
			joined.Motion[i] = Stream{
				Source: s.Source, Sensor: s.Sensor, T: slices.Concat(s.T, next.T),
				X: slices.Concat(s.X, next.X), Y: slices.Concat(s.Y, next.Y), Z: slices.Concat(s.Z, next.Z),
			}
		}
	}
	if a, b := earlier.Keys, later.Keys; len(a) > 0 && len(b) > 0 && b[0].Down > a[len(a)-1].Down {
		joined.Keys = slices.Concat(a, b)
	}
	if a, b := earlier.Swipes, later.Swipes; len(a) > 0 && len(b) > 0 && follows(a[len(a)-1].T, b[0].T) {
		joined.Swipes = slices.Concat(a, b)
	}
	if a, b := earlier.HeartRate, later.HeartRate; a != nil && b != nil && follows(a.T, b.T) {
		joined.HeartRate = &HeartRate{T: slices.Concat(a.T, b.T), BPM: slices.Concat(a.BPM, b.BPM)}
	}
	merged := Overlay(earlier, &joined)
	return merged, merged.checkLimits()
}

func follows(earlier, later Times) bool {
	return len(earlier) > 0 && (len(later) == 0 || later[0] > earlier[len(earlier)-1])
}

// Overlay returns the parts of top, and those of base that top lacks. It
// changes neither, and either may be nil. Motion counts as one part per source
// and sensor, and Bluetooth as one per source.
func Overlay(base, top *Evidence) *Evidence {
	if base == nil || top == nil {
		return cmp.Or(top, base)
	}
	return &Evidence{
		Device:  overlayDevice(base.Device, top.Device),
		Capture: overlayCapture(base.Capture, top.Capture),
		Motion: overlayList(base.Motion, top.Motion, func(a, b Stream) bool {
			return a.Source == b.Source && a.Sensor == b.Sensor
		}),
		WiFi:      supplied(top.WiFi, base.WiFi),
		Bluetooth: overlayList(base.Bluetooth, top.Bluetooth, func(a, b Beacon) bool { return a.Source == b.Source }),
		Location:  cmp.Or(top.Location, base.Location),
		Keys:      supplied(top.Keys, base.Keys),
		Swipes:    supplied(top.Swipes, base.Swipes),
		HeartRate: cmp.Or(top.HeartRate, base.HeartRate),
		Breath:    cmp.Or(top.Breath, base.Breath),
	}
}

func supplied[L ~[]T, T any](first, second L) L {
	if first != nil {
		return first
	}
	return second
}

func overlayList[L ~[]T, T any](base, top L, samePart func(a, b T) bool) L {
	merged := slices.Clone(supplied(top, base[:0:0]))
	for _, kept := range base {
		if !slices.ContainsFunc(top, func(t T) bool { return samePart(kept, t) }) {
			merged = append(merged, kept)
		}
	}
	return merged
}

func overlayDevice(base, top *Device) *Device {
	if base == nil || top == nil {
		return cmp.Or(top, base)
	}
	return &Device{
		ID: cmp.Or(top.ID, base.ID), Kind: cmp.Or(top.Kind, base.Kind), Brand: cmp.Or(top.Brand, base.Brand),
		Manufacturer: cmp.Or(top.Manufacturer, base.Manufacturer), Model: cmp.Or(top.Model, base.Model),
	}
}

func overlayCapture(base, top *Capture) *Capture {
	if base == nil || top == nil {
		return cmp.Or(top, base)
	}
	merged := &Capture{Platform: cmp.Or(top.Platform, base.Platform), Mode: cmp.Or(top.Mode, base.Mode), Cues: supplied(top.Cues, base.Cues), Unavailable: base.Unavailable}
	if top.Unavailable != nil {
		merged.Unavailable = maps.Clone(top.Unavailable)
	}
	return merged
}
