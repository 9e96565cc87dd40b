package swipes

import (
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/tacit/tacit/behavior/vector"
)

// norms are each measurement's centre and spread in a population, for each direction.
// The page decides which way a finger goes, and they take that out.
type norms [directions][width]struct {
	_              struct{} `cbor:",toarray"`
	Centre, Spread float32
}

const (
	// normSamples is how many of a direction's samples weigh as much as the norm of all directions.
	normSamples = 10
	// leastSpread stands in for that of a measurement that never varied.
	leastSpread = 0.01
	// farthest, in spreads, keeps one wild stroke from deciding a mean.
	farthest = 3
)

func fitNorms(samples []sample) *norms {
	var means [directions][]vector.Vector
	var everyWay []vector.Vector
	for _, s := range samples {
		for d, a := range s {
			if a.strokes > 0 {
				means[d], everyWay = append(means[d], a.mean), append(everyWay, a.mean)
			}
		}
	}
	n := new(norms)
	for j := range width {
		// A measurement that nobody had is left to the model, which ignores it.
		var usualCentre, usualSpread float64
		if values := vector.Column(nil, everyWay, j); len(values) > 0 {
			usualCentre, usualSpread = stat.PopMeanStdDev(values, nil)
		}
		for d := range n {
			centre, spread := usualCentre, usualSpread
			if values := vector.Column(nil, means[d], j); len(values) > 0 {
				mean, deviation := stat.PopMeanStdDev(values, nil)
				share := float64(len(values)) / float64(len(values)+normSamples)
				centre, spread = centre+share*(mean-centre), spread+share*(deviation-spread)
			}
			n[d][j].Centre, n[d][j].Spread = float32(centre), float32(spread)
		}
	}
	return n
}

// standardise returns samples as departures from the norms, in spreads.
func (n *norms) standardise(samples ...sample) []sample {
	standard := make([]sample, len(samples))
	for i, s := range samples {
		for d, a := range s {
			if a.strokes == 0 {
				continue
			}
			standard[i][d] = average{a.strokes, make(vector.Vector, width)}
			for j, x := range a.mean {
				z := (x - float64(n[d][j].Centre)) / math.Max(leastSpread, float64(n[d][j].Spread))
				standard[i][d].mean[j] = max(-farthest, min(farthest, z))
			}
		}
	}
	return standard
}
