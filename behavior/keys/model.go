package keys

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/fxamacker/cbor/v2"

	"github.com/tacit/tacit/behavior/motion"
	"github.com/tacit/tacit/behavior/vector"
	"github.com/tacit/tacit/internal/nn"
	"github.com/tacit/tacit/internal/signal"
)

// parameters is a model as it is stored.
type parameters struct {
	Keyboard                keyboard
	Scales                  scales
	Across, Within, Network []byte
}

// model is what a population teaches about typing.
type model struct {
	// tag names the model in a sample's tail.
	tag      [4]byte
	keyboard keyboard
	scales   scales
	// across knows how one person's typing varies over all stances, and within how it varies in one.
	across, within *vector.Model
	network        *nn.Network
}

var recipe = vector.Recipe{Shrink: 0.3, Independent: 6, Freedom: 8}

// fewestPeople is the least that a model is learnt from. With fewer, the untrained scorer does better.
const fewestPeople = 8

// Learn fits the keyboard's layout, PLDA and the network.
func (Signal) Learn(ctx context.Context, people [][]signal.Sample, seed uint64, progress func(float64)) ([]byte, error) {
	var typists [][]*entry
	for _, samples := range people {
		entries, err := decodeAll(samples)
		if err != nil {
			return nil, err
		}
		if len(entries) >= readySamples {
			typists = append(typists, entries)
		}
	}
	if len(typists) < fewestPeople {
		return nil, nil
	}
	random := rand.New(rand.NewPCG(seed, 0)) //nolint:gosec // training must repeat
	p := parameters{Keyboard: learnKeyboard(typists, random)}
	var byPerson, byStance [][]vector.Vector
	for _, entries := range typists {
		var stances [motion.Walking + 1][]vector.Vector
		for i, e := range entries {
			entries[i] = p.Keyboard.centred(e)
			stances[e.posture.stance] = append(stances[e.posture.stance], entries[i].features())
		}
		byPerson, byStance = append(byPerson, slices.Concat(stances[:]...)), append(byStance, stances[:]...)
	}
	var err error
	if p.Across, err = learnPLDA(byPerson, seed); err != nil || p.Across == nil {
		return nil, err
	}
	if p.Within, err = learnPLDA(byStance, seed); err != nil || p.Within == nil {
		return nil, err
	}
	p.Scales = fitScales(slices.Concat(typists...))
	if p.Network, err = trainNetwork(ctx, typists, &p.Scales, random, progress); err != nil {
		return nil, err
	}
	return cbor.Marshal(p)
}

func learnPLDA(classes [][]vector.Vector, seed uint64) ([]byte, error) {
	m, err := vector.Learn(recipe, classes, seed)
	if err != nil {
		return nil, err
	}
	return m.Encode()
}

// With returns the signal under parameters that Learn gave.
func (Signal) With(data []byte) (_ signal.Learner, err error) {
	var p parameters
	if err := cbor.Unmarshal(data, &p); err != nil {
		return nil, fmt.Errorf("its parameters are damaged: %w", err)
	}
	sum := sha256.Sum256(data)
	m := &model{tag: [4]byte(sum[:]), keyboard: p.Keyboard, scales: p.Scales}
	if m.across, err = vector.DecodeModel(p.Across, features); err != nil {
		return nil, err
	}
	if m.within, err = vector.DecodeModel(p.Within, features); err != nil {
		return nil, err
	}
	if m.network, err = nn.Decode(design(), p.Network); err != nil {
		return nil, err
	}
	return Signal{m}, nil
}

// Refresh sets a sample's tail to the model's tag and its embeddings, without motion and with.
func (s Signal) Refresh(stored signal.Sample) signal.Sample {
	if e, err := decode(stored.Data); err == nil && s.model != nil {
		centred := s.model.keyboard.centred(e)
		keys, whole := s.model.embedding(centred, false), s.model.embedding(centred, true)
		e.tail = slices.Concat(s.model.tag[:], keys[:], whole[:])
		stored.Data = e.encode()
	}
	return stored
}

// embedding embeds a centred entry, unless its tail holds the answer.
func (m *model) embedding(e *entry, withMotion bool) embedding {
	tail, fresh := bytes.CutPrefix(e.tail, m.tag[:])
	fresh = fresh && len(tail) == 2*embeddingSize
	switch {
	case fresh && withMotion:
		return embedding(tail[embeddingSize:])
	case fresh:
		return embedding(tail)
	case withMotion:
		return m.embed(e)
	default:
		return m.embed(e.withoutMotion())
	}
}
