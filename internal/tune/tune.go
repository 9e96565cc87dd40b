// Package tune fits a model to a tenant's own logins, and says what thresholds suit it.
package tune

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"math"

	"github.com/tacit/tacit/internal/capture"
	"github.com/tacit/tacit/internal/evaluate"
	"github.com/tacit/tacit/internal/model"
	"github.com/tacit/tacit/internal/scoring"
	"github.com/tacit/tacit/internal/signal"
	"github.com/tacit/tacit/internal/train"
)

// FewestPeople is how many users with more logins than a profile needs it takes to fit
// a model and to judge it too, since only the reserved fifth of them can judge it.
const FewestPeople = 50

// Job is one tenant's training.
type Job struct {
	// Base is the model to start from.
	Base    *model.Model
	Signals []signal.Signal
	// Logins returns the tenant's logins, of the subjects that keep picks.
	Logins func(keep func(subject string) bool) capture.Source
	// Mark is the tenant's mark for its models.
	Mark     string
	Options  train.Options
	Protocol evaluate.Protocol
}

// Fit returns the tenant's model, which owes nothing to the reserved users, and a report in lines.
func (j Job) Fit(ctx context.Context) (*model.Model, []string, error) {
	fitted, report, err := j.fit(ctx, func(subject string) bool { return !capture.Reserved(subject) })
	if err != nil {
		return nil, report, err
	}
	fitted.Tenant = j.Mark
	lines, err := j.discount(ctx, fitted)
	return fitted, append(report, lines...), err
}

// ErrNobodyLeftOut means that there is nobody to measure a model on.
var ErrNobodyLeftOut = errors.New("none of the users that fitting leaves out has logged in often enough")

// Test measures a model on the reserved users, and suggests a threshold for the step-up rate.
func (j Job) Test(ctx context.Context, m *model.Model, stepUpRate float64) (*evaluate.Report, error) {
	results, err := j.trials(ctx, m, capture.Reserved)
	if err != nil {
		return nil, err
	}
	if len(results.People) == 0 {
		return nil, ErrNobodyLeftOut
	}
	report, err := results.Report(ctx, stepUpRate)
	if err != nil {
		return nil, err
	}
	report.Source = j.Logins(nil).String()
	report.Model, err = m.Version()
	return report, err
}

func (j Job) fit(ctx context.Context, keep func(subject string) bool) (*model.Model, []string, error) {
	j.Options.Members = true
	logins := &dated{Source: j.Logins(keep)}
	fitted, report, err := train.Fit(ctx, j.Base, j.Signals, []capture.Source{logins}, j.Options)
	if err == nil {
		fitted.Fitted = logins.latest
	}
	return fitted, report, err
}

// dated is a source that notes the time of its latest capture, in Unix milliseconds.
type dated struct {
	capture.Source
	latest int64
}

func (d *dated) Each(ctx context.Context, work func(*capture.Capture) (func() error, error)) error {
	return d.Source.Each(ctx, func(c *capture.Capture) (func() error, error) {
		emit, err := work(c)
		return func() error {
			d.latest = max(d.latest, c.Time.UnixMilli())
			return emit()
		}, err
	})
}

func (j Job) trials(ctx context.Context, m *model.Model, keep func(subject string) bool) (*evaluate.Results, error) {
	engine, err := scoring.New(m)
	if err != nil {
		return nil, err
	}
	return evaluate.TrialsIfAny(ctx, engine, j.Logins(keep), j.Protocol)
}

// weighs picks a quarter of the users who are not reserved. Signals are weighed against
// each other on them, since a model's scores flatter the people that it was fitted to.
func weighs(subject string) bool { return crc32.ChecksumIEEE([]byte(subject))%5 == 1 }

// fewestWeighing is the least of those users that weights are fitted to.
const fewestWeighing = 8

// discount sets the fusion weights of the signals that were fitted to the tenant.
func (j Job) discount(ctx context.Context, fitted *model.Model) ([]string, error) {
	var names []string
	for _, s := range j.Signals {
		if name := s.Traits().Name; len(fitted.Signals[name].Members) > 0 {
			names = append(names, name)
		}
	}
	if len(names) < 2 {
		return nil, nil
	}
	tooLittle := []string{"fusion: too little data to weigh the signals against each other, so each counts in full"}
	draft, _, err := j.fit(ctx, func(subject string) bool { return !capture.Reserved(subject) && !weighs(subject) })
	if errors.Is(err, train.ErrTooLittle) || errors.Is(err, capture.ErrEmpty) {
		return tooLittle, nil
	} else if err != nil {
		return nil, err
	}
	results, err := j.trials(ctx, draft, weighs)
	if err != nil {
		return nil, err
	}
	owners, thieves := results.Scores(evaluate.Owner, names), results.Scores(evaluate.ThiefAtHome, names)
	if len(results.People) < fewestWeighing || len(owners) == 0 || len(thieves) == 0 {
		return tooLittle, nil
	}
	discounts, err := train.Discounts(owners, thieves, len(results.People))
	if err != nil {
		return nil, fmt.Errorf("weighing the signals: %w", err)
	}
	var report []string
	for i, name := range names {
		fit := fitted.Signals[name]
		fit.Discount = math.Round(100*discounts[i]) / 100
		fitted.Signals[name] = fit
		report = append(report, fmt.Sprintf("fusion: %s has a weight of %.2f, from %d users", name, 1-fit.Discount, len(results.People)))
	}
	return report, nil
}
