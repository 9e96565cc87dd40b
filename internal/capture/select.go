package capture

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Select returns the captures of a source that keep, which may run on several at once, accepts.
func Select(source Source, keep func(*Capture) bool) Source {
	return selection{source, keep, source.String()}
}

// Labelled returns the captures of a source that have all these labels.
func Labelled(source Source, labels map[string]string) Source {
	name := []string{source.String()}
	for _, label := range slices.Sorted(maps.Keys(labels)) {
		name = append(name, label+"="+labels[label])
	}
	return selection{source, func(c *Capture) bool { return c.Has(labels) }, strings.Join(name, " with ")}
}

type selection struct {
	source Source
	keep   func(*Capture) bool
	name   string
}

func (s selection) String() string { return s.name }

func (s selection) Each(ctx context.Context, work func(*Capture) (func() error, error)) error {
	return s.source.Each(ctx, func(c *Capture) (func() error, error) {
		if !s.keep(c) {
			return func() error { return nil }, nil
		}
		return work(c)
	})
}

// Has reports whether the capture has all these labels, with these values.
func (c *Capture) Has(labels map[string]string) bool {
	for label, want := range labels {
		if got, ok := c.Labels[label]; !ok || norm.NFC.String(fmt.Sprint(got)) != norm.NFC.String(want) {
			return false
		}
	}
	return true
}
