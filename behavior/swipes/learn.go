package swipes

import (
	"context"

	"github.com/tacit/tacit/behavior/vector"
	"github.com/tacit/tacit/internal/signal"
)

var recipe = vector.Recipe{Shrink: 0.15, Independent: 3, Judge: vector.Forest, Select: 40}

// Learn fits the ranks, the PLDA and the forest.
func (Signal) Learn(ctx context.Context, people [][]signal.Sample, seed uint64, progress func(float64)) ([]byte, error) {
	vectors, err := gatherEach(people)
	if err != nil {
		return nil, err
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	model, err := vector.Learn(recipe, vectors, seed)
	if err != nil {
		return nil, err
	}
	progress(1)
	return model.Encode()
}

// With returns the signal under a model that Learn gave.
func (Signal) With(parameters []byte) (signal.Learner, error) {
	model, err := vector.DecodeModel(parameters, width)
	if err != nil {
		return nil, err
	}
	return Signal{model}, nil
}

// Refresh returns the sample as it is, since none depends on the model.
func (Signal) Refresh(s signal.Sample) signal.Sample { return s }

// Cohort prepares other people's samples. Only a trained model uses them.
func (g Signal) Cohort(people [][]signal.Sample) (signal.Cohort, error) {
	vectors, err := gatherEach(people)
	if err != nil || g.model == nil {
		return nil, err
	}
	return g.model.Cohort(vectors), nil
}

func gatherEach(people [][]signal.Sample) (vectors [][]vector.Vector, err error) {
	vectors = make([][]vector.Vector, len(people))
	for i, samples := range people {
		if vectors[i], _, err = gather(samples); err != nil {
			return nil, err
		}
	}
	return vectors, nil
}
