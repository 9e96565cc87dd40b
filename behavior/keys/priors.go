package keys

import (
	"strings"

	"github.com/tacit/tacit/internal/signal"
)

// The caps, in nats. A mismatch is worth less while the samples are too few to
// show the owner's range.
const (
	floor         = -2.5
	learningFloor = -1
	ceiling       = 2.5
)

// usual is how far each feature strays from one person's mean. It is 0 for those
// that tell too little without training.
var usual = [features]float64{
	gapMean: 0.17, gapLeast: 0.19,
	holdMean: 0.1, holdLeast: 0.18, holdMost: 0.11,
	xMean: 9, yMean: 12,
	pressureMean: 0.13, pressureLeast: 0.19, pressureMost: 0.17,
	sizeMean: 0.07, sizeLeast: 0.13, sizeMost: 0.1,
	tiltMean: 0.47, tiltMean + 1: 1, tiltMean + 2: 0.65,
}

// A scale is named by its kind of sample, then by what else was compared.
const (
	plusMotion = "+motion"
	plusModel  = "+model"
	plusCohort = "+cohort"
)

// priors weigh the untrained distance; then PLDA with a tail on each feature, and PLDA against all samples,
// the nearest and those in the stance, and the network; then the cohort's likeness to the probe and to the owner.
// They are set for typing a week apart.
func priors() map[string]signal.Calibration {
	all := map[string]signal.Calibration{}
	for scale, untrained := range map[string]signal.Calibration{
		timesOnly:                {Bias: 0.5, Weights: []float64{-0.6}},
		timesOnly + plusMotion:   {Bias: 1.6, Weights: []float64{-1.6}},
		withHolds:                {Bias: 1.45, Weights: []float64{-1.7}},
		withHolds + plusMotion:   {Bias: 2.15, Weights: []float64{-2.3}},
		withTouches:              {Bias: 2.5, Weights: []float64{-2.9}},
		withTouches + plusMotion: {Bias: 3, Weights: []float64{-3.3}},
	} {
		all[scale] = untrained
		// With no touches, everyone looks alike to a network that was trained on them.
		alone := signal.Calibration{Weights: []float64{0, 0.4, 0.2, 0.2, 0.4, 0}}
		beside := signal.Calibration{Weights: []float64{0, 0.4, 0.2, 0.2, 0.4, 0, 0, 0}}
		if strings.HasPrefix(scale, withTouches) {
			alone = signal.Calibration{Bias: -0.6, Weights: []float64{0, 0.4, 0.2, 0.2, 0.4, 1}}
			beside = signal.Calibration{Bias: 0.1, Weights: []float64{0, 0.4, 0.2, 0.2, 0.4, 1, -0.2, -0.1}}
		}
		all[scale+plusModel], all[scale+plusModel+plusCohort] = alone, beside
	}
	return all
}
