package main

import (
	"context"
	"io"

	"github.com/tacit/tacit/internal/evaluate"
	"github.com/tacit/tacit/internal/scoring"
)

type scoreCommand struct {
	Enrol  string `required:"" placeholder:"FILE" help:"Captures to learn each subject from, in order."`
	Probes string `required:"" placeholder:"FILE" help:"Captures to score against the subjects in their claims."`
	Signal string `placeholder:"NAME" help:"Score and decide on this signal alone."`
	Model  string `placeholder:"FILE" help:"A model from 'tacit train', in place of the shipped one."`
	Recipe string `enum:"tacit,published" default:"tacit" help:"How to score: tacit, or published for the paper's baseline, which uses no model."`
	Out    string `required:"" placeholder:"FILE" help:"Where to write the CSV, or - for standard output."`
}

func (c *scoreCommand) Run(ctx context.Context) error {
	if c.Recipe == "published" {
		return c.runPublished(ctx)
	}
	engine, err := c.engine()
	if err != nil {
		return err
	}
	return scoreWith(ctx, c, evaluate.Service(engine))
}

func (c *scoreCommand) engine() (engine *scoring.Engine, err error) {
	if engine, err = loadEngine(c.Model); err != nil {
		return nil, err
	}
	if c.Signal != "" {
		return engine.Only(c.Signal)
	}
	return engine, nil
}

// loadEngine returns the engine of a model file, or the shipped one if there is no path.
func loadEngine(path string) (*scoring.Engine, error) {
	if path == "" {
		return scoring.Shipped(), nil
	}
	return scoring.Load(path)
}

func scoreWith[R, P any](ctx context.Context, c *scoreCommand, recipe evaluate.Recipe[R, P]) error {
	return writeOutput(c.Out, []string{c.Enrol, c.Probes, c.Model}, func(out io.Writer) error {
		return evaluate.Score(ctx, recipe, c.Enrol, c.Probes, out)
	})
}
