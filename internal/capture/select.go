package capture

import (
	"context"
	"fmt"
)

// Select returns the captures of a source that keep, which may run on several at once, accepts.
func Select(source Source, keep func(*Capture) bool) Source { return selection{source, keep} }

type selection struct {
	Source
	keep func(*Capture) bool
}

func (s selection) Each(ctx context.Context, work func(*Capture) (func() error, error)) error {
	return s.Source.Each(ctx, func(c *Capture) (func() error, error) {
		if !s.keep(c) {
			return func() error { return nil }, nil
		}
		return work(c)
	})
}

// Has reports whether the capture has all these labels, with these values.
func (c *Capture) Has(labels map[string]string) bool {
	for label, want := range labels {
		if got, ok := c.Labels[label]; !ok || fmt.Sprint(got) != want {
			return false
		}
	}
	return true
}
