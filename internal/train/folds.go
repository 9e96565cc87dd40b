package train

import (
	"context"
	"maps"
	"slices"

	"github.com/tacit/tacit/internal/signal"
)

const (
	// mostFolds keeps each fold's cohort close to the final one in size.
	mostFolds = 5
	// learningFolds is fewer, since each of them trains a network.
	learningFolds = 3
)

// population holds, for each kind, the people who have samples of it.
type population map[string][]person

// split parts the people whose subject is in a fold from the others.
func (p population) split(fold, folds int) (tested, others population) {
	// Subjects are dealt in turn, kind by kind, so that each kind is spread over the folds.
	dealt := map[int]int{}
	tested, others = population{}, population{}
	for _, kind := range slices.Sorted(maps.Keys(p)) {
		for _, one := range p[kind] {
			subject := one[0].subject
			if _, ok := dealt[subject]; !ok {
				dealt[subject] = len(dealt) % folds
			}
			if dealt[subject] == fold {
				tested[kind] = append(tested[kind], one)
			} else {
				others[kind] = append(others[kind], one)
			}
		}
	}
	return tested, others
}

// bySubject returns each subject's samples, of every kind.
func (p population) bySubject() [][]signal.Sample {
	samples := map[int][]signal.Sample{}
	for _, kind := range slices.Sorted(maps.Keys(p)) {
		for _, one := range p[kind] {
			samples[one[0].subject] = append(samples[one[0].subject], samplesOf(one)...)
		}
	}
	var people [][]signal.Sample
	for _, subject := range slices.Sorted(maps.Keys(samples)) {
		people = append(people, samples[subject])
	}
	return people
}

// refreshed returns the population as the signal would extract it.
func (p population) refreshed(s signal.Signal) population {
	learner, ok := s.(signal.Learner)
	if !ok {
		return p
	}
	fresh := population{}
	for kind, people := range p {
		for _, one := range people {
			one = slices.Clone(one)
			for i := range one {
				one[i].Sample = learner.Refresh(one[i].Sample)
			}
			fresh[kind] = append(fresh[kind], one)
		}
	}
	return fresh
}

// crossValidate returns the parameters that the signal is to use, which are those
// kept if there are any, and trials by scale. In a trial neither the owner nor the
// impostor is in the cohort or was learnt from, as with the customers whom the
// model will meet.
func crossValidate(ctx context.Context, s signal.Signal, everyone population, kept []byte, o Options) ([]byte, map[string]*trials, error) {
	byScale := map[string]*trials{}
	learner, ok := s.(signal.Learner)
	if !ok || len(kept) > 0 {
		taught, err := signal.Under(s, kept)
		if err != nil {
			return nil, nil, err
		}
		for _, kind := range slices.Sorted(maps.Keys(everyone)) {
			folds := min(mostFolds, len(everyone[kind])/2)
			for fold := range folds {
				tested, others := population{kind: everyone[kind]}.split(fold, folds)
				if err := testFold(ctx, taught, tested, others, folds, byScale); err != nil {
					return nil, nil, err
				}
			}
		}
		return kept, byScale, nil
	}

	// What is learnt serves every kind, so a fold leaves a subject out of them all.
	folds := min(learningFolds, len(everyone.bySubject())/2)
	learn := func(from population, round int) ([]byte, error) {
		return learner.Learn(ctx, from.bySubject(), o.Seed, func(share float64) {
			if o.Progress != nil {
				o.Progress(s.Traits().Name, (float64(round)+share)/float64(folds+1))
			}
		})
	}
	for fold := range folds {
		tested, others := everyone.split(fold, folds)
		parameters, err := learn(others, fold)
		if err != nil {
			return nil, nil, err
		}
		taught, err := signal.Under(s, parameters)
		if err != nil {
			return nil, nil, err
		}
		if err := testFold(ctx, taught, tested, others, folds, byScale); err != nil {
			return nil, nil, err
		}
	}
	parameters, err := learn(everyone, folds)
	return parameters, byScale, err
}

// testFold adds the trials of one of so many folds.
func testFold(ctx context.Context, s signal.Signal, tested, others population, folds int, byScale map[string]*trials) error {
	tested = tested.refreshed(s)
	for _, kind := range slices.Sorted(maps.Keys(tested)) {
		if err := addTrials(ctx, s, spread(tested[kind], mostPeople/folds), others[kind], byScale); err != nil {
			return err
		}
	}
	return nil
}
