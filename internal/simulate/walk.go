package simulate

import (
	"math"
	"math/rand/v2"

	"github.com/tacit/tacit/internal/evidence"
)

// Walker is a way of walking with a device in a pocket or on a wrist.
type Walker struct {
	// StrideSeconds is the time of two steps, and Bounce the size of their jolts, in m/s².
	StrideSeconds, Bounce float64
	// Style seeds the shape of the stride. Walkers of different styles are unalike.
	Style uint64
}

// Three people who walk quite differently.
var (
	Stroller = Walker{StrideSeconds: 1.18, Bounce: 2.2, Style: 1}
	Strider  = Walker{StrideSeconds: 0.94, Bounce: 3.4, Style: 2}
	Marcher  = Walker{StrideSeconds: 1.05, Bounce: 2.8, Style: 3}
)

// Walk returns five seconds of a device's motion, from fromMS on its clock. No two
// strides are quite alike, and each call starts at another point of the stride.
func (w *World) Walk(walker Walker, device *evidence.Device, fromMS float64) *evidence.Evidence {
	const (
		harmonics = 8
		// turning is the gyroscope's swing, in rad/s, for each m/s² of bounce.
		turning = 0.3
	)
	style := rand.New(rand.NewPCG(walker.Style, 0))
	var sizes, phases [6][harmonics]float64
	for channel := range sizes {
		for k := range harmonics {
			sizes[channel][k] = w.around(walker.Bounce*(0.2+style.Float64())/(1+0.4*float64(k)), 0.08)
			phases[channel][k] = 2*math.Pi*style.Float64() + 0.08*w.random.NormFloat64()
		}
	}

	source := evidence.Phone
	if device != nil && device.Kind != "" {
		source = device.Kind
	}
	accelerometer := evidence.Stream{Source: source, Sensor: evidence.Accelerometer}
	gyroscope := evidence.Stream{Source: source, Sensor: evidence.Gyroscope}
	stride, start := w.around(walker.StrideSeconds, 0.015), w.random.Float64()
	var wobble, v [6]float64
	for i := range 5 * rateHz {
		angle := 2 * math.Pi * (start + float64(i)/rateHz/stride)
		for channel := range v {
			wobble[channel] = 0.7*wobble[channel] + 0.15*walker.Bounce*w.random.NormFloat64()
			v[channel] = wobble[channel]
			for k := range harmonics {
				v[channel] += sizes[channel][k] * math.Sin(float64(k+1)*angle+phases[channel][k])
			}
		}
		add(&accelerometer, i, 0.5*v[0], gravity+v[1], 0.8*v[2])
		add(&gyroscope, i, turning*v[3], turning*v[4], turning*v[5]/2)
		accelerometer.T[i] += fromMS
		gyroscope.T[i] += fromMS
	}
	return &evidence.Evidence{
		Device:  device,
		Capture: &evidence.Capture{Platform: "simulated"},
		Motion:  evidence.Streams{accelerometer, gyroscope},
	}
}
