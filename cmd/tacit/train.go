package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/tacit/tacit/internal/capture"
	"github.com/tacit/tacit/internal/model"
	"github.com/tacit/tacit/internal/scoring"
	"github.com/tacit/tacit/internal/train"
)

type trainCommand struct {
	Captures []string          `arg:"" optional:"" help:"Captures of many people, each line with its subject. Each file has its own people."`
	Signal   string            `placeholder:"NAME" help:"Fit only this signal."`
	Only     map[string]string `placeholder:"LABEL=VALUE" help:"Use only the captures with this label."`
	Scratch  bool              `help:"Use nothing that was learnt for the shipped model, and so train a new network."`
	Seed     uint64            `default:"1" placeholder:"N" help:"The seed of every random choice (default: 1)."`
	Caution  float64           `placeholder:"SHARE" help:"For captures from one day: keep this share of the default calibration, which allows for other days."`
	Out      string            `required:"" placeholder:"FILE" help:"Where to write the model, or - for standard output."`
}

func (c *trainCommand) Run(ctx context.Context) error {
	if len(c.Captures) == 0 {
		return errors.New("name a capture file to train on, as in: tacit train captures.jsonl --out bank.model")
	}
	if !(c.Caution >= 0 && c.Caution <= 1) {
		return errors.New("--caution is a share, from 0 to 1")
	}
	signals, err := train.Select(scoring.Signals(), c.Signal)
	if err != nil {
		return err
	}
	base := &model.Model{}
	if !c.Scratch {
		base = model.Shipped()
	}
	return writeOutput(c.Out, c.Captures, func(out io.Writer) error {
		options, meter := train.Options{Seed: c.Seed, Caution: c.Caution, Only: c.Only}, meter{}
		options.Progress = meter.show
		fitted, report, err := train.Fit(ctx, base, signals, capture.Files(c.Captures...), options)
		meter.erase()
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
