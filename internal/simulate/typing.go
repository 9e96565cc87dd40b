package simulate

import (
	"math"

	"github.com/tacit/tacit/internal/evidence"
)

// Typist is a way of typing a code on a keypad.
type Typist struct {
	// GapMS is the time from one press to the next, and HoldMS how long a key is held.
	GapMS, HoldMS float64
	// X and Y are where a key is touched, in pixels from its corner.
	X, Y float64
	// Pressure runs from 0 to 1, and Size is the touch's width in pixels.
	Pressure, Size float64
	// Pitch and Roll are how the phone is held, in radians.
	Pitch, Roll float64
	// Walking is set for someone who types on the move.
	Walking bool
}

// Two people who type quite differently.
var (
	Pecker  = Typist{GapMS: 480, HoldMS: 68, X: 44, Y: 22, Pressure: 0.3, Size: 22, Pitch: 0.5, Roll: 0.05}
	Thumber = Typist{GapMS: 230, HoldMS: 125, X: 70, Y: 42, Pressure: 0.55, Size: 34, Pitch: 0.95, Roll: -0.15}
)

// Typist returns someone with habits of their own.
func (w *World) Typist() Typist {
	return Typist{
		GapMS: w.between(200, 550), HoldMS: w.between(60, 140), X: w.between(35, 75), Y: w.between(18, 46),
		Pressure: w.between(0.25, 0.6), Size: w.between(20, 36), Pitch: w.between(0.3, 1.1), Roll: w.between(-0.2, 0.2),
	}
}

// Keys returns the presses of a six-digit code, from fromMS on the recording's clock.
func (w *World) Keys(t Typist, fromMS float64) evidence.Keys {
	touch := func(usual, share float64) *float32 { return new(float32(w.around(usual, share))) }
	gap, hold := w.around(t.GapMS, 0.08), w.around(t.HoldMS, 0.06)
	keys := make(evidence.Keys, 6)
	for i := range keys {
		keys[i] = evidence.Key{
			Down: math.Round(fromMS), Up: new(math.Round(fromMS + hold*w.between(0.8, 1.2))),
			X: touch(t.X, 0.15), Y: touch(t.Y, 0.2), Pressure: touch(t.Pressure, 0.15), Size: touch(t.Size, 0.08),
		}
		fromMS += gap * w.between(0.65, 1.35)
	}
	return keys
}

// Typing returns a code's presses with a phone's motion meanwhile, from fromMS on its clock.
func (w *World) Typing(t Typist, phone *evidence.Device, fromMS float64) *evidence.Evidence {
	const marginMS, stepHz = 500, 1.8
	keys := w.Keys(t, fromMS+marginMS)
	accelerometer := evidence.Stream{Source: evidence.Phone, Sensor: evidence.Accelerometer}
	gyroscope := evidence.Stream{Source: evidence.Phone, Sensor: evidence.Gyroscope}
	sinPitch, cosPitch := math.Sincos(t.Pitch + 0.06*w.random.NormFloat64())
	sinRoll, cosRoll := math.Sincos(t.Roll + 0.03*w.random.NormFloat64())
	tremor := func(size float64) float64 { return size * w.random.NormFloat64() }
	for i := range int(keys[len(keys)-1].Down+marginMS-fromMS) * rateHz / 1000 {
		var tap, bounce, sway float64
		for _, k := range keys {
			since := (fromMS + float64(i)*1000/rateHz - k.Down) / 40
			tap += t.Pressure * math.Exp(-since*since)
		}
		if angle := math.Pi * stepHz * float64(i) / rateHz; t.Walking {
			bounce, sway = 1.1*math.Sin(2*angle), math.Sin(angle)
		}
		up := gravity + bounce
		add(&accelerometer, i, 0.6*sway-up*cosPitch*sinRoll+tremor(0.05), up*sinPitch+tremor(0.05), up*cosPitch*cosRoll-tap+tremor(0.08))
		add(&gyroscope, i, 0.4*tap+tremor(0.04), 0.2*tap+tremor(0.04), 0.3*sway+tremor(0.015))
		accelerometer.T[i] += fromMS
		gyroscope.T[i] += fromMS
	}
	return &evidence.Evidence{
		Device:  phone,
		Capture: &evidence.Capture{Platform: "simulated"},
		Motion:  evidence.Streams{accelerometer, gyroscope},
		Keys:    keys,
	}
}
