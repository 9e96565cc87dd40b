// Package walk finds walking in a motion recording, and turns five seconds of it
// into channels that depend neither on the sensor's rate nor on how the device
// was turned.
package walk

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/tacit/tacit/behavior/motion"
	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/signal"
)

const (
	// WindowMS is the length of a window: four or five strides.
	WindowMS = 5000
	// shortestMS still holds the slowest stride more than twice.
	shortestMS = 4000
	// hopMS is the most by which the windows of a long recording are apart.
	hopMS = 1250
	// slowestHz follows a stride's first six harmonics.
	slowestHz = 12

	// A stride is two steps. These bounds are 150 and 80 steps a minute.
	quickestStrideMS = 800
	slowestStrideMS  = 1500

	// leastDeviation, in m/s², is the spread of the acceleration's size that
	// pocket walking exceeds, and sitting and standing do not.
	leastDeviation = 0.8
	// leastSustained is the share of a window's deviation that each quarter of it
	// must have. A start, a stop and a single movement have less.
	leastSustained = 0.3
	// leastRegularity is the autocorrelation at one stride that tells walking from
	// other movement. An arm does other things on a walk, so a watch is allowed less.
	leastRegularity      = 0.3
	leastWristRegularity = 0.2
)

// The reasons for finding no walking.
var (
	NoMotion  = signal.Absence{Cause: "no_motion", Reason: "The evidence has no accelerometer readings."}
	prompted  = signal.Absence{Cause: "prompted", Reason: "The user was asked to pick the device up, so the motion is judged as a pickup."}
	tooShort  = signal.Absence{Cause: "short", Reason: "The motion recording is too short or sparse to show a walk."}
	resting   = signal.Absence{Cause: "resting", Reason: "The user was not walking."}
	running   = signal.Absence{Cause: "running", Reason: "The user was running, which says little about how they walk."}
	Irregular = signal.Absence{Cause: "irregular", Reason: "The device moved, but not in steady strides."}
)

// Span is a stretch of a recording that passed the walking gate.
type Span struct {
	FromMS, ToMS float64
	// StrideMS is the time from one step to the next of the same foot.
	StrideMS float64
	// Regularity is how alike successive strides are: a correlation, 1 at best.
	Regularity float64
}

// Overlaps reports whether the span shares any time with another.
func (s Span) Overlaps(fromMS, toMS float64) bool { return s.FromMS < toMS && fromMS < s.ToMS }

// Locate returns the windows in which a source was carried by someone walking,
// most regular first, or says why there are none. They may overlap.
func Locate(e *evidence.Evidence, source evidence.Kind) ([]Span, signal.Absence) {
	accel := e.Stream(source, evidence.Accelerometer)
	if accel == nil || len(accel.T) == 0 {
		return nil, NoMotion
	}
	if e.Mode() == evidence.Prompted {
		return nil, prompted
	}
	var spans []Span
	why := tooShort
	for run := range motion.Runs(accel) {
		length := run.ToMS - run.FromMS
		if length < shortestMS || float64(run.Readings) < slowestHz*length/1000 {
			continue
		}
		spare := max(0, length-WindowMS)
		hops := math.Round(spare / hopMS)
		for hop := range int(hops) + 1 {
			from := run.FromMS + spare*float64(hop)/max(1, hops)
			span := Span{FromMS: from, ToMS: min(from+WindowMS, run.ToMS)}
			switch {
			case !span.vigorous(accel):
				if why != Irregular {
					why = resting
				}
			case span.timeStrides(accel):
				spans = append(spans, span)
			default:
				why = Irregular
			}
		}
	}
	if len(spans) == 0 {
		return nil, why
	}
	slices.SortStableFunc(spans, func(a, b Span) int { return cmp.Compare(b.Regularity, a.Regularity) })
	return spans, signal.Absence{}
}

// readings returns the range of a stream's readings that lie in the span.
func (s Span) readings(stream *evidence.Stream) (first, end int) {
	first, _ = slices.BinarySearch(stream.T, s.FromMS)
	end, _ = slices.BinarySearch(stream.T, math.Nextafter(s.ToMS, math.Inf(1)))
	return first, end
}

// vigorous reports whether the device is jolted throughout the span. It is one
// pass over the readings, and all that someone who sits still costs.
func (s Span) vigorous(accel *evidence.Stream) bool {
	const parts = 4
	first, end := s.readings(accel)
	count := (end - first) / parts
	if count == 0 {
		return false
	}
	weakest, mean := math.Inf(1), 0.0
	for part := range parts {
		var sum, squares float64
		for i := first + part*count; i < first+(part+1)*count; i++ {
			size := float64(motion.Vec{accel.X[i], accel.Y[i], accel.Z[i]}.Norm())
			sum, squares = sum+size, squares+size*size
		}
		variance := (squares - sum*sum/float64(count)) / float64(count)
		weakest, mean = min(weakest, variance), mean+variance/parts
	}
	return mean > leastDeviation*leastDeviation && weakest > leastSustained*leastSustained*mean
}

// timeStrides sets the stride and the regularity from the highest peak of the
// autocorrelation, and reports whether they are those of a walk. The
// acceleration's size repeats at every step; its direction tells left from right.
func (s *Span) timeStrides(accel *evidence.Stream) bool {
	series, err := motion.Resample(accel, s.FromMS, s.ToMS)
	if err != nil {
		return false
	}
	series = series.Smooth(1)
	size, axes := make([]float64, len(series)), make([]float64, 0, 3*len(series))
	mean := series.Mean()
	for i, v := range series {
		size[i] = float64(v.Norm())
		axes = append(axes, float64(v[0]-mean[0]), float64(v[1]-mean[1]), float64(v[2]-mean[2]))
	}
	centre(size)

	const first, last = quickestStrideMS/motion.StepMS - 1, slowestStrideMS/motion.StepMS + 1
	var alike [last + 1]float64
	addAutocorrelation(alike[first:], size, first, 1)
	addAutocorrelation(alike[first:], axes, first, 3)
	floats.Scale(0.5, alike[:])
	for lag := first + 1; lag < last; lag++ {
		if before, here, after := alike[lag-1], alike[lag], alike[lag+1]; here > before && here >= after && here > s.Regularity {
			offset, _ := Vertex(before, here, after)
			s.StrideMS, s.Regularity = (float64(lag)+offset)*motion.StepMS, min(here, 1)
		}
	}
	if accel.Source == evidence.Watch {
		return s.Regularity > leastWristRegularity
	}
	return s.Regularity > leastRegularity
}

// addAutocorrelation adds to each of sums the correlation of a centred series with
// itself at a lag, counted in frames from the first. A frame is width values.
func addAutocorrelation(sums, x []float64, first, width int) {
	energy := func(x []float64) float64 { return floats.Dot(x, x) }
	n := len(x)
	early, late := energy(x[:n-first*width]), energy(x[first*width:])
	for i := range sums {
		lag := (first + i) * width
		if early > 0 && late > 0 {
			sums[i] += floats.Dot(x[:n-lag], x[lag:]) / math.Sqrt(early*late)
		}
		early, late = early-energy(x[n-lag-width:n-lag]), late-energy(x[lag:lag+width])
	}
}

// Vertex returns the top of the parabola through three evenly spaced values, of
// which the middle is the highest, and its offset from the middle.
func Vertex(before, here, after float64) (offset, top float64) {
	if bend := before - 2*here + after; bend < 0 {
		offset = (before - after) / (2 * bend)
	}
	return offset, here + offset*(after-before)/4
}

// centre subtracts the mean, and returns it.
func centre(x []float64) float64 {
	mean := floats.Sum(x) / float64(len(x))
	floats.AddConst(-mean, x)
	return mean
}
