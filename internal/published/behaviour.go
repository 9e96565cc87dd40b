package published

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/tacit/tacit/behavior/motion"
	"github.com/tacit/tacit/internal/evidence"
)

// The paper's constants, from its sections 3.1 and 3.2.
const (
	recordingMS      = 5000
	registeredTraces = 3
	peakThreshold    = 0.01
	samplesAhead     = 4
)

// trace is one device's axes at 20 ms: the accelerometer's three, then the
// gyroscope's if it has one. They have one length, of at least a sample.
type trace [][]float64

// handheld and watch index a movement's traces.
const (
	handheld = iota
	watch
	devices
)

// movement is the behavioural data of one login. A trace is nil if its device
// recorded nothing.
type movement struct {
	placement motion.Placement
	traces    [devices]trace
}

// movementOf returns nil if no device recorded motion.
func movementOf(e *evidence.Evidence) *movement {
	var m movement
	for _, source := range []evidence.Kind{evidence.Tablet, evidence.Phone, evidence.Watch} {
		t, accel := traceOf(e, source)
		if source == evidence.Watch {
			m.traces[watch] = t
		} else if t != nil {
			m.traces[handheld], m.placement = t, motion.Place(accel)
		}
	}
	if m.traces[handheld] == nil && m.traces[watch] == nil {
		return nil
	}
	return &m
}

// traceOf reads a source's first five seconds, or up to its first long gap.
func traceOf(e *evidence.Evidence, source evidence.Kind) (t trace, accel motion.Series) {
	var run motion.Run
	for _, sensor := range []evidence.Sensor{evidence.Accelerometer, evidence.Gyroscope} {
		stream := e.Stream(source, sensor)
		if stream == nil {
			break
		}
		if sensor == evidence.Accelerometer {
			for run = range motion.Runs(stream) {
				break
			}
		}
		series, err := motion.Resample(stream, run.FromMS, min(run.ToMS, run.FromMS+recordingMS))
		if err != nil {
			break
		}
		if sensor == evidence.Accelerometer {
			accel = series
		}
		for axis := range 3 {
			values := make([]float64, len(series))
			for i, v := range series {
				values[i] = float64(v[axis])
			}
			t = append(t, values)
		}
	}
	return t, accel
}

// average is equations 6 and 7, over the axes and samples that all traces have.
func average(traces []trace) trace {
	axes, samples := len(traces[0]), len(traces[0][0])
	for _, t := range traces {
		axes, samples = min(axes, len(t)), min(samples, len(t[0]))
	}
	mean := make(trace, axes)
	for axis := range mean {
		mean[axis] = make([]float64, samples)
		for _, t := range traces {
			floats.AddScaled(mean[axis], 1/float64(len(traces)), t[axis][:samples])
		}
	}
	return mean
}

// preprocess is equations 1 to 5: scale each axis to run from 0 to 1, and drop
// what comes before the starting point.
func preprocess(t trace) trace {
	scaled := make(trace, len(t))
	for axis, values := range t {
		scaled[axis] = slices.Clone(values)
		floats.AddConst(-floats.Min(values), scaled[axis])
		if span := floats.Max(scaled[axis]); span > 0 {
			floats.Scale(1/span, scaled[axis])
		}
	}
	y := scaled[len(scaled)-2] // of the last sensor
	start := max(0, firstPeak(y)-samplesAhead)
	for axis := range scaled {
		scaled[axis] = scaled[axis][start:]
	}
	return scaled
}

func firstPeak(values []float64) int {
	for i := 1; i < len(values); i++ {
		if math.Abs(values[i]-values[i-1]) >= peakThreshold {
			return i
		}
	}
	return 0
}

// cumulativeDistance is equation 10.
func cumulativeDistance(r, s []float64) float64 {
	row := slices.Repeat([]float64{math.Inf(1)}, len(s))
	corner := 0.0
	for _, ri := range r {
		diagonal, left := corner, math.Inf(1)
		for j, above := range row {
			left = math.Abs(ri-s[j]) + min(diagonal, above, left)
			row[j], diagonal = left, above
		}
		corner = math.Inf(1)
	}
	return row[len(s)-1]
}

// behaviourModel holds a preprocessed mean trace for each device and placement.
type behaviourModel struct {
	byPlacement map[motion.Placement][devices]trace
	anywhere    [devices]trace
	// worst is the highest score of a trace that was registered.
	worst float64
}

func registerBehaviour(movements []*movement) *behaviourModel {
	b := &behaviourModel{byPlacement: map[motion.Placement][devices]trace{}}
	registered := slices.Clone(movements[:min(registeredTraces, len(movements))])
	b.anywhere = meanTraces(registered)
	seen := map[motion.Placement][]*movement{}
	for _, m := range movements {
		if seen[m.placement] = append(seen[m.placement], m); len(seen[m.placement]) == registeredTraces {
			b.byPlacement[m.placement] = meanTraces(seen[m.placement])
			registered = append(registered, seen[m.placement]...)
		}
	}
	for _, m := range registered {
		distance, _ := b.score(m)
		b.worst = max(b.worst, distance)
	}
	return b
}

func meanTraces(movements []*movement) (means [devices]trace) {
	for device := range means {
		var traces []trace
		for _, m := range movements {
			if t := m.traces[device]; t != nil {
				traces = append(traces, t)
			}
		}
		if len(traces) > 0 {
			means[device] = preprocess(average(traces))
		}
	}
	return means
}

// score is the paper's score_b. It is not ok if either side is nil, or they
// have no device in common.
func (b *behaviourModel) score(m *movement) (distance float64, ok bool) {
	if b == nil || m == nil {
		return 0, false
	}
	means, known := b.byPlacement[m.placement]
	if !known {
		means = b.anywhere
	}
	for device, mean := range means {
		if mean == nil || m.traces[device] == nil {
			continue
		}
		probe := preprocess(m.traces[device])
		for axis := range min(len(mean), len(probe)) {
			distance += cumulativeDistance(probe[axis], mean[axis])
		}
		ok = true
	}
	return distance, ok
}
