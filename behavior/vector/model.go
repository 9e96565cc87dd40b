package vector

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/fxamacker/cbor/v2"
)

// Recipe is a signal's choice of methods.
type Recipe struct {
	// Shrink, from 0 to 1, draws PLDA's covariances toward their diagonals. Few people need more.
	Shrink float64
	// Independent is the most of an owner's samples that PLDA counts as independent; 0 means all.
	// Samples of one sitting say less about another day than their number suggests.
	Independent float64
	// Freedom, if set, gives PLDA the long tails of Student's t with so many degrees of
	// freedom, so that an odd sample, far from everyone, says less.
	Freedom float64
	// Judge is the classifier that stands beside PLDA.
	Judge Classifier
	// Select is how many measurements the judge keeps, by mutual information; 0 means all.
	Select int
	// Components is how many principal components of those it keeps; 0 means no PCA.
	Components int
}

// Model is what a population teaches about one signal's vectors. It is safe for
// concurrent use. Its fields are exported only to be stored.
type Model struct {
	Ranks       []ranks
	PLDA        plda
	Independent float64
	Freedom     float64 `cbor:",omitempty"`
	Judge       *judge  `cbor:",omitempty"`

	spaces    memo[*space]
	forecasts memo[*forecast]
}

// fewestPeople is the least, each with two samples or more, that a model is learnt from.
const fewestPeople = 4

// Learn fits a model to vectors of one width, grouped by person in time order. It
// returns nil if they are too few. The same input and seed give the same model.
func Learn(r Recipe, people [][]Vector, seed uint64) (m *Model, err error) {
	people = slices.DeleteFunc(slices.Clone(people), func(person []Vector) bool { return len(person) < 2 })
	if len(people) < fewestPeople {
		return nil, nil
	}
	everyone := slices.Concat(people...)
	m = &Model{Ranks: make([]ranks, len(everyone[0])), Independent: r.Independent, Freedom: r.Freedom}
	var usable []int
	for j := range m.Ranks {
		if m.Ranks[j] = fitRanks(Column(nil, everyone, j)); len(m.Ranks[j].Values) > 0 {
			usable = append(usable, j)
		}
	}
	if len(usable) == 0 {
		return nil, nil
	}
	for i, person := range people {
		people[i] = m.rank(person...)
	}
	m.PLDA = fitPLDA(people, r.Shrink)
	if r.Judge != NoJudge {
		m.Judge, err = fitJudge(r, people, usable, rand.New(rand.NewPCG(seed, 0))) //nolint:gosec // training must repeat
	}
	return m, err
}

// Encode returns the model as CBOR, or nothing for a nil model.
func (m *Model) Encode() ([]byte, error) {
	if m == nil {
		return nil, nil
	}
	return cbor.Marshal(m)
}

// DecodeModel reverses Encode for a model of vectors of a known width.
func DecodeModel(data []byte, width int) (*Model, error) {
	m := new(Model)
	if err := cbor.Unmarshal(data, m); err != nil {
		return nil, fmt.Errorf("its parameters are damaged: %w", err)
	}
	uneven := func(r ranks) bool { return len(r.Values) != len(r.Scores) || len(r.Values) == 1 }
	if len(m.Ranks) != width || slices.ContainsFunc(m.Ranks, uneven) ||
		len(m.PLDA.Between) != width*width || len(m.PLDA.Within) != width*width || m.Judge != nil && !m.Judge.suits(width) {
		return nil, errors.New("its parameters do not suit this release's measurements")
	}
	return m, nil
}
