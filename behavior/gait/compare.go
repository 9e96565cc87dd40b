package gait

import (
	"errors"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/tacit/tacit/internal/signal"
)

const (
	// nearestOwn is how many of the owner's nearest strides a probe is measured by.
	nearestOwn = 3
	// rivals is how many of the cohort's nearest strides stand for an impostor.
	rivals = 6
)

// cohort is other people's strides.
type cohort struct{ shapes []shape }

// Cohort prepares other people's samples for comparing.
func (Signal) Cohort(people [][]signal.Sample) (signal.Cohort, error) {
	shapes, err := shapesOf(slices.Concat(people...))
	return &cohort{shapes: shapes}, err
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

// Compare measures, in log distance, the probe from the owner's nearest strides
// and, given a cohort, from the nearest other people's. The Detail is the number
// of the owner's samples that were used.
func (Signal) Compare(probe signal.Sample, own []signal.Sample, others signal.Cohort) (signal.Match, error) {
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
	match := signal.Match{Kind: probe.Kind, Scale: s.scale, Features: []float64{nearest(distances, nearestOwn)}, Detail: len(distances)}
	if c, _ := others.(*cohort); c != nil {
		if distances = logDistances(p, c.shapes, s); len(distances) >= rivals {
			match.Scale, match.Features = s.cohortScale, append(match.Features, nearest(distances, rivals))
		}
	}
	return match, nil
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
