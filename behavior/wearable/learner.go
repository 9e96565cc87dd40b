package wearable

import (
	"context"
	"errors"
	"slices"

	"github.com/tacit/tacit/behavior/vector"
	"github.com/tacit/tacit/internal/signal"
)

// learner trains and compares for the signal S that embeds it. S is a type
// parameter so that a signal's zero value knows its method.
type learner[S methodical] struct{ model *vector.Model }

type methodical interface{ method() *method }

func methodOf[S methodical]() *method {
	var s S
	return s.method()
}

func (l *learner[S]) load(parameters []byte) (err error) {
	l.model, err = vector.DecodeModel(parameters, methodOf[S]().width)
	return err
}

// Learn fits PLDA and the SVM.
func (learner[S]) Learn(_ context.Context, people [][]signal.Sample, seed uint64, progress func(float64)) ([]byte, error) {
	m := methodOf[S]()
	groups, err := m.groups(people)
	if err != nil {
		return nil, err
	}
	model, err := vector.Learn(m.recipe, groups, seed)
	if err != nil {
		return nil, err
	}
	progress(1)
	return model.Encode()
}

// Refresh returns the sample, which does not depend on the model.
func (learner[S]) Refresh(s signal.Sample) signal.Sample { return s }

// Cohort prepares other people's samples for comparing.
func (l learner[S]) Cohort(people [][]signal.Sample) (signal.Cohort, error) {
	m := methodOf[S]()
	bodies, err := m.bodies(slices.Concat(people...))
	if err != nil || l.model == nil || len(bodies) < 2 {
		return nil, err
	}
	return &cohort{bodies, l.model.Cohort([][]vector.Vector{m.vectors(bodies)})}, nil
}

// Compare asks the model if there is one and a cohort, and otherwise the simple scorer.
// It gives the number of the owner's samples as the Detail.
func (l learner[S]) Compare(probe signal.Sample, own []signal.Sample, others signal.Cohort) (signal.Match, error) {
	if len(own) == 0 {
		return signal.Match{}, errors.New("there is no sample to compare with")
	}
	m := methodOf[S]()
	bodies, err := m.bodies(append([]signal.Sample{probe}, own...))
	if err != nil {
		return signal.Match{}, err
	}
	match, simple := signal.Match{Kind: probe.Kind, Detail: len(own)}, m.simple(bodies[1:])
	c, _ := others.(*cohort)
	if l.model == nil || c == nil {
		match.Scale, match.Features = simpleScale, []float64{simple(bodies[0])}
		return match, nil
	}
	scores, err := l.model.Compare(m.measure(bodies[0]), m.vectors(bodies[1:]), c.prepared)
	match.Scale, match.Features = learntScale, m.learnt(scores, func() float64 { return c.standing(simple, bodies[0]) })
	return match, err
}
