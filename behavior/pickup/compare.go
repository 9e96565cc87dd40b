package pickup

import (
	"errors"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/stat"

	"github.com/tacit/tacit/internal/signal"
)

const (
	// softness, in log distance, is how much further than the nearest template
	// another can be and still count.
	softness = 0.1
	// rivals is how many of the cohort's nearest pickups stand for an impostor.
	rivals = 6
)

// cohort is other people's pickups, packed for each set of sensors.
type cohort map[*sensors]*gallery

// Cohort packs other people's templates into lanes.
func (Signal) Cohort(people [][]signal.Sample) (signal.Cohort, error) {
	c := cohort{accelOnly: {}, withGyro: {}}
	var v views
	for _, sample := range slices.Concat(people...) {
		t := template(sample.Data)
		if err := t.check(); err != nil {
			return nil, err
		}
		for s, g := range c {
			if s.in(t) {
				v.load(t, s.channels)
				g.add(&v)
			}
		}
	}
	return c, nil
}

// workspace is the memory of one comparison.
type workspace struct {
	probe, other views
	own          gallery
	distances    []float64
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// Compare measures, in log distance, the probe from the owner's nearest
// templates, those templates from each other, and, given a cohort, the probe
// from the nearest other people. The Detail is the number of templates used.
func (Signal) Compare(probe signal.Sample, own []signal.Sample, others signal.Cohort) (signal.Match, error) {
	s, err := sharedSensors(probe, own)
	if err != nil {
		return signal.Match{}, err
	}
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)

	spread := w.enrol(own, s)
	w.probe.load(probe.Data, s.channels)
	w.distances = w.own.logDistances(w.distances[:0], &w.probe)
	match := signal.Match{
		Kind:     probe.Kind,
		Scale:    s.scale,
		Features: append(make([]float64, 0, 3), nearest(w.distances), spread),
		Detail:   len(w.distances),
	}
	if c, _ := others.(cohort); c != nil && c[s].size() >= rivals {
		w.distances = c[s].logDistances(w.distances[:0], &w.probe)
		slices.Sort(w.distances)
		match.Scale, match.Features = s.cohortScale, append(match.Features, stat.Mean(w.distances[:rivals], nil))
	}
	return match, nil
}

// sharedSensors uses the gyroscope if the probe has it, and so do enough of the
// templates that leaving out the rest loses little.
func sharedSensors(probe signal.Sample, own []signal.Sample) (*sensors, error) {
	if len(own) == 0 {
		return nil, errors.New("there is no pickup template to compare with")
	}
	gyros := 0
	for _, sample := range own {
		t := template(sample.Data)
		if err := t.check(); err != nil {
			return nil, err
		}
		if t.hasGyro() {
			gyros++
		}
	}
	if t := template(probe.Data); !t.hasGyro() || gyros < min(readyTemplates, len(own)) {
		return accelOnly, t.check()
	}
	return withGyro, template(probe.Data).check()
}

// enrol packs the owner's templates, and returns their spread: how near each
// was to those before it, as a probe would be. A typical person's spread counts
// as one more such measurement, and is all that a single template has.
func (w *workspace) enrol(own []signal.Sample, s *sensors) (spread float64) {
	w.own.reset()
	sum, count := s.typicalSpread, 1.0
	for _, sample := range own {
		if !s.in(sample.Data) {
			continue
		}
		w.other.load(sample.Data, s.channels)
		if w.distances = w.own.logDistances(w.distances[:0], &w.other); len(w.distances) > 0 {
			// The more templates one was measured against, the more it says about a probe.
			weight := float64(len(w.distances))
			sum, count = sum+weight*nearest(w.distances), count+weight
		}
		w.own.add(&w.other)
	}
	return sum / count
}

// nearest is a soft minimum, so that being near several templates counts for
// more than being near one.
func nearest(logDistances []float64) float64 {
	least, sum := slices.Min(logDistances), 0.0
	for _, d := range logDistances {
		sum += math.Exp((least - d) / softness)
	}
	return least - softness*math.Log(sum/float64(len(logDistances)))
}
