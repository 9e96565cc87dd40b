package evidence

import (
	"cmp"

	"github.com/tacit/tacit/internal/input"
)

const (
	maxMotionMS = 60_000
	// maxAcceleration is 32 g in m/s², the widest range of a phone's accelerometer.
	maxAcceleration = 314
	// leastGravity, in m/s², lies between a jog measured in g (a median size of
	// up to 2.2) and the weakest median of any real recording in m/s² (6.5).
	leastGravity = 3
	// maxRotation, in rad/s, is a little over 2,000 °/s, a phone gyroscope's full scale.
	maxRotation = 40
	// maxSustainedRotation, in rad/s, is over the median of a jogger's wrist (10.4).
	maxSustainedRotation = 20
	// maxRateHz is ten times what a phone gives, and a tenth of what 20 Hz
	// looks like when its times are in seconds.
	maxRateHz = 2000
	// leastForRate is the fewest samples whose rate means anything: sensors deliver in bursts.
	leastForRate = 20
)

func (e *Evidence) validateMotion() error {
	return each("motion", e.Motion, func(_ int, s *Stream) error {
		s.Source = cmp.Or(s.Source, e.ownKind())
		if e.Stream(s.Source, s.Sensor) != s {
			return input.Invalid("", "repeats an earlier stream's source and sensor; send one stream for each")
		}
		return s.validate()
	})
}

func (s *Stream) validate() error {
	if err := cmp.Or(
		checkKind("source", s.Source), s.T.validate(),
		checkLength("x", s.X, s.T), checkLength("y", s.Y, s.T), checkLength("z", s.Z, s.T),
	); err != nil {
		return err
	}
	if span := s.span(); len(s.T) >= leastForRate && span > 0 && 1000*float64(len(s.T))/span > maxRateHz {
		return input.Invalid("t", "fits %d samples into %.4g ms, so it looks like seconds; it must be in milliseconds", len(s.T), span)
	}
	switch s.Sensor {
	case Accelerometer:
		return s.checkAcceleration()
	case Gyroscope:
		return s.checkRotation()
	default:
		return input.Invalid("sensor", "must be accelerometer or gyroscope")
	}
}

func (s *Stream) checkAcceleration() error {
	switch {
	case s.peak() > maxAcceleration:
		return input.Invalid("", "reaches %.4g, which no phone's accelerometer can read; it must be in m/s²", s.peak())
	case s.shareUnder(leastGravity) <= 0.5:
		return nil
	case s.shareUnder(0.5) > 0.5:
		return input.Invalid("", "stays near 0, so it looks like acceleration without gravity; it must be in m/s² with gravity included")
	default:
		return input.Invalid("", "stays near 1, so it looks like units of g; it must be in m/s² with gravity included (multiply by 9.81)")
	}
}

func (s *Stream) checkRotation() error {
	if s.peak() > maxRotation || len(s.T) > 0 && s.shareUnder(maxSustainedRotation) < 0.5 {
		return input.Invalid("", "reaches %.4g, so it looks like degrees a second; it must be in radians a second (multiply by π/180)", s.peak())
	}
	return nil
}

func (s *Stream) checkSpan() error {
	if s.span() > maxMotionMS {
		return input.Invalid("t", "spans %.4g s; motion may last at most %d s, and t must be in milliseconds", s.span()/1000, maxMotionMS/1000)
	}
	return nil
}

func (s *Stream) span() float64 {
	if len(s.T) == 0 {
		return 0
	}
	return s.T[len(s.T)-1] - s.T[0]
}

// peak is the largest reading on any axis.
func (s *Stream) peak() float32 {
	var peak float32
	for _, axis := range []Values{s.X, s.Y, s.Z} {
		for _, v := range axis {
			if v > peak || -v > peak {
				peak = max(v, -v)
			}
		}
	}
	return peak
}

// shareUnder is the share of samples whose vector is shorter than size.
func (s *Stream) shareUnder(size float32) float64 {
	under := 0
	for i, x := range s.X {
		if x*x+s.Y[i]*s.Y[i]+s.Z[i]*s.Z[i] < size*size {
			under++
		}
	}
	return float64(under) / float64(max(1, len(s.X)))
}
