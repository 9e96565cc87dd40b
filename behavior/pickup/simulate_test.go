package pickup

import (
	"cmp"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/tacit/tacit/behavior/motion"
	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/signal"
)

// scene is a simulated recording. It tests the code, and says nothing of accuracy.
type scene struct {
	// person fixes the habit, and take the way in which this pickup departs from it.
	person, take uint64
	// The defaults are five seconds at 50 Hz, lifted from a table after one.
	seconds, hz, onset float64
	// pitch is the angle, in radians, at which the phone rests beforehand.
	pitch  float64
	source evidence.Kind
	noGyro bool
}

func (s scene) record() *evidence.Evidence {
	habit, chance := rand.New(rand.NewPCG(s.person, 0)), rand.New(rand.NewPCG(s.person, s.take+1))
	hz, onset := cmp.Or(s.hz, 50), cmp.Or(s.onset, 1)
	lasts := (1 + 0.5*habit.Float64()) * (1 + 0.04*chance.NormFloat64())
	var harmonics [6][6]float64
	for c := range harmonics {
		for h := range harmonics[c] {
			harmonics[c][h] = (2*habit.NormFloat64() + 0.4*chance.NormFloat64()) / float64(h+1)
		}
	}
	var times evidence.Times
	var channels [6]evidence.Values
	for i := range int(cmp.Or(s.seconds, 5) * hz) {
		t := float64(i) / hz
		done := max(0, min(1, (t-onset)/lasts))
		pitch := s.pitch + (0.8-s.pitch)*done
		gravity := [6]float64{0, motion.Gravity * math.Sin(pitch), motion.Gravity * math.Cos(pitch)}
		for c := range channels {
			v := gravity[c] + 0.01*chance.NormFloat64()
			for h, size := range harmonics[c] {
				v += size * math.Sin(math.Pi*done) * math.Sin(math.Pi*done*float64(h+1)) / float64(1+c/3)
			}
			channels[c] = append(channels[c], float32(v))
		}
		times = append(times, 1000*t)
	}
	source := cmp.Or(s.source, evidence.Phone)
	e := &evidence.Evidence{Motion: []evidence.Stream{
		{Source: source, Sensor: evidence.Accelerometer, T: times, X: channels[0], Y: channels[1], Z: channels[2]},
		{Source: source, Sensor: evidence.Gyroscope, T: times, X: channels[3], Y: channels[4], Z: channels[5]},
	}}
	if s.noGyro {
		e.Motion = e.Motion[:1]
	}
	return e
}

// edit returns a copy of a recording with each reading changed, or dropped.
func edit(e *evidence.Evidence, change func(s *evidence.Stream, ms *float64, v *motion.Vec) (keep bool)) *evidence.Evidence {
	edited := &evidence.Evidence{}
	for _, s := range e.Motion {
		out := evidence.Stream{Source: s.Source, Sensor: s.Sensor}
		for i, ms := range s.T {
			if v := (motion.Vec{s.X[i], s.Y[i], s.Z[i]}); change(&s, &ms, &v) {
				out.T, out.X, out.Y, out.Z = append(out.T, ms), append(out.X, v[0]), append(out.Y, v[1]), append(out.Z, v[2])
			}
		}
		edited.Motion = append(edited.Motion, out)
	}
	return edited
}

func without(e *evidence.Evidence, fromMS, toMS float64) *evidence.Evidence {
	return edit(e, func(_ *evidence.Stream, ms *float64, _ *motion.Vec) bool { return *ms < fromMS || *ms > toMS })
}

func sampleOf(tb testing.TB, e *evidence.Evidence) signal.Sample {
	tb.Helper()
	samples, absence := Signal{}.Extract(e)
	if len(samples) != 1 {
		tb.Fatalf("%d samples: %+v", len(samples), absence)
	}
	return samples[0]
}

// takes returns n pickups by the scene's person, none of them the scene's own.
func (s scene) takes(tb testing.TB, n int) (samples []signal.Sample) {
	for range n {
		s.take++
		samples = append(samples, sampleOf(tb, s.record()))
	}
	return samples
}

func cohortOf(tb testing.TB, people int) signal.Cohort {
	tb.Helper()
	var samples [][]signal.Sample
	for p := range people {
		samples = append(samples, scene{person: uint64(100 + p)}.takes(tb, 1))
	}
	c, err := Signal{}.Cohort(samples)
	if err != nil {
		tb.Fatal(err)
	}
	return c
}
