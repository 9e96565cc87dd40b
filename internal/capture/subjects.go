package capture

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
)

// ErrEmpty completes the name of a source that has nothing to read.
var ErrEmpty = errors.New("holds no captures")

// Subject is one person and what was kept of their captures, by their order field
// and then by their place in the file.
type Subject[T any] struct {
	Name       string
	Recordings []T
}

// ReadSubjects reduces each capture of a source and groups the results by subject,
// in order of first appearance. Every line needs a subject, and an id, if it has
// one, that the subject has not used before.
func ReadSubjects[T any](ctx context.Context, source Source, reduce func(*Capture) (T, error)) ([]Subject[T], error) {
	type identity struct{ subject, id string }
	type reduced struct {
		identity
		order     int
		recording T
	}
	var all []reduced
	var subjects []Subject[T]
	index, seen := map[string]int{}, map[identity]bool{}
	keep := func(r *reduced) error {
		if r.id != "" && seen[r.identity] {
			return fmt.Errorf("the subject %q already has a capture with the id %q", r.subject, r.id)
		}
		seen[r.identity] = true
		if _, ok := index[r.subject]; !ok {
			index[r.subject] = len(subjects)
			subjects = append(subjects, Subject[T]{Name: r.subject})
		}
		all = append(all, *r)
		return nil
	}
	err := source.Each(ctx, func(c *Capture) (func() error, error) {
		if c.Subject == "" {
			return nil, errors.New("the line has no subject")
		}
		recording, err := reduce(c)
		r := &reduced{identity{c.Subject, c.ID}, c.Order, recording}
		return func() error { return keep(r) }, err
	})
	if err != nil {
		return nil, err
	}
	if len(all) == 0 {
		return nil, fmt.Errorf("%s %w", source, ErrEmpty)
	}
	slices.SortStableFunc(all, func(a, b reduced) int { return cmp.Compare(a.order, b.order) })
	for _, r := range all {
		subject := &subjects[index[r.subject]]
		subject.Recordings = append(subject.Recordings, r.recording)
	}
	return subjects, nil
}
