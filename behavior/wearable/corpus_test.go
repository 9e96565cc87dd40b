package wearable

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/tacit/tacit/behavior/vector"
	"github.com/tacit/tacit/internal/capture/capturetest"
	"github.com/tacit/tacit/internal/signal"
)

const enrolled, folds = 10, 3

// volunteer is one person of a corpus.
type volunteer struct{ all, probes [][]byte }

func volunteers(t *testing.T, corpus string, s signal.Signal, nextDay bool) (people []volunteer) {
	for _, subject := range capturetest.Corpus(t, corpus) {
		var v volunteer
		known := map[string]bool{}
		for _, c := range subject.Recordings {
			samples, _ := s.Extract(c.Evidence)
			if len(samples) == 0 || nextDay && c.Labels["setting"] != "daily_life" {
				continue
			}
			body := bodyOf(samples[0].Data)
			if v.all = append(v.all, body); len(v.all) <= enrolled {
				known[c.Session] = nextDay
			} else if !known[c.Session] {
				v.probes = append(v.probes, body)
			}
		}
		if len(v.probes) > 0 {
			people = append(people, volunteer{v.all, evenly(v.probes, 40)})
		}
	}
	return people
}

func evenly(bodies [][]byte, most int) (chosen [][]byte) {
	for i := range min(most, len(bodies)) {
		chosen = append(chosen, bodies[i*len(bodies)/min(most, len(bodies))])
	}
	return chosen
}

// equalErrorRate is in percent.
func equalErrorRate(scores []float64, owner []bool) float64 {
	owner = slices.Clone(owner)
	stat.SortWeightedLabeled(scores, owner, nil)
	accepted, impostorsAccepted, _ := stat.ROC(nil, scores, owner, nil)
	i := 0
	for impostorsAccepted[i] < 1-accepted[i] {
		i++
	}
	return 50 * (impostorsAccepted[i] + 1 - accepted[i])
}

// errorRates returns each scorer's equal error rate on people left out of training.
func errorRates(t *testing.T, m *method, people []volunteer) map[string]float64 {
	var owner []bool
	scores := map[string][]float64{}
	for fold := range folds {
		var tested []volunteer
		var others, few [][]vector.Vector
		for i, v := range people {
			if i%folds == fold {
				tested = append(tested, v)
			} else {
				others, few = append(others, m.vectors(v.all)), append(few, m.vectors(evenly(v.all, 4)))
			}
		}
		model, err := vector.Learn(m.recipe, others, 1)
		if err != nil {
			t.Fatal(err)
		}
		cohort := model.Cohort(few)
		for i, claimed := range tested {
			simple := m.simple(claimed.all[:enrolled])
			for j, v := range tested {
				for _, probe := range v.probes {
					s, err := model.Compare(m.measure(probe), m.vectors(claimed.all[:enrolled]), cohort)
					if err != nil {
						t.Fatal(err)
					}
					owner = append(owner, i == j)
					for name, score := range map[string]float64{"simple": simple(probe), "PLDA": m.learnt(s, func() float64 { return 0 })[0], "SVM": s.Judge} {
						scores[name] = append(scores[name], score)
					}
				}
			}
		}
	}
	rates := map[string]float64{}
	for name := range scores {
		rates[name] = equalErrorRate(scores[name], owner)
	}
	return rates
}

func TestRealScorersAlone(t *testing.T) {
	for _, c := range []struct {
		corpus  string
		signal  signal.Signal
		method  *method
		nextDay bool
		worst   float64
	}{{"heart-applewatch", Heart{}, heart, true, 47}, {"breath-nose", Breath{}, breath, false, 20}} {
		for name, rate := range errorRates(t, c.method, volunteers(t, c.corpus, c.signal, c.nextDay)) {
			if t.Logf("%s, %s: EER %.1f", c.corpus, name, rate); rate > c.worst {
				t.Errorf("that is over %v", c.worst)
			}
		}
	}
}
