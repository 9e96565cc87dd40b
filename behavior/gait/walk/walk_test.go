package walk

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/interp"
	"gonum.org/v1/gonum/spatial/r3"
	"pgregory.net/rapid"

	"github.com/tacit/tacit/internal/capture/capturetest"
	"github.com/tacit/tacit/internal/evidence"
)

const testStrideMS = 1100

// recording is a level phone that walks from fromMS to toMS and otherwise lies still.
func recording(lengthMS, fromMS, toMS float64, step func() float64) *evidence.Evidence {
	s := evidence.Stream{Source: evidence.Phone, Sensor: evidence.Accelerometer}
	for ms := 0.0; ms <= lengthMS; ms += step() {
		var v r3.Vec
		if angle := 2 * math.Pi * ms / testStrideMS; ms >= fromMS && ms <= toMS {
			v = r3.Vec{X: 2*math.Cos(angle) + math.Cos(2*angle), Y: 0.5 * math.Sin(3*angle), Z: 3 * math.Sin(2*angle)}
		}
		s.T, s.X, s.Y, s.Z = append(s.T, ms), append(s.X, float32(v.X)), append(s.Y, float32(v.Y)), append(s.Z, float32(9.81+v.Z))
	}
	return &evidence.Evidence{Motion: evidence.Streams{s}}
}

func every(ms float64) func() float64 { return func() float64 { return ms } }

func TestAnyRateGivesTheSameWindow(t *testing.T) {
	want, _ := Find(recording(5000, 0, 5000, every(20)), evidence.Phone)
	rapid.Check(t, func(t *rapid.T) {
		interval := 1000 / rapid.Float64Range(20, 200).Draw(t, "hz")
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		uneven := func() float64 { return interval * float64(min(1, random.IntN(10))) * (0.7 + 0.6*random.Float64()) }
		got, why := Find(recording(5100, 0, 5100, uneven), evidence.Phone)
		if got == nil || math.Abs(got.StrideMS-testStrideMS) > 10 {
			t.Fatalf("got %+v: %v", got, why)
		}
		for axis := range got.Accel {
			if off := floats.Distance(got.Accel[axis], want.Accel[axis], 2) / math.Sqrt(WindowMS/FrameMS); off > 0.1 {
				t.Fatalf("axis %d is off by %.2f m/s²", axis, off)
			}
		}
	})
}

func TestTheGate(t *testing.T) {
	spans, _ := Locate(recording(60_000, 31_000, 39_000, every(20)), evidence.Phone)
	if len(spans) == 0 || spans[0].FromMS < 31_000 || spans[0].ToMS > 39_000 {
		t.Errorf("the walk in a minute was found at %v", spans)
	}
	asked, shaken := recording(5000, 0, 5000, every(20)), recording(5000, 0, 0, every(20))
	asked.Capture = &evidence.Capture{Mode: evidence.Prompted}
	random := rand.New(rand.NewPCG(1, 1))
	for i := range shaken.Motion[0].Z {
		shaken.Motion[0].Z[i] += float32(3 * random.NormFloat64())
		shaken.Motion[0].X[i] += float32(3 * random.NormFloat64())
	}
	for name, c := range map[string]struct {
		e     *evidence.Evidence
		cause string
	}{
		"nothing":  {&evidence.Evidence{}, "no_motion"},
		"brief":    {recording(3000, 0, 3000, every(20)), "short"},
		"sparse":   {recording(5000, 0, 5000, every(200)), "short"},
		"still":    {recording(5000, 0, 0, every(20)), "resting"},
		"stopping": {recording(5000, 0, 3000, every(20)), "resting"},
		"shaken":   {shaken, "irregular"},
		"prompted": {asked, "prompted"},
	} {
		if w, why := Find(c.e, evidence.Phone); w != nil || why.Cause != c.cause {
			t.Errorf("%s: got %q, want %q", name, why.Cause, c.cause)
		}
	}
}

func TestAnIdleOrBrokenGyroscopeIsLeftOut(t *testing.T) {
	for name, gyro := range map[string]*evidence.Evidence{
		"sound": recording(5000, 0, 5000, every(20)),
		"idle":  recording(5000, -1, -1, every(20)),
		"cut":   recording(3000, 0, 3000, every(20)),
	} {
		e := recording(5000, 0, 5000, every(20))
		gyro.Motion[0].Sensor = evidence.Gyroscope
		e.Motion = append(e.Motion, gyro.Motion[0])
		if w, _ := Find(e, evidence.Phone); w.HasGyro() != (name == "sound") {
			t.Errorf("%s: HasGyro is %v", name, w.HasGyro())
		}
	}
}

func TestRealWalksPassAndRestDoesNot(t *testing.T) {
	passed, seen := map[any]int{}, map[any]int{}
	for _, subject := range capturetest.Corpus(t, "gait-motionsense") {
		for _, c := range subject.Recordings {
			seen[c.Labels["activity"]]++
			if w, _ := Find(c.Evidence, evidence.Phone); w != nil {
				passed[c.Labels["activity"]]++
			}
		}
	}
	if passed["walking"] < seen["walking"]*99/100 || passed["sitting"]+passed["standing"] > 0 || passed["jogging"] > seen["jogging"]/10 {
		t.Errorf("%v passed, of %v", passed, seen)
	}
	t.Logf("%v passed, of %v", passed, seen)
}

func TestSplineAgreesWithGonum(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		ys := rapid.SliceOfN(rapid.Float64Range(-20, 20), 3, 30).Draw(t, "values")
		xs, knots := floats.CumSum(make([]float64, len(ys)), rapid.SliceOfN(rapid.Float64Range(8, 100), len(ys), len(ys)).Draw(t, "gaps")), make([]knot, len(ys))
		for i := range knots {
			knots[i] = knot{ms: xs[i], value: r3.Vec{Y: ys[i]}}
		}
		var plain interp.NaturalCubic
		if err := plain.Fit(xs, ys); err != nil {
			t.Fatal(err)
		}
		fitSpline(knots)
		for i, got := range sampleSpline(knots, 130)[1] {
			if want := plain.Predict(float64(i * FrameMS)); math.Abs(got-want) > 1e-8 {
				t.Fatalf("frame %d is %v, want %v", i, got, want)
			}
		}
	})
}

// Run both ways, a Butterworth filter halves a tone at its cutoff.
func TestLowPass(t *testing.T) {
	for hz, want := range map[float64]float64{1: 1, 8: 0.5, 17: 0} {
		x := make([]float64, 400)
		for i := range x {
			x[i] = math.Sqrt2 * math.Sin(2*math.Pi*hz*float64(i)/RateHz)
		}
		if LowPass(x, 8); math.Abs(RMS(x[40:360])-want) > 0.01 {
			t.Errorf("%v Hz keeps %.3f", hz, RMS(x[40:360]))
		}
	}
}

func TestSketchKeepsTheWindow(t *testing.T) {
	whole, _ := Find(recording(5000, 0, 5000, every(20)), evidence.Phone)
	short, _ := Find(recording(4400, 0, 4400, every(20)), evidence.Phone)
	for _, w := range []*Window{whole, short} {
		accel, gyro := w.Sketch().Channels()
		if gyro[0] != nil || len(accel[Vertical]) != SketchFrames {
			t.Fatalf("got %v and %v", accel, gyro)
		}
		for i, v := range accel[Vertical][:SketchFrames-2] {
			if want := whole.Accel[Vertical][2*i]; math.Abs(v-want) > 0.6 {
				t.Errorf("frame %d is %.2f, want %.2f", i, v, want)
			}
		}
	}
}

func FuzzSketch(f *testing.F) {
	f.Add(make([]byte, SketchSensorBytes+1))
	f.Add(make([]byte, 3*SketchSensorBytes))
	f.Fuzz(func(t *testing.T, data []byte) {
		accel, gyro := Sketch(data).Channels()
		if (accel[0] != nil) != (len(data) >= SketchSensorBytes) || (gyro[0] != nil) != (len(data) >= 2*SketchSensorBytes) {
			t.Errorf("%d bytes gave %d and %d frames", len(data), len(accel[0]), len(gyro[0]))
		}
	})
}
