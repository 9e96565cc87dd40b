package main

import (
	"context"

	"github.com/tacit/tacit/internal/published"
)

// runPublished scores with the baseline. It learns from each subject alone, so
// a model is accepted and unused: one command line then serves both recipes.
func (c *scoreCommand) runPublished(ctx context.Context) error {
	recipe, err := published.New(c.Signal)
	if err != nil {
		return err
	}
	return scoreWith(ctx, c, recipe)
}
