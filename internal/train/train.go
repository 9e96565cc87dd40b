// Package train fits a population model: for each signal, any network that it
// has, a cohort of other people's samples and the calibration of its scores.
package train

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/capture"
	"github.com/tacit/tacit/internal/model"
	"github.com/tacit/tacit/internal/signal"
)

// recording is one capture's samples, for each signal in turn.
type recording struct {
	session string
	samples [][]signal.Sample
}

// take is one sample, with the number and name of the subject, and the sitting, that it came from.
type take struct {
	signal.Sample
	subject       int
	name, session string
}

// person is one subject's samples of one kind, in order.
type person []take

// Select returns the named signal, or all of them if the name is empty.
func Select(signals []signal.Signal, name string) ([]signal.Signal, error) {
	if name == "" {
		return signals, nil
	}
	var names []string
	for _, s := range signals {
		if names = append(names, s.Traits().Name); s.Traits().Name == name {
			return []signal.Signal{s}, nil
		}
	}
	return nil, fmt.Errorf("there is no learnt signal %q; the learnt signals are %s", name, strings.Join(names, ", "))
}

// Options are the choices in training.
type Options struct {
	// Seed decides every random choice.
	Seed uint64
	// Caution, from 0 to 1, is the share of each prior that is kept in place of the
	// fitted calibration. Priors allow for other days, which one sitting cannot show.
	Caution float64
	// Members has the model name the subjects of its cohorts, so that they can be taken out again.
	Members bool
	// Progress, if set, is told the share of a signal's learning that is done.
	Progress func(signal string, share float64)
}

// read returns the subjects of each source in turn.
func read(ctx context.Context, signals []signal.Signal, sources []capture.Source) ([]capture.Subject[recording], error) {
	var all []capture.Subject[recording]
	for _, source := range sources {
		subjects, err := capture.ReadSubjects(ctx, source, func(c *capture.Capture) (recording, error) {
			r := recording{c.Session, make([][]signal.Sample, len(signals))}
			if c.Standing != capture.Confirmed {
				return r, nil
			}
			for i, s := range signals {
				if !s.Traits().Untrained {
					r.samples[i], _ = s.Extract(c.Evidence)
				}
			}
			return r, nil
		})
		if err != nil {
			return nil, err
		}
		all = append(all, subjects...)
	}
	return all, nil
}

// ErrTooLittle means that no signal could be fitted.
var ErrTooLittle = errors.New("too little data to fit any signal")

// Fit returns base with the signals fitted to the captures of the sources, and a report
// in lines. Subjects of different sources are different people. Parameters that base
// has learnt are kept. A signal with too little data stays as it is in base; it is
// an error if every signal that can be trained does. The same input always gives
// the same model.
func Fit(ctx context.Context, base *model.Model, signals []signal.Signal, sources []capture.Source, o Options) (*model.Model, []string, error) {
	subjects, err := read(ctx, signals, sources)
	if err != nil {
		return nil, nil, err
	}

	fitted := &model.Model{Signals: map[string]model.Fit{}}
	maps.Copy(fitted.Signals, base.Signals)
	var report []string
	trainable, trained := 0, 0
	for i, s := range signals {
		traits := s.Traits()
		if traits.Untrained {
			report = append(report, traits.Name+": learnt from each user alone, so there is nothing to fit")
			continue
		}
		trainable++
		fit, lines, err := fitSignal(ctx, s, peopleByKind(subjects, i), base.Signals[traits.Name].Parameters, o)
		if err != nil {
			return nil, nil, fmt.Errorf("training %s: %w", traits.Name, err)
		}
		for _, line := range lines {
			report = append(report, traits.Name+": "+line)
		}
		if len(fit.Cohorts) > 0 {
			fitted.Signals[traits.Name] = fit
			trained++
		}
	}
	if trainable > 0 && trained == 0 {
		names := make([]string, len(sources))
		for i, source := range sources {
			names[i] = source.String()
		}
		return nil, report, fmt.Errorf("%s has %w", strings.Join(names, " with "), ErrTooLittle)
	}
	return fitted, report, nil
}

func peopleByKind(subjects []capture.Subject[recording], signalIndex int) population {
	people := population{}
	for number, subject := range subjects {
		own := map[string]person{}
		for _, r := range subject.Recordings {
			for _, sample := range r.samples[signalIndex] {
				own[sample.Kind] = append(own[sample.Kind], take{sample, number, subject.Name, r.session})
			}
		}
		for kind, takes := range own {
			people[kind] = append(people[kind], takes)
		}
	}
	return people
}

const (
	// FewestPeople is the least that a kind is trained on: each fold then has two
	// people to tell apart, and a cohort of the rest.
	FewestPeople = 4
	// fewestSamples is the smallest cohort that is worth more than none.
	fewestSamples = 12
)

func fitSignal(ctx context.Context, s signal.Signal, people population, kept []byte, o Options) (model.Fit, []string, error) {
	traits := s.Traits()
	fit := model.Fit{Cohorts: map[string][][][]byte{}, Members: map[string][]string{}, Calibrations: map[string]signal.Calibration{}}
	if len(people) == 0 {
		return fit, []string{"too little data: no capture gave a sample"}, nil
	}
	var report []string
	for _, kind := range slices.Sorted(maps.Keys(people)) {
		if heads, samples := len(people[kind]), len(slices.Concat(people[kind]...)); heads < FewestPeople || samples < fewestSamples {
			report = append(report, fmt.Sprintf("too little data for %s: people %d, samples %d; it takes %d and %d",
				kind, heads, samples, FewestPeople, fewestSamples))
			delete(people, kind)
		}
	}
	if len(people) == 0 {
		return fit, report, nil
	}
	parameters, byScale, err := crossValidate(ctx, s, people, kept, o)
	if err != nil {
		return fit, nil, err
	}
	if s, err = signal.Under(s, parameters); err != nil {
		return fit, nil, err
	}
	fit.Parameters, people = parameters, people.refreshed(s)
	if _, learns := s.(signal.Learner); learns {
		report = append(report, describeLearning(parameters, kept, len(people.bySubject())))
	}
	for _, kind := range slices.Sorted(maps.Keys(people)) {
		cohort, size := chooseCohort(people[kind]), 0
		for _, samples := range cohort {
			data := make([][]byte, len(samples))
			for i, sample := range samples {
				data[i] = sample.Data
			}
			fit.Cohorts[kind], size = append(fit.Cohorts[kind], data), size+len(data)
		}
		if o.Members {
			for _, member := range spread(people[kind], cohortSamples) {
				fit.Members[kind] = append(fit.Members[kind], member[0].name)
			}
		}
		report = append(report, fmt.Sprintf("cohort for %s: %d samples from %d people", kind, size, len(cohort)))
	}
	if len(byScale) == 0 {
		report = append(report, fmt.Sprintf("too little data to calibrate: nobody has more than %d samples of one kind", traits.Ready))
	}
	for _, scale := range slices.Sorted(maps.Keys(byScale)) {
		t := byScale[scale]
		if len(t.owners) < fewestTrials || len(t.impostors) < fewestTrials {
			report = append(report, fmt.Sprintf("too little data to calibrate %s: %d owner and %d impostor trials, of the %d each that it takes",
				scale, len(t.owners), len(t.impostors), fewestTrials))
			continue
		}
		t.firmness = traits.Firmness
		calibration, err := t.calibrate(traits.Priors[scale])
		if err != nil {
			return fit, nil, fmt.Errorf("calibrating %s: %w", scale, err)
		}
		fit.Calibrations[scale] = blend(calibration, traits.Priors[scale], o.Caution)
		line := fmt.Sprintf("calibrated %s on %d owner and %d impostor trials", scale, len(t.owners), len(t.impostors))
		if 2*t.sameSitting > len(t.owners) && o.Caution == 0 {
			line += "; most come from the sitting that was enrolled, so scores will be overconfident across days"
		}
		report = append(report, line)
	}
	return fit, report, nil
}

func describeLearning(parameters, kept []byte, people int) string {
	switch {
	case len(kept) > 0:
		return "kept what the model that it started from had learnt"
	case len(parameters) > 0:
		return fmt.Sprintf("learnt %d kB of parameters from %d people", len(parameters)/1000, people)
	default:
		return "too little data to learn a scorer"
	}
}
