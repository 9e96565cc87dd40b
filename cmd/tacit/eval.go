package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/capture"
	"github.com/tacit/tacit/internal/evaluate"
	"github.com/tacit/tacit/internal/history"
	"github.com/tacit/tacit/internal/model"
	"github.com/tacit/tacit/internal/published"
	"github.com/tacit/tacit/internal/registry"
	"github.com/tacit/tacit/internal/report"
	"github.com/tacit/tacit/internal/scoring"
	"github.com/tacit/tacit/internal/train"
)

type evalCommand struct {
	Captures string `arg:"" optional:"" help:"Captures of many people, each line with its subject. Without it, the tenant's logins are read."`
	liveFlags
	Model      string            `placeholder:"FILE" help:"A model from 'tacit train', in place of the tenant's live model or the shipped one."`
	Signal     string            `placeholder:"NAME" help:"Measure this signal alone."`
	Fit        bool              `help:"Split the people in three, and test each part with a model fitted to the other two."`
	Scratch    bool              `help:"Start from no model, not even the shipped one."`
	Enrol      int               `default:"5" placeholder:"N" help:"How many of each person's first logins are learnt (default: 5)."`
	Probes     int               `default:"20" placeholder:"N" help:"The most of each person's later logins that are tried (default: 20)."`
	Rivals     int               `default:"20" placeholder:"N" help:"The most of other people's logins that are tried against each person, or 0 for all (default: 20)."`
	AnySession bool              `help:"Probe with the enrolment's own sessions too, even where there are others."`
	Only       map[string]string `placeholder:"LABEL=VALUE" help:"Use only the captures with this label."`
	Shuffle    bool              `help:"Deal the recordings to people at random, as a control: every EER should be near 50%."`
	Seed       uint64            `default:"1" placeholder:"N" help:"The seed of every random choice (default: 1)."`
	JSON       string            `placeholder:"FILE" help:"Write the figures as JSON too, or with - in place of the table."`
	HTML       string            `placeholder:"FILE" help:"Write a self-contained report too, or with - in place of the table."`

	meter meter
}

func (c *evalCommand) Run(ctx context.Context) error {
	if err := c.check("eval", c.Captures != "", c.Only); err != nil {
		return err
	}
	switch {
	case c.Scratch && c.Model != "":
		return errors.New("give either --scratch or --model")
	case c.JSON != "" && c.JSON == c.HTML:
		return errors.New("--json and --html need different files")
	}
	// The files are opened first, so that a bad path does not waste a long run.
	return c.output(c.JSON, func(jsonFile io.Writer) error {
		return c.output(c.HTML, func(htmlFile io.Writer) error {
			found, err := c.evaluate(ctx)
			c.meter.erase()
			if err != nil {
				return err
			}
			if c.JSON != "-" && c.HTML != "-" {
				err = report.Table(os.Stdout, found)
			}
			encoder := json.NewEncoder(jsonFile)
			encoder.SetIndent("", "  ")
			return errors.Join(err, encoder.Encode(found), report.HTML(htmlFile, found))
		})
	})
}

func (c *evalCommand) output(path string, write func(io.Writer) error) error {
	if path == "" {
		return write(io.Discard)
	}
	return writeOutput(path, []string{c.Captures, c.Model, c.Config}, write)
}

func (c *evalCommand) evaluate(ctx context.Context) (found *evaluate.Report, err error) {
	settings, err := c.load()
	if err != nil {
		return nil, err
	}
	policy, base := settings.For(c.Tenant).Policy.Policy, model.Shipped()
	if c.Scratch {
		base = &model.Model{}
	} else if c.Model != "" {
		if base, err = model.Read(c.Model); err != nil {
			return nil, err
		}
	}
	if c.Captures != "" {
		file := capture.Watched{File: capture.File(c.Captures), Progress: c.meter.of("reading")}
		if found, err = c.measure(ctx, policy, base, capture.Labelled(file, c.Only)); err == nil && c.Model != "" {
			found.Note("If the model was fitted to these people, the figures flatter it.")
		}
		return found, err
	}
	err = c.withLogins(ctx, settings, &c.meter, func(logins history.Logins) (err error) {
		var live string
		if c.Model == "" && !c.Scratch && !c.Fit {
			var own *model.Model
			if own, live, err = registry.Live(ctx, logins.Store, logins.Tenant); err != nil {
				return err
			}
			base = cmp.Or(own, base)
		}
		if base.Tenant != "" {
			if base.Tenant != logins.Tenant.ModelMark() {
				return registry.ErrForeign
			}
			logins.Keep = capture.Reserved
		}
		if found, err = c.measure(ctx, policy, base, logins); errors.Is(err, capture.ErrEmpty) && logins.Keep != nil {
			return errors.New("the model can be measured only on the fifth of users that fitting leaves out, and none of them has a login yet; --fit measures on everyone")
		} else if err != nil {
			return err
		}
		found.Model = cmp.Or(live, found.Model)
		found.Note("Radios are hashed for each user, so a thief elsewhere shares none with the owner. A neighbour would fare between the two thieves.")
		if base.Tenant != "" {
			found.Note("The model was fitted to this database, so only the fifth of users that fitting leaves out are tested.")
		}
		return nil
	})
	return found, err
}

func (c *evalCommand) measure(ctx context.Context, policy fusion.Policy, base *model.Model, source capture.Source) (*evaluate.Report, error) {
	protocol := evaluate.Protocol{
		Enrol: c.Enrol, Probes: c.Probes, Rivals: c.Rivals, AnySession: c.AnySession, Shuffle: c.Shuffle, Seed: c.Seed,
		Policy: policy, Progress: c.meter.of("scoring"),
	}
	if recipe, err := published.New(c.Signal); err == nil { // it has only some of the signals
		protocol.Published = &recipe
	}
	results, err := c.trials(ctx, base, source, protocol)
	if err != nil {
		return nil, err
	}
	if len(results.People) == 0 {
		return nil, fmt.Errorf("too little data: nobody in %s has a login after %d confirmed ones; gather more, or lower --enrol", source, c.Enrol)
	}
	c.meter.show("resampling", 0)
	found, err := results.Report(ctx, c.StepUpRate)
	if err != nil {
		return nil, err
	}
	found.Source = source.String()
	if found.Model, err = base.Version(); c.Fit {
		found.Model += ", fitted again to other people than those tested"
	}
	return found, err
}

func (c *evalCommand) trials(ctx context.Context, base *model.Model, source capture.Source, protocol evaluate.Protocol) (*evaluate.Results, error) {
	engine, err := c.engine(base)
	if err != nil {
		return nil, err
	}
	if !c.Fit {
		return evaluate.Trials(ctx, engine, source, protocol)
	}
	signals, err := train.Select(scoring.Signals(), c.Signal)
	if err != nil {
		return nil, err
	}
	return evaluate.CrossValidate(ctx, source, protocol, func(others capture.Source) (*scoring.Engine, error) {
		fitted, _, err := train.Fit(ctx, base, signals, []capture.Source{others}, train.Options{Seed: c.Seed, Progress: c.meter.show})
		if err != nil {
			return nil, err
		}
		return c.engine(fitted)
	})
}

func (c *evalCommand) engine(m *model.Model) (*scoring.Engine, error) {
	engine, err := scoring.New(m)
	if err != nil || c.Signal == "" {
		return engine, err
	}
	return engine.Only(c.Signal)
}
