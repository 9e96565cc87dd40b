package pickup

import (
	"errors"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/stat"

	"github.com/tacit/tacit/behavior/vector"
	"github.com/tacit/tacit/internal/signal"
)

const (
	// softness, in log distance, is how much further than the nearest template
	// another can be and still count.
	softness = 0.1
	// rivals is how many of the cohort's nearest pickups stand for an impostor.
	rivals = 6
)

// cohort is other people's pickups of one kind.
type cohort struct {
	// galleries holds them packed for each set of sensors.
	galleries map[*sensors]*gallery
	// model is what was learnt about the kind. If there is one, the views are focused.
	model *vector.Model
}

// Cohort packs other people's templates into lanes.
func (g Signal) Cohort(people [][]signal.Sample) (signal.Cohort, error) {
	c := &cohort{galleries: map[*sensors]*gallery{accelOnly: {}, withGyro: {}}}
	var v views
	for _, sample := range slices.Concat(people...) {
		t := template(sample.Data)
		if err := t.check(); err != nil {
			return nil, err
		}
		c.model = g.models[sample.Kind]
		for s, packed := range c.galleries {
			if s.in(t) {
				if v.load(t, s.channels); c.model != nil {
					v.focus(s.channels)
				}
				packed.add(&v)
			}
		}
	}
	return c, nil
}

// workspace is the memory of one comparison.
type workspace struct {
	probe, other views
	own          gallery
	distances    distances
	// learnt is set if templates are to be measured and their views focused.
	learnt bool
	// measures holds those of each template that was loaded, one after another.
	measures vector.Vector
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

	c, _ := others.(*cohort)
	hasCohort := c != nil && c.galleries[s].size() >= rivals
	w.learnt, w.measures = hasCohort && c.model != nil, w.measures[:0]
	w.load(&w.probe, probe.Data, s)
	spread := w.enrol(own, s)
	match := signal.Match{Kind: probe.Kind, Scale: s.scale, Detail: w.own.size()}
	if w.learnt {
		match.Scale = s.learntScale
		match.Features, err = w.learntFeatures(spread, c, s)
		return match, err
	}
	match.Features = append(make([]float64, 0, 3), nearest(w.distances.from(&w.own, &w.probe)), spread)
	if hasCohort {
		match.Scale, match.Features = s.cohortScale, append(match.Features, nearestRivals(w.distances.from(c.galleries[s], &w.probe)))
	}
	return match, nil
}

// learntFeatures returns how much nearer the probe's views are to the owner's than to the
// cohort's, and the cosine of its measures with the owner's.
func (w *workspace) learntFeatures(spread float64, c *cohort, s *sensors) ([]float64, error) {
	lead := spreadWeight * spread
	w.distances.from(&w.own, &w.probe)
	for view, weight := range s.ownWeights {
		lead -= weight * nearest(w.distances.in(view))
	}
	w.distances.from(c.galleries[s], &w.probe)
	for view, weight := range s.rivalWeights {
		lead += weight * nearestRivals(w.distances.in(view))
	}
	measured := slices.Collect(slices.Chunk(w.measures, measureCount))
	bearing, err := c.model.Bearing(measured[0], measured[1:])
	return []float64{lead, bearing}, err
}

func (w *workspace) load(v *views, t template, s *sensors) {
	if v.load(t, s.channels); w.learnt {
		w.measures = v.measure(w.measures, t, s.channels)
		v.focus(s.channels)
	}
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
		w.load(&w.other, sample.Data, s)
		if earlier := w.distances.from(&w.own, &w.other); len(earlier) > 0 {
			// The more templates one was measured against, the more it says about a probe.
			weight := float64(len(earlier))
			sum, count = sum+weight*nearest(earlier), count+weight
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

// nearestRivals is the mean of the few least log distances, which it reorders.
func nearestRivals(logDistances []float64) float64 {
	slices.Sort(logDistances)
	return stat.Mean(logDistances[:rivals], nil)
}
