package evaluate

import (
	"context"
	"fmt"
	"slices"

	"github.com/tacit/tacit/internal/capture"
	"github.com/tacit/tacit/internal/scoring"
)

// Folds is how many parts CrossValidate splits the people into.
const Folds = 3

// CrossValidate tests each part of the people with an engine that fit makes from the
// other parts, so that nobody is both fitted and tested, as an owner or as a thief.
func CrossValidate(ctx context.Context, source capture.Source, p Protocol, fit func(others capture.Source) (*scoring.Engine, error)) (*Results, error) {
	subjects, err := capture.ReadSubjects(ctx, source, func(*capture.Capture) (struct{}, error) { return struct{}{}, nil })
	if err != nil {
		return nil, err
	}
	if len(subjects) < Folds {
		return nil, fmt.Errorf("fitting needs at least %d people, and %s has %d", Folds, source, len(subjects))
	}
	names := make([]string, len(subjects))
	for i, s := range subjects {
		names[i] = s.Name
	}
	slices.Sort(names)
	var all *Results
	for fold := range Folds {
		part := func(tested bool) capture.Source {
			return capture.Select(source, func(c *capture.Capture) bool {
				i, known := slices.BinarySearch(names, c.Subject) // a live database gains users meanwhile
				return known && (i%Folds == fold) == tested
			})
		}
		engine, err := fit(part(false))
		if err != nil {
			return nil, fmt.Errorf("fitting without part %d of %d of the people: %w", fold+1, Folds, err)
		}
		results, err := Trials(ctx, engine, part(true), p)
		switch {
		case err != nil:
			return nil, err
		case all == nil:
			all = results
		default:
			all.Add(results)
		}
	}
	return all, nil
}
