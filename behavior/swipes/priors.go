package swipes

import "github.com/tacit/tacit/internal/signal"

// The caps, in nats. The ceiling is the lower, since part of any likeness is the
// handset's, and a thief holds the owner's.
const (
	floor         = -2
	learningFloor = -0.5
	ceiling       = 1
)

// The scales. Few strokes have their own, so that no bias fitted on many applies to them.
const (
	plainScale  = "plain"
	modelScale  = "model"
	cohortScale = "model+cohort"
	fewSuffix   = "/few"
	oneSuffix   = "/one"
)

// neutralCosine says nothing either way, on another day.
const neutralCosine = 0.07

// yardstick is what the untrained scorer reads.
type yardstick struct {
	// usual is how far one person's samples stray in each measurement, or 0 for one that is not read.
	usual []float64
	// neutral is the distance that says nothing either way.
	neutral float64
}

// mostNearness keeps either distance from deciding alone.
const mostNearness = 0.35

var (
	// onScreen has the mean absolute deviations of five strokes' means, over days of scrolling.
	onScreen = yardstick{neutral: 0.72, usual: []float64{
		startY: 2.2, leastX: 3.8, mostX: 2.4, leastY: 2.6, chord: 2.8, length: 0.34, detour: 0.6, slant: 0.11, tilt: 0.6, bow: 0.57,
		landingAngle: 0.4, meanSpeed: 0.53, mostSpeed: 0.43, firstSpeed: 0.64, turning: 0.33, halfAt: 0.063,
		duration: 0.38, flick: 0.1, lead: 0.24, windUp: 0.27, windDown: 0.33, fling: 0.56, gap: 0.57,
		pressure + meanLevel: 0.22, pressure + mostLevel: 0.21, pressure + leastLevel: 0.08, pressure + upLevel: 0.16,
		size + meanLevel: 0.22, size + mostLevel: 0.19, width - 1: 0,
	}}
	// inHand is a judgement, since no corpus has strokes with an accelerometer. It
	// allows about ten degrees of tilt, and half as much again of movement.
	inHand = yardstick{neutral: 0.72, usual: []float64{
		shaking + holding: 1.5, 1.5, 1.5,
		shaking + swaying: 0.4, 0.4, 0.4,
		shaking + jolting: 0.6, 0.6, 0.6,
	}}
)

// priors weigh the accelerometer's nearness, then the screen's or else the model's cosine.
// They are set for another day. The forest, the PLDA and the cohort count for nothing
// until calibration finds that they should.
func priors() map[string]signal.Calibration {
	const hand, screen, cosine = 0.5, 2, 3
	all := map[string]signal.Calibration{
		plainScale:  {Weights: []float64{hand, screen}},
		modelScale:  {Weights: []float64{hand, cosine, 0, 0}},
		cohortScale: {Weights: []float64{hand, cosine, 0, 0, 0}},
	}
	for _, suffix := range []string{fewSuffix, oneSuffix} {
		all[plainScale+suffix], all[modelScale+suffix] = all[plainScale], signal.Calibration{Weights: []float64{hand, cosine}}
	}
	return all
}

// firmness holds calibration near the priors until there are some hundreds of people.
const firmness = 20
