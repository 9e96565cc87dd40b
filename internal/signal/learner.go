package signal

import (
	"context"
	"errors"
)

// Learner is a Signal with parameters that are learnt from a population, such as
// a network's weights. It also works without them.
type Learner interface {
	Signal
	// Learn returns parameters fitted to samples grouped by person, or nil if
	// they are too few. The same samples and seed give the same parameters.
	// progress is told the share of the work that is done.
	Learn(ctx context.Context, people [][]Sample, seed uint64, progress func(share float64)) ([]byte, error)
	// With returns the signal under parameters that Learn gave.
	With(parameters []byte) (Learner, error)
	// Refresh returns a sample as Extract would give it under these parameters.
	// Compare accepts a sample that was not refreshed, but may be slower.
	Refresh(Sample) Sample
}

// Reducer is a Signal that uses a sensor which some devices lack. Training also
// calibrates it on reduced samples, so that the model suits those devices too.
// A probe is reduced as well when an earlier signal has scored its Motion.
type Reducer interface {
	// Reduce returns the sample as such a device would give it, or false if it is that already.
	Reduce(Sample) (Sample, bool)
}

// Under returns a signal under learnt parameters, or as it is if there are none.
func Under(s Signal, parameters []byte) (Signal, error) {
	if len(parameters) == 0 {
		return s, nil
	}
	learner, ok := s.(Learner)
	if !ok {
		return nil, errors.New("it has learnt parameters that this release cannot use")
	}
	return learner.With(parameters)
}
