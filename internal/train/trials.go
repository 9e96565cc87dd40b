package train

import (
	"context"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/tacit/tacit/internal/signal"
)

const (
	// cohortSamples is the size of a cohort, which sets the cost of a login.
	cohortSamples = 64
	// mostPeople, mostProbes and mostRivals bound the trials, far above what a
	// handful of weights needs: the people enrolled, each one's probes in an
	// enrolment, and the people who pose as each.
	mostPeople = 500
	mostProbes = 12
	mostRivals = 12
)

// spread returns up to most items, evenly spaced and in order.
func spread[T any](items []T, most int) []T {
	if len(items) <= most {
		return items
	}
	chosen := make([]T, most)
	for i := range chosen {
		chosen[i] = items[(2*i+1)*len(items)/(2*most)]
	}
	return chosen
}

func samplesOf(takes []take) []signal.Sample {
	samples := make([]signal.Sample, len(takes))
	for i, t := range takes {
		samples[i] = t.Sample
	}
	return samples
}

// chooseCohort shares the cohort among as many people as it can, and spreads each
// one's share over their recordings.
func chooseCohort(people []person) [][]signal.Sample {
	people = spread(people, cohortSamples)
	cohort := make([][]signal.Sample, len(people))
	room := cohortSamples
	for i, p := range people {
		cohort[i] = samplesOf(spread(p, room/(len(people)-i)))
		room -= len(cohort[i])
	}
	return cohort
}

// trials holds the features of the matches on one scale.
type trials struct {
	owners, impostors [][]float64
	// people counts the owners, who are the independent evidence.
	people int
	// firmness is the signal's Traits.Firmness.
	firmness float64
	// sameSitting counts the owner trials from a session that was enrolled.
	sameSitting int
}

// trial is one comparison whose answer is known.
type trial struct {
	signal.Match
	owner, sameSitting bool
}

// addTrials compares the tested people with each other, under a cohort of the others.
func addTrials(ctx context.Context, s signal.Signal, tested, others []person, byScale map[string]*trials) error {
	if len(tested) < 2 || len(others) == 0 {
		return nil
	}
	cohort, err := s.Cohort(chooseCohort(others))
	if err != nil {
		return err
	}
	cohorts := []signal.Cohort{cohort}
	if _, ok := s.(signal.Learner); ok {
		// No prior can weigh what was learnt, so kinds with no cohort need a fit too.
		cohorts = append(cohorts, nil)
	}
	for _, people := range [][]person{tested, reduced(s, tested)} {
		for _, cohort := range cohorts {
			if err := roundRobin(ctx, s, people, cohort, byScale); err != nil {
				return err
			}
		}
	}
	return nil
}

// roundRobin makes each person the owner in turn.
func roundRobin(ctx context.Context, s signal.Signal, people []person, cohort signal.Cohort, byScale map[string]*trials) error {
	results := make([][]trial, len(people))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, owner := range people {
		group.Go(func() (err error) {
			if err = ctx.Err(); err == nil {
				results[i], err = trialsOf(s, owner, spread(slices.Concat(people[i+1:], people[:i]), mostRivals), cohort)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	for _, result := range results {
		collect(result, byScale)
	}
	return nil
}

// reduced returns the people whose samples the signal can reduce, reduced.
func reduced(s signal.Signal, people []person) []person {
	reducer, ok := s.(signal.Reducer)
	if !ok {
		return nil
	}
	var all []person
	for _, whole := range people {
		var less person
		for _, t := range whole {
			if t.Sample, ok = reducer.Reduce(t.Sample); ok {
				less = append(less, t)
			}
		}
		if len(less) > 0 {
			all = append(all, less)
		}
	}
	return all
}

// trialsOf enrols the owner as a young profile and, if they have the samples, as
// an older one, and probes each with the owner and with the rivals.
func trialsOf(s signal.Signal, owner person, rivals []person, cohort signal.Cohort) ([]trial, error) {
	traits := s.Traits()
	var all []trial
	for _, enrolled := range slices.Compact([]int{traits.Ready, max(traits.Ready, min(traits.Keep, len(owner)/2))}) {
		if len(owner) <= enrolled {
			continue
		}
		probes, sameSitting := laterProbes(owner, enrolled)
		genuine := len(probes)
		for _, rival := range rivals {
			probes = append(probes, spread(rival, max(2, 4*mostProbes/len(rivals)))...)
		}
		own := samplesOf(owner[:enrolled])
		for i, probe := range probes {
			match, err := s.Compare(probe.Sample, own, cohort)
			if err != nil {
				return nil, err
			}
			all = append(all, trial{match, i < genuine, sameSitting})
		}
	}
	return all, nil
}

// laterProbes returns some of the samples after those enrolled: from other
// sessions if there are any, since one sitting flatters.
func laterProbes(owner person, enrolled int) (probes []take, sameSitting bool) {
	probes = slices.DeleteFunc(slices.Clone(owner[enrolled:]), func(t take) bool {
		return slices.ContainsFunc(owner[:enrolled], func(e take) bool { return e.session == t.session })
	})
	if sameSitting = len(probes) == 0; sameSitting {
		probes = slices.Clone(owner[enrolled:])
	}
	return spread(probes, mostProbes), sameSitting
}

// collect files one owner's trials by scale.
func collect(result []trial, byScale map[string]*trials) {
	counted := map[string]bool{}
	for _, r := range result {
		if byScale[r.Scale] == nil {
			byScale[r.Scale] = &trials{}
		}
		t := byScale[r.Scale]
		if !r.owner {
			t.impostors = append(t.impostors, r.Features)
			continue
		}
		t.owners = append(t.owners, r.Features)
		if r.sameSitting {
			t.sameSitting++
		}
		if !counted[r.Scale] {
			counted[r.Scale] = true
			t.people++
		}
	}
}
