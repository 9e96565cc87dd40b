package swipes

import (
	"math"

	"github.com/tacit/tacit/internal/evidence"
)

const (
	// fewestPoints is the paper's shortest stroke, once its ends are cut.
	fewestPoints = 3
	// mostPoints bounds the work on one stroke. It is over two seconds of a 120 Hz screen.
	mostPoints = 256
	// leastStepMS parts two readings of the screen from one that was reported twice.
	leastStepMS = 4
	// leastTravel, in pixels, parts a stroke from a tap. It is Android's touch slop.
	leastTravel = 8
	// longestMS parts a stroke from a finger that was left on the screen.
	longestMS = 10_000
)

// point is one reading of the screen. Pressure and size are 0 where the platform gave none.
type point struct{ t, x, y, pressure, size float64 }

func pointAt(s *evidence.Swipe, i int) point {
	return point{s.T[i], float64(s.X[i]), float64(s.Y[i]), reading(s.Pressure, i), reading(s.Size, i)}
}

// move is a change of place on the screen.
type move struct{ x, y float64 }

func (p point) to(q point) move { return move{q.x - p.x, q.y - p.y} }

func (p point) distance(q point) float64 { return math.Sqrt(p.to(q).dot(p.to(q))) }

func (m move) dot(n move) float64   { return m.x*n.x + m.y*n.y }
func (m move) cross(n move) float64 { return m.x*n.y - m.y*n.x }
func (m move) angle(n move) float64 { return math.Atan2(m.cross(n), m.dot(n)) }

// stroke is a cleaned swipe. Each point is later than the one before, and elsewhere.
type stroke struct {
	points []point
	// down and up are where the finger landed and lifted, and pausedMS is how long it rested between.
	down, up point
	pausedMS float64
}

// reach is the distance from landing to lifting, or a tap's if that is less.
func (k *stroke) reach() float64 { return max(leastTravel, k.down.distance(k.up)) }

// The directions of a stroke, in the order in which they are stored. Opposites are neighbours.
const (
	leftward = iota
	rightward
	upward
	downward
	directions
)

func opposite(direction int) int { return direction ^ 1 }

func (k *stroke) direction() int {
	whole := k.points[0].to(k.points[len(k.points)-1])
	switch sideways := math.Abs(whole.x) >= math.Abs(whole.y); {
	case sideways && whole.x < 0:
		return leftward
	case sideways:
		return rightward
	case whole.y < 0:
		return upward
	default:
		return downward
	}
}

// clean applies the paper's three rules: the first and last points are noise, a
// resting finger's points are dropped, and so is a stroke with too few left.
func clean(s *evidence.Swipe) (stroke, bool) {
	last := len(s.T) - 1
	if last <= fewestPoints || s.T[last]-s.T[0] > longestMS {
		return stroke{}, false
	}
	k := stroke{points: make([]point, 0, min(last, mostPoints)), down: pointAt(s, 0), up: pointAt(s, last)}
	var seenMS, travel float64
	for i, step := 1, last/mostPoints+1; i < last; i += step {
		p := pointAt(s, i)
		switch n := len(k.points); {
		case n > 0 && p.t-k.points[n-1].t < leastStepMS:
			continue
		case n > 0 && p.distance(k.points[n-1]) == 0:
			k.pausedMS += p.t - seenMS
		default:
			k.points = append(k.points, p)
			travel = max(travel, p.distance(k.points[0]))
		}
		seenMS = p.t
	}
	return k, len(k.points) >= fewestPoints && travel >= leastTravel
}

func reading(values evidence.Values, i int) float64 {
	if len(values) == 0 {
		return 0
	}
	return max(0, float64(values[i]))
}
