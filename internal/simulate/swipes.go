package simulate

import (
	"cmp"
	"math"

	"github.com/tacit/tacit/internal/evidence"
)

// Swiper is a way of scrolling a page with a thumb.
type Swiper struct {
	// StartX and StartY are where a stroke lands, and Length how far up it goes, in CSS pixels.
	StartX, StartY, Length float64
	// Slant and Bow are how far to the right its end and its middle lie, as shares of its length.
	Slant, Bow float64
	// Seconds is a stroke's time, and Ease how much of it goes on gathering speed: 1 is none.
	Seconds, Ease float64
	// Pressure is from 0 to 1, and Size is the width of the contact in pixels.
	Pressure, Size float64
	// Tilt is the phone's angle from flat, in radians, and Push how hard a stroke shakes it, in m/s².
	Tilt, Push float64
}

// Three people who swipe quite differently.
var (
	Flicker = Swiper{StartX: 290, StartY: 600, Length: 170, Slant: 0.25, Bow: -0.08, Seconds: 0.15, Ease: 1.9, Pressure: 0.3, Size: 18, Tilt: 0.6, Push: 0.9}
	Dragger = Swiper{StartX: 110, StartY: 520, Length: 330, Slant: -0.15, Bow: 0.07, Seconds: 0.75, Ease: 1.1, Pressure: 0.62, Size: 34, Tilt: 1.1, Push: 0.25}
	Nudger  = Swiper{StartX: 200, StartY: 340, Length: 90, Slant: 0.02, Bow: 0.01, Seconds: 0.38, Ease: 0.8, Pressure: 0.16, Size: 11, Tilt: 0.2, Push: 0.5}
)

// Toward returns the swiper who is a share of the way from s to another.
func (s Swiper) Toward(other Swiper, share float64) Swiper {
	mix := func(a, b float64) float64 { return a + share*(b-a) }
	return Swiper{
		StartX: mix(s.StartX, other.StartX), StartY: mix(s.StartY, other.StartY), Length: mix(s.Length, other.Length),
		Slant: mix(s.Slant, other.Slant), Bow: mix(s.Bow, other.Bow), Seconds: mix(s.Seconds, other.Seconds), Ease: mix(s.Ease, other.Ease),
		Pressure: mix(s.Pressure, other.Pressure), Size: mix(s.Size, other.Size), Tilt: mix(s.Tilt, other.Tilt), Push: mix(s.Push, other.Push),
	}
}

// Swiper returns a new person's way of swiping.
func (w *World) Swiper() Swiper {
	return Swiper{
		StartX: w.between(90, 310), StartY: w.between(380, 640), Length: w.between(90, 340),
		Slant: w.between(-0.3, 0.3), Bow: w.between(-0.1, 0.1), Seconds: w.between(0.14, 0.7), Ease: w.between(0.8, 2),
		Pressure: w.between(0.15, 0.7), Size: w.between(10, 36), Tilt: w.between(0.2, 1.2), Push: w.between(0.2, 1),
	}
}

// Swipe returns so many strokes, about a second apart from fromMS on the device's
// clock, with what its accelerometer felt. No two sittings or strokes are quite alike.
func (w *World) Swipe(swiper Swiper, device *evidence.Device, fromMS float64, strokes int) *evidence.Evidence {
	const restMS = 300
	e := &evidence.Evidence{Device: device, Capture: &evidence.Capture{Platform: "simulated"}}
	sitting, now := swiper.Toward(w.Swiper(), 0.1), fromMS+restMS
	for range strokes {
		s := w.stroke(sitting, now)
		e.Swipes, now = append(e.Swipes, s), s.T[len(s.T)-1]+w.between(restMS, 2*restMS)
	}

	accelerometer := evidence.Stream{Source: evidence.Phone, Sensor: evidence.Accelerometer}
	if device != nil {
		accelerometer.Source = cmp.Or(device.Kind, evidence.Phone)
	}
	sin, cos := math.Sincos(sitting.Tilt)
	for i := range int((now - fromMS) * rateHz / 1000) {
		t, push := fromMS+float64(i)*1000/rateHz, 0.0
		for _, s := range e.Swipes {
			if along := (t - s.T[0]) / (s.T[len(s.T)-1] - s.T[0]); along > 0 && along < 1 {
				push = sitting.Push * math.Sin(2*math.Pi*along)
			}
		}
		tremor := func() float64 { return 0.04 * w.random.NormFloat64() }
		add(&accelerometer, i, sitting.Slant*push+tremor(), gravity*sin+push/2+tremor(), gravity*cos-push+tremor())
		accelerometer.T[i] += fromMS
	}
	e.Motion = evidence.Streams{accelerometer}
	return e
}

func (w *World) stroke(swiper Swiper, fromMS float64) (s evidence.Swipe) {
	const frameMS, fewestFrames = 1000.0 / 60, 5
	x, y, length := w.around(swiper.StartX, 0.06), w.around(swiper.StartY, 0.05), w.around(swiper.Length, 0.15)
	slant, bow := swiper.Slant+0.05*w.random.NormFloat64(), swiper.Bow+0.02*w.random.NormFloat64()
	ease, pressure, size := w.around(swiper.Ease, 0.08), w.around(swiper.Pressure, 0.1), w.around(swiper.Size, 0.1)
	frames := max(fewestFrames, int(1000*w.around(swiper.Seconds, 0.15)/frameMS))
	for i := range frames + 1 {
		elapsed := float64(i) / float64(frames)
		along, firmness := math.Pow(elapsed, ease), 0.7+0.3*math.Sin(math.Pi*elapsed)
		s.T = append(s.T, fromMS+float64(i)*frameMS)
		s.X = append(s.X, float32(x+length*(slant*along+bow*math.Sin(math.Pi*along))+0.3*w.random.NormFloat64()))
		s.Y = append(s.Y, float32(y-length*along+0.3*w.random.NormFloat64()))
		s.Pressure = append(s.Pressure, float32(w.around(pressure*firmness, 0.02)))
		s.Size = append(s.Size, float32(w.around(size*firmness, 0.02)))
	}
	return s
}
