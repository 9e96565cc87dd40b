package pickup

import (
	"slices"

	"github.com/tacit/tacit/behavior/gait/walk"
	"github.com/tacit/tacit/behavior/motion"
	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/signal"
)

const (
	// windowFrames is the five seconds that a pickup may last.
	windowFrames = 5000 / motion.StepMS
	// leadFrames and tailFrames keep the gentle start and the settling of a
	// movement, which lie under the onset's threshold.
	leadFrames = 200 / motion.StepMS
	tailFrames = 400 / motion.StepMS
	// restFrames is how long before the onset a phone is still where it was kept.
	restFrames = 500 / motion.StepMS
	// A movement that is too long is parted at rests of longestRest, then less by restStep.
	longestRest, restStep = 1400 / motion.StepMS, 100 / motion.StepMS

	// shortestMS is about the quickest that an arm can lift a phone and turn it.
	shortestMS = 600
	// slowestHz is twice the 4 Hz or so that a reach contains.
	slowestHz = 8
	// stillRate, in rad/s, is under the slowest deliberate turn of a wrist, and
	// over a sensor's noise, a browser's rounding and the drift of a steady hand.
	stillRate = 0.4
	// gentlestShare, of the strongest movement's peak, tells another real
	// movement from a change of grip.
	gentlestShare = 0.25
	// A recording of steadyFrames or more has room for rest. If its peak is not
	// standsOut times its floor, it is steady motion, such as walking.
	steadyFrames = 4000 / motion.StepMS
	standsOut    = 4
	// leastReach, in m/s², is a turn of 9°: more than typing or fidgeting gives.
	leastReach = 1.5
	// joltFrames is a little over the 220 ms to which smoothing spreads an instant.
	joltFrames = 300 / motion.StepMS
)

// The reasons for having no pickup.
var (
	noMotion = signal.Absence{Cause: "no_motion", Reason: "The login came with no accelerometer readings."}
	tooShort = signal.Absence{Cause: "short", Reason: "The motion recording is too short to hold a pickup."}
	tooSlow  = signal.Absence{Cause: "sparse", Reason: "The motion sensor reported too seldom to follow a pickup."}
	broken   = signal.Absence{Cause: "gaps", Reason: "The motion recording has long gaps, and no pickup between them."}
	still    = signal.Absence{Cause: "still", Reason: "The device hardly moved."}
	jolted   = signal.Absence{Cause: "jolt", Reason: "The readings jump, as from a knock or a stalled sensor, but show no pickup."}
	restless = signal.Absence{Cause: "restless", Reason: "The device never came to rest, so no pickup stands out."}
	walking  = signal.Absence{Cause: restless.Cause, Reason: "The movement was part of a walk, so it is judged as gait."}
)

// lift is a pickup within an unbroken run of readings.
type lift struct {
	motion.Movement
	// fromMS is the time of the first frame.
	fromMS float64
	// raw is the accelerometer as resampled; accel and gyro are smoothed, and
	// gyro is nil if there is none.
	raw, accel, gyro motion.Series
}

// locate finds a source's pickup, or says why there is none.
func locate(e *evidence.Evidence, source evidence.Kind) (*lift, signal.Absence) {
	accel := e.Stream(source, evidence.Accelerometer)
	if accel == nil || len(accel.T) == 0 {
		return nil, noMotion
	}
	var best *lift
	var why signal.Absence
	runs := 0
	for run := range motion.Runs(accel) {
		runs++
		var l *lift
		if l, why = liftIn(run, accel, e.Stream(source, evidence.Gyroscope), source); l != nil && (best == nil || l.Peak > best.Peak) {
			best = l
		}
	}
	if best == nil && runs > 1 {
		why = broken
	}
	if best != nil && best.inWalk(e, source) {
		return nil, walking
	}
	return best, why
}

// inWalk reports whether the movement overlaps the window that gait judges.
func (l *lift) inWalk(e *evidence.Evidence, source evidence.Kind) bool {
	walks, _ := walk.Locate(e, source)
	span := l.span(source)
	return len(walks) > 0 && walks[0].Overlaps(span.FromMS, span.ToMS)
}

func (l *lift) span(source evidence.Kind) signal.Span {
	return signal.Span{Source: source, FromMS: l.fromMS + float64(l.Onset*motion.StepMS), ToMS: l.fromMS + float64(l.End*motion.StepMS)}
}

func liftIn(run motion.Run, accel, gyro *evidence.Stream, source evidence.Kind) (*lift, signal.Absence) {
	switch span := run.ToMS - run.FromMS; {
	case span < shortestMS:
		return nil, tooShort
	case float64(run.Readings-1) < slowestHz*span/1000:
		return nil, tooSlow
	}
	raw, err := motion.Resample(accel, run.FromMS, run.ToMS)
	if err != nil {
		return nil, broken
	}
	l := &lift{fromMS: run.FromMS, raw: raw, accel: raw.Smooth(motion.SmoothRadius), gyro: rotation(gyro, run)}
	activity := motion.MeasureActivity(l.accel, l.gyro)
	floor := activity.Floor()
	if l.Movement = activity.Strongest(floor); l.Peak < stillRate {
		return nil, still
	}
	if source != evidence.Watch {
		l.passOverPutDowns(activity, floor)
	}
	switch steady := len(raw) >= steadyFrames && l.Peak < standsOut*floor; {
	case steady || !l.fitWindow(activity, floor):
		return nil, restless
	case l.reach() < leastReach:
		return nil, still
	case l.End-l.Onset < joltFrames:
		return nil, jolted
	}
	return l, signal.Absence{}
}

// rotation returns the smoothed gyroscope over a run, or nil if it is missing,
// has gaps there, or is all zeros, as when a platform fills in for a sensor
// that the device lacks.
func rotation(gyro *evidence.Stream, run motion.Run) motion.Series {
	if gyro == nil {
		return nil
	}
	series, err := motion.Resample(gyro, run.FromMS, run.ToMS)
	if err != nil || !slices.ContainsFunc(series, func(v motion.Vec) bool { return v != motion.Vec{} }) {
		return nil
	}
	return series.Smooth(motion.SmoothRadius)
}

// passOverPutDowns moves on to the strongest movement that leaves the phone in
// the hand, if there is one, since putting a phone down can be brisker than
// picking it up. It erases from the activity those that it passes over.
func (l *lift) passOverPutDowns(activity motion.Activity, floor float32) {
	gentlest := max(stillRate, gentlestShare*l.Peak)
	for m := l.Movement; m.Peak >= gentlest; m = activity.Strongest(floor) {
		if rest := m.End + restFrames; rest >= len(l.raw) || motion.Place(l.raw[rest:]) == motion.Hand {
			l.Movement = m
			return
		}
		clear(activity[m.Onset:m.End])
	}
}

// fitWindow cuts a long movement to the window. One that starts from rest keeps
// its start. One that was under way, such as a walk that ends with the phone
// drawn from a pocket, keeps its end. One with neither is parted at its longest
// rests, as between fidgeting and the lift, and without any holds no pickup.
func (l *lift) fitWindow(activity motion.Activity, floor float32) bool {
	const longest = windowFrames - leadFrames - tailFrames
	switch {
	case l.End-l.Onset <= longest:
	case l.Onset >= restFrames:
		l.End = l.Onset + longest
	case l.End+tailFrames <= len(l.raw):
		l.Onset = l.End - longest
	default:
		for lull := longestRest; lull >= restFrames && l.End-l.Onset > longest; lull -= restStep {
			l.Movement = activity.Burst(floor, lull)
		}
	}
	return l.End-l.Onset <= longest
}

// window returns the frames that are compared.
func (l *lift) window() (from, to int) {
	return max(0, l.Onset-leadFrames), min(len(l.raw), l.End+tailFrames)
}

// reach is the furthest that the accelerometer strays from its first value in the window.
func (l *lift) reach() (furthest float32) {
	from, to := l.window()
	for _, v := range l.accel[from:to] {
		furthest = max(furthest, v.Sub(l.accel[from]).Norm())
	}
	return furthest
}

// before returns the accelerometer from just before the pickup.
func (l *lift) before() motion.Series { return l.raw[max(0, l.Onset-restFrames):] }

func (l *lift) placement(source evidence.Kind) motion.Placement {
	if source == evidence.Watch {
		return wrist
	}
	return motion.Place(l.before())
}
