package scoring

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/model"
)

// lift simulates five seconds of six axes at 50 Hz, with a two-second pickup from a table.
func lift(rng *rand.Rand) (streams []evidence.Stream) {
	for _, sensor := range []evidence.Sensor{evidence.Accelerometer, evidence.Gyroscope} {
		s := evidence.Stream{Source: evidence.Phone, Sensor: sensor, T: make(evidence.Times, 250)}
		for axis, values := range []*evidence.Values{&s.X, &s.Y, &s.Z} {
			swing, phase := 1+rng.Float64(), 6*rng.Float64()
			for i := range s.T {
				s.T[i] = 20 * float64(i)
				progress := min(1, max(0, (s.T[i]-1000)/2000))
				value := swing*math.Sin(math.Pi*progress)*math.Sin(12*progress+phase) + (0.01+0.1*progress)*rng.NormFloat64()
				if sensor == evidence.Accelerometer {
					value += 9.81 * [...]float64{0, math.Sin(progress), math.Cos(progress)}[axis]
				}
				*values = append(*values, float32(value))
			}
		}
		streams = append(streams, s)
	}
	return streams
}

// lifted returns a login at home with a simulated pickup.
func (s *story) lifted() Login {
	l := s.login("phone", owner, home)
	l.Evidence.Motion = lift(s.rng)
	return l
}

// afterLogins returns a story with the real signals, a cohort of 64 and a profile.
func afterLogins(b testing.TB, logins int) *story {
	s := newStory(b)
	cohorts := map[string][][][]byte{}
	for range 64 {
		samples, _ := listed[0].signal.Extract(s.lifted().Evidence)
		cohorts[samples[0].Kind] = append(cohorts[samples[0].Kind], [][]byte{samples[0].Data})
	}
	var err error
	if s.engine, err = New(&model.Model{Signals: map[string]model.Fit{"pickup": {Cohorts: cohorts}}}); err != nil || len(cohorts) != 1 {
		b.Fatalf("%d kinds, %v", len(cohorts), err)
	}
	for range logins {
		s.profile.Enrol(s.engine.Observe(s.lifted()))
	}
	if got := s.engine.Describe(&s.profile).Signals[0].Samples; got != min(logins, 16) {
		b.Fatalf("there are %d templates", got)
	}
	return s
}

// BenchmarkAssess decides a login from its evidence: extraction, replay, pickup and place.
func BenchmarkAssess(b *testing.B) {
	for _, logins := range []int{10, 100} {
		b.Run(fmt.Sprint("logins=", logins), func(b *testing.B) {
			s := afterLogins(b, logins)
			l := s.lifted()
			b.ReportAllocs()
			for b.Loop() {
				s.peek(l)
			}
		})
	}
}

// BenchmarkLoadRecordStore is the rest of a login's work on a full profile.
func BenchmarkLoadRecordStore(b *testing.B) {
	s := afterLogins(b, 100)
	stored := s.stored()
	a := s.engine.Assess(&s.profile, s.lifted(), fusion.DefaultPolicy())
	a.Decision.Outcome = fusion.Approve
	b.ReportAllocs()
	for b.Loop() {
		if err := s.profile.Adopt(stored); err != nil {
			b.Fatal(err)
		}
		s.profile.Record(a, true)
		s.stored()
	}
	b.ReportMetric(float64(len(stored)), "bytes/profile")
}
