// Package evidence defines what a device records during a login, and the
// checks that a recording passes before anything else reads it.
package evidence

import "github.com/tacit/tacit/internal/audio"

// Evidence is one recording. Every part is optional. Times are milliseconds on
// one clock, from the start of the recording.
//
// For the lists, nil means "not supplied" and empty means "looked and found
// nothing"; the two are judged differently.
type Evidence struct {
	Device    *Device      `json:"device,omitzero"`
	Capture   *Capture     `json:"capture,omitzero"`
	Motion    Streams      `json:"motion,omitzero"`
	WiFi      AccessPoints `json:"wifi,omitzero"`
	Bluetooth Beacons      `json:"bluetooth,omitzero"`
	Location  *Location    `json:"location,omitzero"`
	Keys      Keys         `json:"keys,omitzero"`
	Swipes    Swipes       `json:"swipes,omitzero"`
	HeartRate *HeartRate   `json:"heart_rate,omitzero"`
	Breath    *Breath      `json:"breath,omitzero"`
}

// Kind is a kind of device, or the device that a reading came from.
type Kind string

// The kinds of device.
const (
	Phone  Kind = "phone"
	Tablet Kind = "tablet"
	Watch  Kind = "watch"
)

// Device names the installation that made the recording.
type Device struct {
	// ID is random and made once per install.
	ID           string `json:"id,omitzero"`
	Kind         Kind   `json:"kind,omitzero"`
	Brand        string `json:"brand,omitzero"`
	Manufacturer string `json:"manufacturer,omitzero"`
	Model        string `json:"model,omitzero"`
}

// Mode says whether the customer was asked to make the movement.
type Mode string

// The capture modes. They never share templates.
const (
	Natural  Mode = "natural"
	Prompted Mode = "prompted"
)

// Capture describes how the recording was made.
type Capture struct {
	Platform string `json:"platform,omitzero"`
	Mode     Mode   `json:"mode,omitzero"`
	// Cues are the times at which the customer was told to pick the phone up,
	// when one prompted recording holds several pickups.
	Cues Times `json:"cues,omitzero"`
	// Unavailable maps a sensor to the collector's reason for lacking it.
	Unavailable map[string]string `json:"unavailable,omitzero"`
}

// Sensor is a motion sensor.
type Sensor string

// The motion sensors.
const (
	// Accelerometer is in m/s² with gravity: face up is z = +9.81.
	Accelerometer Sensor = "accelerometer"
	// Gyroscope is in rad/s.
	Gyroscope Sensor = "gyroscope"
)

// Stream is one sensor's readings. Its four series have the same length, and T
// never falls, though it may repeat and be uneven.
type Stream struct {
	Source Kind   `json:"source,omitzero"`
	Sensor Sensor `json:"sensor"`
	T      Times  `json:"t"`
	X      Values `json:"x"`
	Y      Values `json:"y"`
	Z      Values `json:"z"`
}

// AccessPoint is one entry of a Wi-Fi scan.
type AccessPoint struct {
	// BSSID is opaque to the signals: the service replaces it with a keyed hash.
	BSSID string `json:"bssid"`
	// RSSI is in dBm; 0 means that the platform gave no level, as on iOS.
	RSSI  float32 `json:"rssi,omitzero"`
	AgeMS float64 `json:"age_ms,omitzero"`
}

// Beacon is one entry of a Bluetooth scan.
type Beacon struct {
	Source Kind `json:"source,omitzero"`
	// Address is opaque to the signals: the service replaces it with a keyed hash.
	Address string `json:"address"`
	// RSSI is in dBm; 0 means that the platform gave no level.
	RSSI float32 `json:"rssi,omitzero"`
}

// Location is a position fix in WGS 84 degrees.
type Location struct {
	Lat float64 `json:"lat"`
	Lon float64 `json:"lon"`
	// AccuracyM is the fix's radius in metres; 0 means that it is unknown.
	AccuracyM float64 `json:"accuracy_m,omitzero"`
	Mock      bool    `json:"mock,omitzero"`
}

// Key is one key press, without the key. Touch values are in the platform's own units.
type Key struct {
	Down     float64  `json:"down"`
	Up       *float64 `json:"up,omitzero"`
	X        *float32 `json:"x,omitzero"`
	Y        *float32 `json:"y,omitzero"`
	Pressure *float32 `json:"pressure,omitzero"`
	Size     *float32 `json:"size,omitzero"`
}

// Swipe is one stroke. Pressure and Size are empty or as long as T.
type Swipe struct {
	T        Times  `json:"t"`
	X        Values `json:"x"`
	Y        Values `json:"y"`
	Pressure Values `json:"pressure,omitzero"`
	Size     Values `json:"size,omitzero"`
}

// HeartRate is a watch's readings in beats per minute.
type HeartRate struct {
	T   Times  `json:"t"`
	BPM Values `json:"bpm"`
}

// Breath is a recording of breathing. Validate replaces its audio by a summary,
// which is all that is kept.
type Breath struct {
	WAV     []byte         `cbor:"-"       json:"wav"`
	Summary *audio.Summary `cbor:"Summary" json:"-"`
}

// DeviceID returns the device's id, or "" if the evidence names none.
func (e *Evidence) DeviceID() string {
	if e == nil || e.Device == nil {
		return ""
	}
	return e.Device.ID
}

// Mode returns the capture mode, which is natural unless stated.
func (e *Evidence) Mode() Mode {
	if e == nil || e.Capture == nil || e.Capture.Mode == "" {
		return Natural
	}
	return e.Capture.Mode
}

// Stream returns one source's readings of one sensor, or nil.
func (e *Evidence) Stream(source Kind, sensor Sensor) *Stream {
	if e == nil {
		return nil
	}
	for i := range e.Motion {
		if s := &e.Motion[i]; s.Source == source && s.Sensor == sensor {
			return s
		}
	}
	return nil
}
