package pickup

import (
	"context"
	"fmt"

	"github.com/fxamacker/cbor/v2"

	"github.com/tacit/tacit/behavior/dtw"
	"github.com/tacit/tacit/behavior/vector"
	"github.com/tacit/tacit/internal/signal"
)

var recipe = vector.Recipe{Shrink: 0.4}

// fewestPeople is the least that a kind is learnt from. With four, the plain views did better.
const fewestPeople = 8

// Learn fits the ranks and the PLDA of the measures. Each kind has its own, since
// a lift from a pocket and one from a table differ more than two people do.
func (Signal) Learn(ctx context.Context, people [][]signal.Sample, seed uint64, progress func(float64)) ([]byte, error) {
	defer progress(1)
	byKind := map[string][][]vector.Vector{}
	var v views
	for _, samples := range people {
		own := map[string][]vector.Vector{}
		for _, sample := range samples {
			t, channels := template(sample.Data), accelOnly.channels
			if err := t.check(); err != nil {
				return nil, err
			}
			if t.hasGyro() {
				channels = dtw.Channels
			}
			v.load(t, channels)
			own[sample.Kind] = append(own[sample.Kind], v.measure(nil, t, channels))
		}
		for kind, vectors := range own {
			if len(vectors) > 1 {
				byKind[kind] = append(byKind[kind], vectors)
			}
		}
	}
	encoded := map[string][]byte{}
	for kind, vectors := range byKind {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if len(vectors) < fewestPeople {
			continue
		}
		model, err := vector.Learn(recipe, vectors, seed)
		if err == nil && model != nil {
			encoded[kind], err = model.Encode()
		}
		if err != nil {
			return nil, err
		}
	}
	if len(encoded) == 0 {
		return nil, nil
	}
	mode, err := cbor.CoreDetEncOptions().EncMode()
	if err != nil {
		return nil, err
	}
	return mode.Marshal(encoded)
}

// With returns the signal under parameters that Learn gave.
func (Signal) With(parameters []byte) (signal.Learner, error) {
	var encoded map[string][]byte
	err := cbor.Unmarshal(parameters, &encoded)
	if err != nil {
		return nil, fmt.Errorf("its parameters are damaged: %w", err)
	}
	models := map[string]*vector.Model{}
	for kind, data := range encoded {
		if models[kind], err = vector.DecodeModel(data, measureCount); err != nil {
			return nil, err
		}
	}
	return Signal{models}, nil
}

// Refresh returns the sample as it is, since none depends on the model.
func (Signal) Refresh(s signal.Sample) signal.Sample { return s }
