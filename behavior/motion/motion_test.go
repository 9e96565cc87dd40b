package motion

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/tacit/tacit/internal/evidence"
	_ "github.com/tacit/tacit/internal/testbed/seeded"
)

// streamOf samples a function of time on the x axis, with gravity on z.
func streamOf(x func(ms float64) float64, times ...float64) *evidence.Stream {
	s := &evidence.Stream{T: times}
	for _, t := range times {
		s.X, s.Y, s.Z = append(s.X, float32(x(t))), append(s.Y, 0), append(s.Z, Gravity)
	}
	return s
}

func ramp(ms float64) float64 { return ms / 1000 }

func TestResampleFollowsTimestamps(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		times := []float64{rapid.Float64Range(0, 5000).Draw(t, "start")}
		for _, step := range rapid.SliceOfN(rapid.SampledFrom([]float64{0, 0.3, 5, 16.7, 20, 200, 499}), 1, 60).Draw(t, "steps") {
			times = append(times, times[len(times)-1]+step)
		}
		from, to := times[0], times[len(times)-1]
		series, err := Resample(streamOf(ramp, times...), from, to)
		if err != nil || len(series) != int((to-from)/StepMS)+1 {
			t.Fatalf("%d frames for %v ms: %v", len(series), to-from, err)
		}
		for i, v := range series {
			// The first and last frames reach past the stream, where it is level.
			tolerance := 1e-4
			if i == 0 || i == len(series)-1 {
				tolerance = ramp(StepMS / 4)
			}
			if want := ramp(from + float64(i*StepMS)); math.Abs(float64(v[0])-want) > tolerance || math.Abs(float64(v[2])-Gravity) > 1e-4 {
				t.Fatalf("frame %d is %v, want x = %v", i, v, want)
			}
		}
	})
}

func TestResampleAveragesAwayAVibrationMotor(t *testing.T) {
	var times []float64
	for ms := 0.0; ms <= 1000; ms += 5 {
		times = append(times, ms)
	}
	// Read every 20 ms, a 50 Hz buzz would look like a steady push.
	series, err := Resample(streamOf(func(ms float64) float64 { return math.Cos(2 * math.Pi * ms / 20) }, times...), 100, 900)
	if err != nil || math.Abs(float64(series.Mean()[0])) > 1e-3 {
		t.Errorf("mean %v, error %v", series.Mean(), err)
	}
}

func TestLongGapsAreRefusedAndSplitRuns(t *testing.T) {
	s := streamOf(ramp, 1000, 1200, 1400, 3000, 3100)
	for _, span := range [][2]float64{{1000, 3100}, {2000, 2100}, {0, 1400}, {3000, 4000}} {
		if _, err := Resample(s, span[0], span[1]); !errors.Is(err, ErrGap) {
			t.Errorf("%v: error %v", span, err)
		}
	}
	runs := slices.Collect(Runs(s))
	if want := []Run{{1000, 1400, 3}, {3000, 3100, 2}}; !slices.Equal(runs, want) {
		t.Fatalf("runs %v, want %v", runs, want)
	}
	for _, run := range runs {
		series, err := Resample(s, run.FromMS, run.ToMS)
		if err != nil || math.Abs(float64(series.Mean()[0])-ramp(run.FromMS+run.ToMS)/2) > 1e-3 {
			t.Errorf("%v: %v, error %v", run, series, err)
		}
	}
}

func TestSmoothAndStretch(t *testing.T) {
	if got, want := (Series{{3}, {0}, {0}, {9}}).Smooth(1), (Series{{2}, {1}, {3}, {6}}); !slices.Equal(got, want) {
		t.Errorf("smoothed to %v, want %v", got, want)
	}
	got := make(Series, 5)
	Series{{0}, {2}, {8}}.Stretch(got)
	if want := (Series{{0}, {1}, {2}, {5}, {8}}); !slices.Equal(got, want) {
		t.Errorf("stretched to %v, want %v", got, want)
	}
}

func TestTheOnsetIsFoundAboveAnyNoiseFloor(t *testing.T) {
	for _, noise := range []float64{0, 0.02, 0.15} {
		for _, onset := range []int{0, 40, 300} {
			const frames = 50
			rng, accel := rand.New(rand.NewPCG(1, 2)), make(Series, 500)
			for i := range accel {
				angle := max(0, min(1, float64(i-onset)/frames)) * math.Pi / 2
				accel[i] = Vec{0, float32(Gravity * math.Sin(angle)), float32(Gravity * math.Cos(angle))}
				for axis := range accel[i] {
					accel[i][axis] += float32(noise * rng.NormFloat64())
				}
			}
			activity := MeasureActivity(accel.Smooth(SmoothRadius), nil)
			m := activity.Strongest(activity.Floor())
			if math.Abs(float64(m.Peak)-math.Pi/2) > 0.3 || m.Onset > onset || m.End < onset+frames {
				t.Errorf("noise %v, onset %d: %+v misses the quarter turn", noise, onset, m)
			}
			if m.Onset < onset-5 || m.End > onset+frames+5 {
				t.Errorf("noise %v, onset %d: %+v takes in the rest", noise, onset, m)
			}
		}
	}
}
