package walk

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/signal"
)

// The axes of the walker's frame, which is right-handed. Forward is the level
// direction with the most acceleration, pointed so that its sharper peaks are
// positive. Two windows of one walk can disagree about it, most often by half a turn.
const (
	Vertical = iota
	Forward
	Sideways
)

// Channels is one sensor's three axes, as series of one length.
type Channels [3][]float64

// Window is four to five seconds of walking, at RateHz, in the walker's frame.
type Window struct {
	Span
	// Accel is in m/s² and Gyro in rad/s, each less its mean. Gyro's series are
	// nil if there is no gyroscope.
	Accel, Gyro Channels
}

// HasGyro reports whether the window has a gyroscope's channels.
func (w *Window) HasGyro() bool { return w.Gyro[0] != nil }

// Find returns a source's most regular window of walking, or nil and the reason.
func Find(e *evidence.Evidence, source evidence.Kind) (*Window, signal.Absence) {
	spans, why := Locate(e, source)
	if len(spans) == 0 {
		return nil, why
	}
	w := cutSteadied(e.Stream(source, evidence.Accelerometer), e.Stream(source, evidence.Gyroscope), spans[0])
	if w == nil {
		return nil, Irregular
	}
	if w.isRun(source) {
		return nil, running
	}
	return w, signal.Absence{}
}

// isRun reports whether the body bounces as it does only when both feet leave the ground.
func (w *Window) isRun(source evidence.Kind) bool {
	const (
		// bounceHz keeps the steps of a run, and drops the knock of the heel.
		bounceHz = 4
		// The most bounce in a walk, in m/s². Real walks reach 5.5 in a pocket, and 99%
		// stay under 6.6 on a wrist; a typical jog gives 8.
		mostBounce, mostWristBounce = 5.5, 7
	)
	bounce := slices.Clone(w.Accel[Vertical])
	LowPass(bounce, bounceHz)
	if source == evidence.Watch {
		return RMS(bounce) > mostWristBounce
	}
	return RMS(bounce) > mostBounce
}

// Cut returns the acceleration in a span that Locate found, with any change of
// posture left in, or nil if it shows no gravity.
func Cut(accel *evidence.Stream, span Span) *Window {
	axes, ok := resample(accel, span)
	if !ok {
		return nil
	}
	w, _ := upright(axes, span)
	return w
}

// cutSteadied is Cut for both sensors, with changes of posture taken out. The
// gyroscope may be nil, and is left out if it has gaps or never changes, as when a
// platform fills in for a sensor that the device lacks.
func cutSteadied(accel, gyro *evidence.Stream, span Span) *Window {
	axes, ok := resample(accel, span)
	if !ok {
		return nil
	}
	steadying := axes.steadying(int(math.Round(span.StrideMS / FrameMS)))
	axes.rotate(steadying)
	w, frame := upright(axes, span)
	if w == nil || gyro == nil {
		return w
	}
	// leastTurning, in rad/s, is under any gyroscope's noise.
	const leastTurning = 1e-4
	if axes, ok = resample(gyro, span); ok {
		if axes.centre(); math.Hypot(RMS(axes[0]), math.Hypot(RMS(axes[1]), RMS(axes[2]))) > leastTurning {
			axes.rotate(steadying)
			w.Gyro = axes.in(frame)
		}
	}
	return w
}

// upright turns acceleration into the walker's frame, and returns that frame too.
// The window is nil if there is no gravity.
func upright(accel Channels, span Span) (*Window, [3]r3.Vec) {
	// leastGravity, in m/s², is what remains of gravity in a device that tumbles.
	const leastGravity = 1
	gravity := accel.centre()
	if r3.Norm(gravity) < leastGravity {
		return nil, [3]r3.Vec{}
	}
	frame := accel.frame(r3.Unit(gravity))
	return &Window{Span: span, Accel: accel.in(frame)}, frame
}

// RMS returns the root mean square of a series that is not empty.
func RMS(x []float64) float64 { return math.Sqrt(floats.Dot(x, x) / float64(len(x))) }

func (c Channels) centre() (mean r3.Vec) {
	return r3.Vec{X: centre(c[0]), Y: centre(c[1]), Z: centre(c[2])}
}

// frame returns the walker's axes, given centred acceleration and the way up.
func (c Channels) frame(up r3.Vec) [3]r3.Vec {
	u := r3.Cross(up, r3.Vec{X: 1})
	if other := r3.Cross(up, r3.Vec{Y: 1}); r3.Norm(other) > r3.Norm(u) {
		u = other
	}
	u = r3.Unit(u)
	v := r3.Cross(up, u)
	a, b := c.along(u), c.along(v)
	sin, cos := math.Sincos(math.Atan2(2*floats.Dot(a, b), floats.Dot(a, a)-floats.Dot(b, b)) / 2)
	forward := r3.Add(r3.Scale(cos, u), r3.Scale(sin, v))
	var skew float64
	for i := range a {
		x := cos*a[i] + sin*b[i]
		skew += x * x * x
	}
	forward = r3.Scale(math.Copysign(1, skew), forward)
	return [3]r3.Vec{Vertical: up, Forward: forward, Sideways: r3.Cross(up, forward)}
}

func (c Channels) along(axis r3.Vec) []float64 {
	x := floats.ScaleTo(make([]float64, len(c[0])), axis.X, c[0])
	floats.AddScaled(x, axis.Y, c[1])
	floats.AddScaled(x, axis.Z, c[2])
	return x
}

func (c Channels) in(frame [3]r3.Vec) Channels {
	return Channels{c.along(frame[0]), c.along(frame[1]), c.along(frame[2])}
}
