package gait

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/tacit/tacit/behavior/gait/embedding"
	"github.com/tacit/tacit/internal/signal"
)

const (
	// nearestOwn is how many of the owner's nearest strides a probe is measured by.
	nearestOwn = 2
	// rivals is how many of the cohort's nearest strides stand for an impostor.
	rivals = 10
)

// cohort is other people's strides.
type cohort struct {
	shapes  []shape
	vectors map[*sensors][]embedding.Vector
}

// Cohort prepares other people's samples for comparing.
func (g Signal) Cohort(people [][]signal.Sample) (signal.Cohort, error) {
	samples := slices.Concat(people...)
	shapes, err := shapesOf(samples)
	if err != nil {
		return nil, err
	}
	return &cohort{shapes, map[*sensors][]embedding.Vector{accelOnly: g.vectors(samples, accelOnly), withGyro: g.vectors(samples, withGyro)}}, nil
}

func shapesOf(samples []signal.Sample) ([]shape, error) {
	shapes := make([]shape, len(samples))
	for i, s := range samples {
		if err := sample(s.Data).check(); err != nil {
			return nil, err
		}
		shapes[i] = shapeOf(s.Data)
	}
	return shapes, nil
}

// Compare measures the probe's log distance from the owner's nearest strides, their
// spread, the probe's unevenness and, given a cohort, how rare the probe and those
// strides are among other people's. The Detail is the number of the owner's samples that were used.
func (g Signal) Compare(probe signal.Sample, own []signal.Sample, others signal.Cohort) (signal.Match, error) {
	if len(own) == 0 {
		return signal.Match{}, errors.New("there is no gait sample to compare with")
	}
	shapes, err := shapesOf(append([]signal.Sample{probe}, own...))
	if err != nil {
		return signal.Match{}, err
	}
	p, owned := &shapes[0], shapes[1:]
	s := sharedSensors(p, owned)
	distances := logDistances(p, owned, s)
	match := signal.Match{Kind: probe.Kind, Scale: s.scale, Features: []float64{nearest(distances, nearestOwn), spread(owned, s), unevenness(probe.Data)}, Detail: len(distances)}
	if c, _ := others.(*cohort); c != nil {
		if distances = logDistances(p, c.shapes, s); len(distances) >= rivals {
			match.Scale, match.Features = s.cohortScale, append(match.Features, (nearest(distances, rivals)+c.rarity(closest(p, owned, s), s))/2)
			return g.addNetwork(match, probe, own, s, c), nil
		}
	}
	return g.addNetwork(match, probe, own, s, nil), nil
}

// rarity is the mean log distance from some of the owner's strides to the nearest in
// the cohort. Many people come near a common stride, so a match with one says less.
func (c *cohort) rarity(own []*shape, s *sensors) (mean float64) {
	for _, h := range own {
		// The very nearest is left out: a cohort of customers may hold this same stride.
		mean += nearest(logDistances(h, c.shapes, s)[1:], rivals) / float64(len(own))
	}
	return mean
}

// closest returns the owner's strides that a probe is measured by.
func closest(probe *shape, own []shape, s *sensors) []*shape {
	var shapes []*shape
	distances := map[*shape]float64{}
	for i := range own {
		if h := &own[i]; s.in(h) {
			shapes, distances[h] = append(shapes, h), logDistance(probe, h, s.count)
		}
	}
	slices.SortStableFunc(shapes, func(a, b *shape) int { return cmp.Compare(distances[a], distances[b]) })
	return shapes[:min(nearestOwn, len(shapes))]
}

// sharedSensors uses the gyroscope if the probe has it, and so do enough of the
// owner's samples that leaving out the rest loses little.
func sharedSensors(probe *shape, own []shape) *sensors {
	gyros := 0
	for i := range own {
		if withGyro.in(&own[i]) {
			gyros++
		}
	}
	if withGyro.in(probe) && gyros >= min(readySamples, len(own)) {
		return withGyro
	}
	return accelOnly
}

// logDistances measures the probe from each shape that has the sensors, nearest first.
func logDistances(probe *shape, shapes []shape, s *sensors) []float64 {
	distances := make([]float64, 0, len(shapes))
	for i := range shapes {
		if s.in(&shapes[i]) {
			distances = append(distances, logDistance(probe, &shapes[i], s.count))
		}
	}
	slices.Sort(distances)
	return distances
}

// nearest is the mean of the first few sorted distances.
func nearest(distances []float64, few int) float64 {
	return stat.Mean(distances[:min(few, len(distances))], nil)
}

// spread is how near each of the owner's strides was to those before it, as a probe
// would be. A typical person's spread counts as one more such measurement, and is
// all that a single stride has.
func spread(own []shape, s *sensors) float64 {
	sum, count := typicalSpread, 1.0
	for i := range own {
		if !s.in(&own[i]) {
			continue
		}
		if distances := logDistances(&own[i], own[:i], s); len(distances) > 0 {
			// The more strides one was measured against, the more it says about a probe.
			weight := float64(len(distances))
			sum, count = sum+weight*nearest(distances, nearestOwn), count+weight
		}
	}
	return sum / count
}

// unevenness is the log distance between a window's own strides. A turn or a kerb
// puts a window far from everyone, its owner included, and this excuses it.
func unevenness(s sample) float64 {
	// least is what the most even walkers show.
	const least = 0.02
	return math.Log(least + 1 - s.regularity())
}
