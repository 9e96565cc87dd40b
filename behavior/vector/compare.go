package vector

import (
	"encoding/binary"
	"slices"
	"sync"
)

// Scores are a model's measures of one probe against one owner. Calibration weighs them.
type Scores struct {
	// Compared is how many measurements both sides had. With none, every score is 0.
	Compared int
	// PLDA is the log-likelihood ratio against the owner's samples together, and
	// Nearest the mean of those against the nearest few, one by one.
	PLDA, Nearest float64
	// ProbeCohort is how well the probe matches the nearest few other people, and
	// OwnerCohort how well they match the owner. Both are 0 with no cohort.
	ProbeCohort, OwnerCohort float64
	// Judge is the forest's log-odds or the SVM's margin, or 0 with no judge.
	Judge float64
}

const (
	nearestOwn    = 3
	nearestOthers = 8
)

// Cohort is other people's samples, prepared for one model.
type Cohort struct {
	ranked []Vector
	points memo[[][]float64]
}

// Cohort prepares other people's samples for Compare.
func (m *Model) Cohort(people [][]Vector) *Cohort {
	return &Cohort{ranked: m.rank(slices.Concat(people...)...)}
}

// Compare scores a probe against at least one of the owner's vectors, on the
// measurements that both sides have. The cohort may be nil.
func (m *Model) Compare(probe Vector, own []Vector, cohort *Cohort) (Scores, error) {
	probe, own, mean, features := m.meet(probe, own)
	if len(features) == 0 {
		return Scores{}, nil
	}
	s, err := m.spaceOf(features)
	if err != nil {
		return Scores{}, err
	}
	single, together := s.ratio(1, m.Freedom), s.ratio(m.independent(len(own)), m.Freedom)
	placed := s.place([]Vector{probe, mean}, nil)
	point, centre := placed[0], placed[1]
	best := func(others [][]float64, few int, score func(other []float64) float64) float64 {
		scores := make([]float64, len(others))
		for i, other := range others {
			scores[i] = score(other)
		}
		return meanOfBest(scores, few)
	}
	likeProbe := func(other []float64) float64 { return single(point, other) }

	scores := Scores{Compared: len(features), PLDA: together(point, centre), Nearest: best(s.place(own, mean), nearestOwn, likeProbe)}
	if cohort != nil && len(cohort.ranked) > 0 {
		others, _ := cohort.points.get(features, func() ([][]float64, error) { return s.place(cohort.ranked, nil), nil })
		scores.ProbeCohort = best(others, nearestOthers, likeProbe)
		scores.OwnerCohort = best(others, nearestOthers, func(other []float64) float64 { return together(other, centre) })
	}
	if m.Judge != nil {
		scores.Judge = m.Judge.score(probe, mean)
	}
	return scores, nil
}

// meet ranks a probe and an owner's vectors, and adds the owner's mean and the measurements that both sides have.
func (m *Model) meet(probe Vector, own []Vector) (rankedProbe Vector, rankedOwn []Vector, mean Vector, features []int) {
	rankedProbe, rankedOwn = m.rank(probe)[0], m.rank(own...)
	mean = Mean(rankedOwn)
	return rankedProbe, rankedOwn, mean, shared(rankedProbe, mean)
}

// independent returns how many of so many samples count as independent.
func (m *Model) independent(samples int) float64 {
	if m.Independent > 0 {
		return min(float64(samples), m.Independent)
	}
	return float64(samples)
}

func (m *Model) spaceOf(features []int) (*space, error) {
	return m.spaces.get(features, func() (*space, error) { return m.PLDA.space(features, len(m.Ranks)) })
}

// memo remembers a result for each set of measurements. Platforms supply only a
// few sets, so it starts afresh if it is given more than mostSets.
type memo[T any] struct {
	lock    sync.Mutex
	results map[string]T
}

const mostSets = 64

func (m *memo[T]) get(features []int, work func() (T, error)) (T, error) {
	key := make([]byte, 0, 2*len(features))
	for _, j := range features {
		key = binary.AppendVarint(key, int64(j))
	}
	m.lock.Lock()
	defer m.lock.Unlock()
	if result, ok := m.results[string(key)]; ok {
		return result, nil
	}
	result, err := work()
	if err == nil {
		if m.results == nil || len(m.results) >= mostSets {
			m.results = map[string]T{}
		}
		m.results[string(key)] = result
	}
	return result, err
}
