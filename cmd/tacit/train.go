package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/tacit/tacit/internal/capture"
	"github.com/tacit/tacit/internal/evaluate"
	"github.com/tacit/tacit/internal/history"
	"github.com/tacit/tacit/internal/model"
	"github.com/tacit/tacit/internal/report"
	"github.com/tacit/tacit/internal/scoring"
	"github.com/tacit/tacit/internal/train"
	"github.com/tacit/tacit/internal/tune"
)

type trainCommand struct {
	Captures []string `arg:"" optional:"" help:"Captures of many people, each line with its subject. Each file has its own people. Without any, the tenant's logins are read."`
	liveFlags
	Signal  string            `placeholder:"NAME" help:"Fit only this signal."`
	Only    map[string]string `placeholder:"LABEL=VALUE" help:"Use only the captures with this label."`
	Scratch bool              `help:"Use nothing that was learnt for the shipped model, and so train a new network."`
	Seed    uint64            `default:"1" placeholder:"N" help:"The seed of every random choice (default: 1)."`
	Caution float64           `placeholder:"SHARE" help:"For captures from one day: keep this share of the default calibration, which allows for other days."`
	Out     string            `required:"" placeholder:"FILE" help:"Where to write the model, or - for standard output."`

	meter meter
}

func (c *trainCommand) Run(ctx context.Context) error {
	if err := c.check("train --out FILE", len(c.Captures) > 0, c.Only); err != nil {
		return err
	}
	if !(c.Caution >= 0 && c.Caution <= 1) {
		return errors.New("--caution is a share, from 0 to 1")
	}
	signals, err := train.Select(scoring.Signals(), c.Signal)
	if err != nil {
		return err
	}
	job := tune.Job{Base: &model.Model{}, Signals: signals, Options: train.Options{Seed: c.Seed, Caution: c.Caution, Progress: c.meter.show}}
	if !c.Scratch {
		job.Base = model.Shipped()
	}
	return writeOutput(c.Out, append(c.Captures, c.Config), func(out io.Writer) error {
		fit := c.fromLogins
		if len(c.Captures) > 0 {
			fit = c.fromFiles
		}
		fitted, err := fit(ctx, job)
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

func (c *trainCommand) fromFiles(ctx context.Context, job tune.Job) (*model.Model, error) {
	sources := capture.Files(c.Captures...)
	for i, file := range sources {
		sources[i] = capture.Labelled(file, c.Only)
	}
	return c.told(train.Fit(ctx, job.Base, job.Signals, sources, job.Options))
}

func (c *trainCommand) fromLogins(ctx context.Context, job tune.Job) (fitted *model.Model, err error) {
	settings, err := c.load()
	if err != nil {
		return nil, err
	}
	job.Protocol = evaluate.DefaultProtocol()
	job.Protocol.Seed, job.Protocol.Policy, job.Protocol.Progress = c.Seed, settings.For(c.Tenant).Policy.Policy, c.meter.of("scoring")
	err = c.withLogins(ctx, settings, &c.meter, func(logins history.Logins) error {
		job.Mark, job.Logins = logins.Tenant.ModelMark(), logins.Of
		if fitted, err = c.told(job.Fit(ctx)); err != nil {
			return err
		}
		found, err := job.Test(ctx, fitted, c.StepUpRate)
		if c.meter.erase(); errors.Is(err, tune.ErrNobodyLeftOut) {
			fmt.Fprintln(os.Stderr, "The model is not measured and no threshold is suggested:", err)
			return nil
		} else if err != nil {
			return err
		}
		fmt.Fprint(os.Stderr, "\nOn the fifth of users that fitting left out:\n\n")
		return report.Table(os.Stderr, found)
	})
	return fitted, err
}

// told prints what fitting reported, and passes on the rest.
func (c *trainCommand) told(fitted *model.Model, lines []string, err error) (*model.Model, error) {
	c.meter.erase()
	for _, line := range lines {
		fmt.Fprintln(os.Stderr, line)
	}
	return fitted, err
}
