package swipes

import (
	"context"
	"fmt"
	"slices"

	"github.com/fxamacker/cbor/v2"

	"github.com/tacit/tacit/behavior/vector"
	"github.com/tacit/tacit/internal/signal"
)

var recipe = vector.Recipe{Shrink: 0.3, Judge: vector.Forest, Select: 40}

// parameters are what is learnt from a population, as it is stored.
type parameters struct {
	Norms norms
	// Model is a vector.Model of standardised samples.
	Model []byte
}

// Learn fits the norms, then the ranks, the PLDA and the forest.
func (Signal) Learn(ctx context.Context, people [][]signal.Sample, seed uint64, progress func(float64)) ([]byte, error) {
	gathered, err := gatherEach(people)
	if err != nil {
		return nil, err
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	defer progress(1)
	n := fitNorms(slices.Concat(gathered...))
	model, err := vector.Learn(recipe, n.vectors(gathered), seed)
	if model == nil || err != nil {
		return nil, err
	}
	encoded, err := model.Encode()
	if err != nil {
		return nil, err
	}
	return cbor.Marshal(parameters{*n, encoded})
}

// With returns the signal under parameters that Learn gave.
func (Signal) With(encoded []byte) (signal.Learner, error) {
	var p parameters
	if err := cbor.Unmarshal(encoded, &p); err != nil {
		return nil, fmt.Errorf("its parameters are damaged: %w", err)
	}
	model, err := vector.DecodeModel(p.Model, width)
	if err != nil {
		return nil, err
	}
	return Signal{&p.Norms, model}, nil
}

// Refresh returns the sample as it is, since none depends on the model.
func (Signal) Refresh(s signal.Sample) signal.Sample { return s }

// Cohort prepares other people's samples. Only a trained model uses them.
func (g Signal) Cohort(people [][]signal.Sample) (signal.Cohort, error) {
	gathered, err := gatherEach(people)
	if err != nil || g.model == nil {
		return nil, err
	}
	return g.model.Cohort(g.norms.vectors(gathered)), nil
}

func gatherEach(people [][]signal.Sample) (gathered [][]sample, err error) {
	gathered = make([][]sample, len(people))
	for i, stored := range people {
		if gathered[i], err = gather(stored); err != nil {
			return nil, err
		}
	}
	return gathered, nil
}

// vectors returns each person's samples as the model reads them.
func (n *norms) vectors(people [][]sample) [][]vector.Vector {
	vectors := make([][]vector.Vector, len(people))
	for i, samples := range people {
		vectors[i] = overalls(n.standardise(samples...))
	}
	return vectors
}
