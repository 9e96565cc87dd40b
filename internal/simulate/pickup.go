package simulate

import (
	"math"

	"github.com/tacit/tacit/internal/evidence"
)

// Person is a way of picking a phone up from a table.
type Person struct {
	// Seconds is how long the lift takes, and Height how far it goes, in metres.
	Seconds, Height float64
	// Tilt is the phone's final pitch; Roll and Yaw are swings on the way. All are in radians.
	Tilt, Roll, Yaw float64
	// Reach is the sideways swing, in metres.
	Reach float64
}

// Two people who move quite differently.
var (
	Unhurried = Person{Seconds: 1.5, Height: 0.28, Tilt: 0.65, Roll: 0.3, Yaw: 0.25, Reach: 0.05}
	Hasty     = Person{Seconds: 0.7, Height: 0.4, Tilt: 1.2, Roll: -0.9, Yaw: -0.8, Reach: -0.14}
)

// Vary returns a person on another day, with each habit off by about the given share.
func (w *World) Vary(p Person, share float64) Person {
	for _, habit := range []*float64{&p.Height, &p.Tilt, &p.Roll, &p.Yaw, &p.Reach} {
		*habit = w.around(*habit, share)
	}
	return p
}

const (
	gravity = 9.81
	rateHz  = 50
)

// pickup simulates five seconds: rest, a minimum-jerk lift, and a hand that is never quite still.
func (w *World) pickup(p Person) evidence.Streams {
	const variation = 0.06
	onset, seconds := w.between(0.8, 1.6), w.around(p.Seconds, variation)
	height, tilt, reach := w.around(p.Height, variation), w.around(p.Tilt, variation), w.around(p.Reach, 2*variation)
	roll, yaw := w.around(p.Roll, 2*variation), w.around(p.Yaw, 2*variation)

	accelerometer := evidence.Stream{Source: evidence.Phone, Sensor: evidence.Accelerometer}
	gyroscope := evidence.Stream{Source: evidence.Phone, Sensor: evidence.Gyroscope}
	var tremor [6]float64
	for i := range 5 * rateHz {
		u := min(1, max(0, (float64(i)/rateHz-onset)/seconds))
		// The lift's progress, and a swing that goes out and back, with their derivatives in time.
		progress := u * u * u * (10 - 15*u + 6*u*u)
		speed := 30 * u * u * (1 - u) * (1 - u) / seconds
		push := 60 * u * (1 - u) * (1 - 2*u) / (seconds * seconds)
		swing, swingSpeed := math.Sin(math.Pi*progress), math.Pi*math.Cos(math.Pi*progress)*speed

		for j := range tremor {
			tremor[j] = 0.7*tremor[j] + (0.006+0.07*math.Sqrt(u))*w.random.NormFloat64()
		}
		up := gravity + height*push
		sinPitch, cosPitch := math.Sincos(tilt * progress)
		sinRoll, cosRoll := math.Sincos(roll * swing)
		add(&accelerometer, i, reach*push-up*cosPitch*sinRoll+2*tremor[0], up*sinPitch+2*tremor[1], up*cosPitch*cosRoll+2*tremor[2])
		add(&gyroscope, i, tilt*speed+tremor[3]/2, roll*swingSpeed+tremor[4]/2, yaw*swingSpeed+tremor[5]/2)
	}
	return evidence.Streams{accelerometer, gyroscope}
}

func add(s *evidence.Stream, i int, x, y, z float64) {
	reading := func(v float64) float32 { return float32(math.Round(1000*v) / 1000) }
	s.T = append(s.T, float64(i)*1000/rateHz)
	s.X, s.Y, s.Z = append(s.X, reading(x)), append(s.Y, reading(y)), append(s.Z, reading(z))
}
