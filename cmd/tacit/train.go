package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/tacit/tacit/internal/model"
	"github.com/tacit/tacit/internal/scoring"
	"github.com/tacit/tacit/internal/train"
)

type trainCommand struct {
	Captures string `arg:"" optional:"" help:"Captures of many people, each line with its subject."`
	Signal   string `placeholder:"NAME" help:"Fit only this signal."`
	Scratch  bool   `help:"Use nothing that was learnt for the shipped model."`
	Out      string `required:"" placeholder:"FILE" help:"Where to write the model, or - for standard output."`
}

func (c *trainCommand) Run(ctx context.Context) error {
	if c.Captures == "" {
		return errors.New("name a capture file to train on, as in: tacit train captures.jsonl --out bank.model")
	}
	signals, err := train.Select(scoring.Signals(), c.Signal)
	if err != nil {
		return err
	}
	base := model.Shipped()
	if c.Scratch {
		base = &model.Model{}
	}
	return writeOutput(c.Out, []string{c.Captures}, func(out io.Writer) error {
		fitted, report, err := train.Fit(ctx, base, signals, c.Captures)
		for _, line := range report {
			fmt.Fprintln(os.Stderr, line)
		}
		if err != nil {
			return err
		}
		file, err := fitted.Encode()
		if err == nil {
			_, err = out.Write(file)
		}
		return err
	})
}
