// Package scoring is the one path from a login's evidence and a user's profile
// to a decision, and from a decision or a verdict back to the profile. It reads
// no clock and, Load aside, does no I/O.
package scoring

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/tacit/tacit/environment/device"
	"github.com/tacit/tacit/environment/travel"
	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/model"
	"github.com/tacit/tacit/internal/signal"
)

// Engine is the signals under one model. It is safe for concurrent use.
type Engine struct {
	scorers []*scorer
	version string
	// only names the one signal that decides, if the engine is restricted.
	only string
}

// scorer is a signal with its share of the model.
type scorer struct {
	listing
	signal.Traits
	cohorts      map[string]signal.Cohort
	calibrations map[string]signal.Calibration
	discount     float64
}

// Shipped returns the engine of the built-in model.
func Shipped() *Engine { return shipped() }

var shipped = sync.OnceValue(func() *Engine {
	e, err := New(model.Shipped())
	if err != nil {
		panic("the built-in model is invalid: " + err.Error())
	}
	return e
})

// Load returns the engine of a model file.
func Load(path string) (*Engine, error) {
	m, err := model.Read(path)
	if err != nil {
		return nil, err
	}
	e, err := New(m)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return e, nil
}

// New returns the engine of a model, or says why the model does not suit the signals.
func New(m *model.Model) (*Engine, error) { return assemble(listed, m) }

func assemble(listings []listing, m *model.Model) (*Engine, error) {
	version, err := m.Version()
	if err != nil {
		return nil, err
	}
	e := &Engine{version: version}
	for _, l := range listings {
		s := &scorer{listing: l, Traits: l.signal.Traits()}
		if err := s.adopt(m.Signals[s.Name]); err != nil {
			return nil, fmt.Errorf("the model does not suit the %s signal: %w", s.Name, err)
		}
		e.scorers = append(e.scorers, s)
	}
	for name := range m.Signals {
		if !slices.Contains(e.Names(), name) {
			return nil, fmt.Errorf("the model is for a signal, %q, that this release lacks", name)
		}
	}
	return e, nil
}

func (s *scorer) adopt(fit model.Fit) (err error) {
	if s.signal, err = signal.Under(s.signal, fit.Parameters); err != nil {
		return fmt.Errorf("%w; train it again", err)
	}
	for scale, c := range fit.Calibrations {
		prior, ok := s.Priors[scale]
		if !ok || len(c.Weights) != len(prior.Weights) || !finite(c.Apply(c.Weights)) {
			return fmt.Errorf("its calibration %q is not one that this release can use; train it again", scale)
		}
	}
	if s.discount = fit.Discount; !(s.discount >= 0 && s.discount <= 1) {
		return fmt.Errorf("its discount, %v, is no share", s.discount)
	}
	s.calibrations = map[string]signal.Calibration{}
	maps.Copy(s.calibrations, s.Priors)
	maps.Copy(s.calibrations, fit.Calibrations)

	s.cohorts = map[string]signal.Cohort{}
	for kind, stored := range fit.Cohorts {
		people := make([][]signal.Sample, len(stored))
		for i, samples := range stored {
			for _, data := range samples {
				people[i] = append(people[i], signal.Sample{Kind: kind, Data: data})
			}
		}
		cohort, err := s.signal.Cohort(people)
		if err != nil {
			return fmt.Errorf("cohort %q: %w", kind, err)
		}
		s.cohorts[kind] = cohort
	}
	return nil
}

// Version is the model's, as decisions record it.
func (e *Engine) Version() string { return e.version }

// Named returns the same engine under another version.
func (e *Engine) Named(version string) *Engine {
	return &Engine{scorers: e.scorers, version: version, only: e.only}
}

// Names lists the signals that a decision reports, in order.
func (e *Engine) Names() []string {
	if e.only != "" {
		return []string{e.only}
	}
	var names []string
	for _, s := range e.scorers {
		names = append(names, s.Name)
	}
	return append(names, device.Name, travel.Name, fusion.TrustName)
}

// Only returns an engine that decides on the named signal's score alone, with
// no gate but a fault in that signal. It is for measuring a signal.
func (e *Engine) Only(name string) (*Engine, error) {
	if names := e.Names(); !slices.Contains(names, name) {
		return nil, fmt.Errorf("there is no signal %q; the signals are %s", name, strings.Join(names, ", "))
	}
	others := func(s *scorer) bool { return s.Name != name }
	return &Engine{scorers: slices.DeleteFunc(slices.Clone(e.scorers), others), version: e.version, only: name}, nil
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }
