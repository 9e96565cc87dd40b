package keys

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/tacit/tacit/behavior/motion"
	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/signal"
)

const (
	// fewestPresses and mostPresses are the lengths of a short and a long code.
	// Presses after those are corrections, or another try.
	fewestPresses, mostPresses = 4, 8
	// burstMS is less than fingers take from one key to the next.
	burstMS = 20
	// pauseMS is longer than finding a key takes. Someone who waits longer is
	// reading the message or mending a mistake, and that gap is left out.
	pauseMS = 2000
	// breakMS of silence end a stretch of typing.
	breakMS = 8000
	// longPressMS is Android's longest default for a long press, which is no tap.
	longPressMS = 500
	// marginMS of motion are read on either side of the presses.
	marginMS = 200
)

// The kinds of sample, by what the platform gave. They come from different keyboards.
const (
	// timesOnly is the time of each press, as from a phone's own keyboard.
	timesOnly = "times"
	// withHolds adds the releases, as from a keyboard with real keys.
	withHolds = "holds"
	// withTouches adds where or how each key was touched, as from a keypad on the page.
	withTouches = "touches"
)

var (
	notTyped = signal.Absence{Cause: "no_keys", Reason: "No typing was recorded."}
	filledIn = signal.Absence{Cause: "autofill", Reason: "The code was pasted or filled in, not typed."}
	tooFew   = signal.Absence{Cause: "short", Reason: "Too few keys were typed in a row to judge."}
)

// Extract returns a sample of the first stretch of typing that is long enough.
func (s Signal) Extract(e *evidence.Evidence) ([]signal.Sample, signal.Absence) {
	for keys := e.Keys; len(keys) > 0; {
		n := 1
		for n < min(len(keys), mostPresses) && keys[n].Down-keys[n-1].Down < breakMS {
			n++
		}
		if typed := entryOf(keys[:n]); len(typed.column(gap)) >= fewestPresses-1 {
			span := typed.addMotion(e, keys[:n])
			typed.posture.grip = typed.grip()
			return []signal.Sample{s.Refresh(signal.Sample{Kind: typed.kind(), Data: typed.encode(), Motion: span})}, signal.Absence{}
		}
		keys = keys[n:]
	}
	var how string
	if e.Capture != nil {
		how = e.Capture.Unavailable["keys"]
	}
	switch n := len(e.Keys); {
	case how == "paste", how == "autofill", n > 1 && e.Keys[n-1].Down-e.Keys[0].Down < burstMS*float64(n-1):
		return nil, filledIn
	case n == 0:
		return nil, notTyped
	default:
		return nil, tooFew
	}
}

func entryOf(keys []evidence.Key) *entry {
	e := &entry{presses: make([]press, len(keys))}
	blank(e.shake[:])
	for i, k := range keys {
		p := &e.presses[i]
		blank(p[:])
		if i > 0 {
			p[gap] = within(k.Down-keys[i-1].Down, burstMS, pauseMS)
		}
		if k.Up != nil {
			// A keyboard on the screen reports a release at once, if at all.
			p[hold] = within(*k.Up-k.Down, burstMS/2, longPressMS)
		}
		if k.X != nil && k.Y != nil {
			p[touchX], p[touchY] = float64(*k.X), float64(*k.Y)
		}
		for c, v := range map[int]*float32{pressure: k.Pressure, size: k.Size} {
			if v != nil && *v > 0 { // platforms give 0 for what they cannot measure
				p[c] = float64(*v)
			}
		}
	}
	return e
}

// within returns a value, or NaN if it is out of range.
func within(value, least, most float64) float64 {
	if value < least || value > most {
		return math.NaN()
	}
	return value
}

func (e *entry) kind() string {
	has := func(c int) bool { return 2*len(e.column(c)) > len(e.presses) }
	switch {
	case has(touchX), has(pressure), has(size):
		return withTouches
	case has(hold):
		return withHolds
	default:
		return timesOnly
	}
}

// addMotion reads the motion of the phone or tablet while the keys were typed,
// and returns the stretch that it read, if there was one.
func (e *entry) addMotion(recorded *evidence.Evidence, keys []evidence.Key) signal.Span {
	from, to := keys[0].Down-marginMS, keys[len(keys)-1].Down+2*marginMS
	for _, source := range []evidence.Kind{evidence.Phone, evidence.Tablet} {
		accel, gyro := recorded.Stream(source, evidence.Accelerometer), recorded.Stream(source, evidence.Gyroscope)
		if e.posture.stance = motion.StanceOf(accel, gyro, from, to); e.posture.stance == motion.UnknownStance {
			continue
		}
		for sensor, stream := range []*evidence.Stream{accel, gyro} {
			readings := motion.Between(stream, from, to, 0)
			if len(readings) < 2 {
				continue
			}
			for axis, values := range [][]float64{readings.Axis(0), readings.Axis(1), readings.Axis(2), readings.Measure(motion.Vec.Norm)} {
				e.shake[4*sensor+axis] = stat.PopStdDev(values, nil)
			}
			for i, k := range keys {
				copy(e.presses[i][tiltX+3*sensor:], readingAt(stream, k.Down))
			}
		}
		return signal.Span{Source: source, FromMS: from, ToMS: to}
	}
	return signal.Span{}
}

// readingAt returns the first reading from a moment on, or else the last, unless it is far off.
func readingAt(s *evidence.Stream, ms float64) []float64 {
	i, _ := slices.BinarySearch(s.T, ms)
	if i = min(i, len(s.T)-1); math.Abs(s.T[i]-ms) > motion.MaxGapMS {
		return nil
	}
	return []float64{float64(s.X[i]), float64(s.Y[i]), float64(s.Z[i])}
}
