// Package train fits a population model: for each signal, a cohort of other
// people's samples and the calibration of its scores.
package train

import (
	"context"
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

// take is one sample and the sitting that it came from.
type take struct {
	signal.Sample
	session string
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

// Fit returns base with the signals fitted to the captures at path, and a
// report in lines. A signal with too little data stays as it is in base; it is
// an error if every signal that can be trained does. The same input always
// gives the same model.
func Fit(ctx context.Context, base *model.Model, signals []signal.Signal, path string) (*model.Model, []string, error) {
	subjects, err := capture.ReadSubjects(ctx, path, func(c *capture.Capture) (recording, error) {
		r := recording{c.Session, make([][]signal.Sample, len(signals))}
		for i, s := range signals {
			if !s.Traits().Untrained {
				r.samples[i], _ = s.Extract(c.Evidence)
			}
		}
		return r, nil
	})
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
		fit, lines, err := fitSignal(ctx, s, peopleByKind(subjects, i))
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
		return nil, report, fmt.Errorf("%s has too little data to fit any signal", path)
	}
	return fitted, report, nil
}

func peopleByKind(subjects []capture.Subject[recording], signalIndex int) map[string][]person {
	people := map[string][]person{}
	for _, subject := range subjects {
		own := map[string]person{}
		for _, r := range subject.Recordings {
			for _, sample := range r.samples[signalIndex] {
				own[sample.Kind] = append(own[sample.Kind], take{sample, r.session})
			}
		}
		for kind, takes := range own {
			people[kind] = append(people[kind], takes)
		}
	}
	return people
}

const (
	// fewestPeople is the least that a kind is trained on: each fold then has two
	// people to tell apart, and a cohort of the rest.
	fewestPeople = 4
	// fewestSamples is the smallest cohort that is worth more than none.
	fewestSamples = 12
)

func fitSignal(ctx context.Context, s signal.Signal, people map[string][]person) (model.Fit, []string, error) {
	traits := s.Traits()
	fit := model.Fit{Cohorts: map[string][][][]byte{}, Calibrations: map[string]signal.Calibration{}}
	if len(people) == 0 {
		return fit, []string{"too little data: no capture gave a sample"}, nil
	}
	var report []string
	byScale := map[string]*trials{}
	for _, kind := range slices.Sorted(maps.Keys(people)) {
		if heads, samples := len(people[kind]), len(slices.Concat(people[kind]...)); heads < fewestPeople || samples < fewestSamples {
			report = append(report, fmt.Sprintf("too little data for %s: people %d, samples %d; it takes %d and %d",
				kind, heads, samples, fewestPeople, fewestSamples))
			continue
		}
		if err := crossValidate(ctx, s, people[kind], byScale); err != nil {
			return fit, nil, err
		}
		cohort, size := chooseCohort(people[kind]), 0
		for _, samples := range cohort {
			data := make([][]byte, len(samples))
			for i, sample := range samples {
				data[i] = sample.Data
			}
			fit.Cohorts[kind], size = append(fit.Cohorts[kind], data), size+len(data)
		}
		report = append(report, fmt.Sprintf("cohort for %s: %d samples from %d people", kind, size, len(cohort)))
	}
	if len(fit.Cohorts) > 0 && len(byScale) == 0 {
		report = append(report, fmt.Sprintf("too little data to calibrate: nobody has more than %d samples of one kind", traits.Ready))
	}
	for _, scale := range slices.Sorted(maps.Keys(byScale)) {
		t := byScale[scale]
		if len(t.owners) < fewestTrials || len(t.impostors) < fewestTrials {
			report = append(report, fmt.Sprintf("too little data to calibrate %s: %d owner and %d impostor trials, of the %d each that it takes",
				scale, len(t.owners), len(t.impostors), fewestTrials))
			continue
		}
		calibration, err := t.calibrate(traits.Priors[scale])
		if err != nil {
			return fit, nil, fmt.Errorf("calibrating %s: %w", scale, err)
		}
		fit.Calibrations[scale] = calibration
		line := fmt.Sprintf("calibrated %s on %d owner and %d impostor trials", scale, len(t.owners), len(t.impostors))
		if 2*t.sameSitting > len(t.owners) {
			line += "; most come from the sitting that was enrolled, so scores will be overconfident across days"
		}
		report = append(report, line)
	}
	return fit, report, nil
}
