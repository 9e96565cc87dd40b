package swipes_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tacit/tacit/behavior/swipes"
	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/capture"
	"github.com/tacit/tacit/internal/capture/capturetest"
	"github.com/tacit/tacit/internal/model"
	"github.com/tacit/tacit/internal/signal"
	"github.com/tacit/tacit/internal/train"
)

var measuring = flag.Bool("measure", false, "train on the public corpora, and log each scorer's error rate")

var corpora = []string{"swipe-howweswipe", "swipe-bioident"}

// subject is one person's captures, of which the first ten are enrolled and some later ones are probes.
type subject struct{ all, enrolled, probes []*capture.Capture }

func subjectsOf(t *testing.T, corpus string) (subjects []subject) {
	const enrolled = 10
	for _, person := range capturetest.Corpus(t, corpus) {
		all := person.Recordings
		if len(all) <= enrolled {
			continue
		}
		later, most := all[enrolled:], 5
		if corpus == "swipe-bioident" {
			most, later = 20, slices.DeleteFunc(slices.Clone(later), func(c *capture.Capture) bool { return c.Session == all[enrolled-1].Session })
		}
		if len(later) > 0 {
			subjects = append(subjects, subject{spread(all, 80), all[:enrolled], spread(later, most)})
		}
	}
	return subjects
}

func spread(captures []*capture.Capture, most int) (chosen []*capture.Capture) {
	n := min(most, len(captures))
	for i := range n {
		chosen = append(chosen, captures[i*(len(captures)-1)/max(1, n-1)])
	}
	return chosen
}

// handset is as near as a corpus comes to naming the device.
func handset(c *capture.Capture) string {
	return fmt.Sprint(c.Evidence.DeviceID(), c.Labels["keyboard"])
}

// tally holds scores by the name of what gave them: impostors', then owners'.
type tally map[string]*[2][]float64

func (y tally) add(name string, owner bool, score float64) {
	if y[name] == nil {
		y[name] = new([2][]float64)
	}
	if owner {
		y[name][1] = append(y[name][1], score)
	} else {
		y[name][0] = append(y[name][0], score)
	}
}

// rates returns the equal error rate in percent, and the cost of reading the scores as log-likelihood ratios.
func (y tally) rates(name string) (eer, cllr float64) {
	impostors, owners := y[name][0], y[name][1]
	slices.Sort(impostors)
	slices.Sort(owners)
	eer = 100
	for i, score := range owners {
		below, _ := slices.BinarySearch(impostors, score)
		if i == 0 || score > owners[i-1] {
			eer = min(eer, 100*max(float64(i)/float64(len(owners)), 1-float64(below)/float64(len(impostors))))
		}
		cllr += math.Log2(1+math.Exp(-score)) / float64(2*len(owners))
	}
	for _, score := range impostors {
		cllr += math.Log2(1+math.Exp(score)) / float64(2*len(impostors))
	}
	return eer, cllr
}

func (y tally) log(t *testing.T) {
	for _, name := range slices.Sorted(maps.Keys(y)) {
		eer, cllr := y.rates(name)
		t.Logf("%-28s EER %5.2f, cllr %.3f, %d owner trials", name, eer, cllr, len(y[name][1]))
	}
}

// eachTrial compares the first strokes of every probe with every subject.
func eachTrial(t *testing.T, s signal.Signal, cohort signal.Cohort, subjects []subject, strokes int, see func(m signal.Match, owner, sameHandset bool)) {
	own := make([][]signal.Sample, len(subjects))
	for i, claim := range subjects {
		for _, c := range claim.enrolled {
			samples, _ := s.Extract(c.Evidence)
			own[i] = append(own[i], samples...)
		}
	}
	for i, person := range subjects {
		for _, c := range person.probes {
			cut := *c.Evidence
			cut.Swipes = cut.Swipes[:strokes]
			probes, _ := s.Extract(&cut)
			for _, probe := range probes {
				for j, claim := range subjects {
					match, err := s.Compare(probe, own[j], cohort)
					if err != nil {
						t.Fatal(err)
					}
					see(match, i == j, handset(c) == handset(claim.enrolled[0]))
				}
			}
		}
	}
}

func scoreUnder(calibrations map[string]signal.Calibration, m signal.Match) float64 {
	return fusion.Cap(calibrations[m.Scale].Apply(m.Features), traits.Floor, traits.Ceiling)
}

// thirds returns one fold's subjects, and the rest.
func thirds(subjects []subject, fold int) (tested, others []subject) {
	for i, s := range subjects {
		if i%3 == fold {
			tested = append(tested, s)
		} else {
			others = append(others, s)
		}
	}
	return tested, others
}

func TestRealStrokesScoreBetterThanSilenceUntrained(t *testing.T) {
	for _, corpus := range corpora {
		subjects, scores, calibrations := subjectsOf(t, corpus), tally{}, traits.Priors
		if !*measuring {
			subjects = subjects[:min(len(subjects), 70)]
		}
		for _, strokes := range []int{1, 5} {
			name := fmt.Sprintf("%s, %d", corpus, strokes)
			eachTrial(t, swipes.Signal{}, nil, subjects, strokes, func(m signal.Match, owner, sameHandset bool) {
				if scores.add(name, owner, scoreUnder(calibrations, m)); sameHandset {
					scores.add(name+", one handset", owner, scoreUnder(calibrations, m))
				}
			})
			if _, cllr := scores.rates(name); cllr >= 1 {
				t.Errorf("%s: cllr is %.3f", name, cllr)
			}
		}
		scores.log(t)
	}
}

// fit trains as `tacit train` does.
func fit(t *testing.T, subjects []subject) (signal.Signal, signal.Cohort, map[string]signal.Calibration) {
	var lines []byte
	for _, s := range subjects {
		for _, c := range s.all {
			lines = append(append(lines, must(json.Marshal(c))...), '\n')
		}
	}
	path := filepath.Join(t.TempDir(), "captures.jsonl")
	if err := os.WriteFile(path, lines, 0o600); err != nil {
		t.Fatal(err)
	}
	m, _, err := train.Fit(t.Context(), &model.Model{}, []signal.Signal{swipes.Signal{}}, capture.Files(path), train.Options{})
	if err != nil {
		t.Fatal(err)
	}
	fitted := m.Signals[swipes.Name]
	people := make([][]signal.Sample, len(fitted.Cohorts["touch"]))
	for i, samples := range fitted.Cohorts["touch"] {
		for _, data := range samples {
			people[i] = append(people[i], signal.Sample{Kind: "touch", Data: data})
		}
	}
	s, calibrations := must(swipes.Signal{}.With(fitted.Parameters)), maps.Clone(traits.Priors)
	maps.Copy(calibrations, fitted.Calibrations)
	return s, must(s.Cohort(people)), calibrations
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestRealStrokesUnderEachScorer(t *testing.T) {
	if !*measuring {
		t.Skip("it takes -measure")
	}
	for _, corpus := range corpora {
		t.Run(corpus, func(t *testing.T) {
			subjects, scores := subjectsOf(t, corpus), tally{}
			for fold := range 3 {
				tested, others := thirds(subjects, fold)
				s, cohort, calibrations := fit(t, others)
				eachTrial(t, s, cohort, tested, 1, func(m signal.Match, owner, _ bool) {
					scores.add("combined, one stroke", owner, scoreUnder(calibrations, m))
				})
				eachTrial(t, s, cohort, tested, 5, func(m signal.Match, owner, sameHandset bool) {
					if scores.add("combined", owner, scoreUnder(calibrations, m)); sameHandset {
						scores.add("combined, one handset", owner, scoreUnder(calibrations, m))
					}
					if m.Scale == "model+cohort" {
						for i, name := range scorers {
							scores.add(name, owner, m.Features[i])
						}
					}
				})
			}
			scores.log(t)
			combined, _ := scores.rates("combined")
			if forest, _ := scores.rates("forest"); combined >= forest {
				t.Error("the forest alone did as well")
			}
		})
	}
}

// scorers names some of a trained match's features.
var scorers = map[int]string{1: "cosine", 2: "forest", 3: "PLDA"}
