package gait

import (
	"context"
	"maps"
	"slices"

	"github.com/tacit/tacit/behavior/gait/embedding"
	"github.com/tacit/tacit/behavior/gait/walk"
	"github.com/tacit/tacit/internal/signal"
)

var (
	_ signal.Learner = Signal{}
	_ signal.Reducer = Signal{}
)

// withNetwork ends the name of a scale whose features are the template's, then the
// network's log distance from the owner's nearest walks and from any cohort's.
const withNetwork = "+network"

// addNetworkPriors gives each scale its twin, in which the network and the cohort
// count for nothing until calibration finds that they should. A cohort recorded on
// other devices than the user's, as the shipped one is, misleads more than it helps.
func addNetworkPriors(priors map[string]signal.Calibration) map[string]signal.Calibration {
	for _, s := range []*sensors{accelOnly, withGyro} {
		alone := priors[s.scale]
		for scale, further := range map[string][]float64{s.scale: {0}, s.cohortScale: {0, 0, 0}} {
			priors[scale+withNetwork] = signal.Calibration{Bias: alone.Bias, Weights: slices.Concat(alone.Weights, further)}
		}
	}
	return priors
}

// Learn trains the network. One person's phone and watch are two walkers to it,
// since they are never compared.
func (Signal) Learn(ctx context.Context, people [][]signal.Sample, seed uint64, progress func(float64)) ([]byte, error) {
	var walkers [][]embedding.Walk
	for _, samples := range people {
		bySource := map[string][]embedding.Walk{}
		for _, s := range samples {
			if err := sample(s.Data).check(); err != nil {
				return nil, err
			}
			bySource[sourceOf(s.Kind)] = append(bySource[sourceOf(s.Kind)], sample(s.Data).walk())
		}
		for _, source := range slices.Sorted(maps.Keys(bySource)) {
			walkers = append(walkers, bySource[source])
		}
	}
	return embedding.Train(ctx, walkers, seed, progress)
}

// With returns the signal under a network that Learn trained.
func (Signal) With(weights []byte) (signal.Learner, error) {
	network, err := embedding.Load(weights)
	if err != nil {
		return nil, err
	}
	return Signal{network}, nil
}

// Refresh sets a sample's tail to the network's tag and its vector of all the
// sample's sensors.
func (g Signal) Refresh(stored signal.Sample) signal.Sample {
	if s := sample(stored.Data); g.network != nil && s.check() == nil {
		v := g.vector(s, s.sensors())
		stored.Data = slices.Concat(stored.Data[:s.tailAt()], g.network.Tag[:], v[:])
	}
	return stored
}

// Reduce takes the gyroscope out of a sample.
func (g Signal) Reduce(stored signal.Sample) (signal.Sample, bool) {
	s := sample(stored.Data)
	if s.check() != nil || s.sensors() == accelOnly.count {
		return stored, false
	}
	stored.Data = slices.Concat(stored.Data[:headerBytes+strideBytes], []byte(s.sketch()[:walk.SketchSensorBytes]))
	stored.Data[1] = byte(accelOnly.count)
	return g.Refresh(stored), true
}

func (s sample) walk() embedding.Walk {
	accel, gyro := s.sketch().Channels()
	return embedding.Walk{Accel: accel, Gyro: gyro, StrideMS: s.strideMS()}
}

// vector embeds a sample's first sensors, unless its tail holds the answer.
func (g Signal) vector(s sample, sensors int) embedding.Vector {
	const tagBytes = len(embedding.Tag{})
	tail := s[s.tailAt():]
	if sensors == s.sensors() && len(tail) == tagBytes+embedding.Size && embedding.Tag(tail) == g.network.Tag {
		return embedding.Vector(tail[tagBytes:])
	}
	w := s.walk()
	if sensors == accelOnly.count {
		w.Gyro = walk.Channels{}
	}
	return g.network.Embed(w)
}

// vectors embeds, on a set of sensors, those checked samples that have them.
func (g Signal) vectors(samples []signal.Sample, on *sensors) []embedding.Vector {
	vectors := make([]embedding.Vector, 0, len(samples))
	for _, stored := range samples {
		if s := sample(stored.Data); g.network != nil && s.sensors() >= on.count {
			vectors = append(vectors, g.vector(s, on.count))
		}
	}
	return vectors
}

// addNetwork adds the network's features to the template's match, if there is a
// network. The cohort is nil if the template did not use it.
func (g Signal) addNetwork(match signal.Match, probe signal.Sample, own []signal.Sample, on *sensors, c *cohort) signal.Match {
	if g.network == nil {
		return match
	}
	p := g.vector(probe.Data, on.count)
	measure := func(others []embedding.Vector, few int) float64 {
		distances := make([]float64, len(others))
		for i := range others {
			distances[i] = embedding.LogDistance(&p, &others[i])
		}
		slices.Sort(distances)
		return nearest(distances, few)
	}
	match.Scale += withNetwork
	match.Features = append(match.Features, measure(g.vectors(own, on), nearestOwn))
	if c != nil {
		match.Features = append(match.Features, measure(c.vectors[on], rivals))
	}
	return match
}
