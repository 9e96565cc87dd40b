package gait_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/tacit/tacit/behavior/gait"
	"github.com/tacit/tacit/behavior/gait/embedding"
	"github.com/tacit/tacit/internal/capture/capturetest"
	"github.com/tacit/tacit/internal/model"
	"github.com/tacit/tacit/internal/signal"
	"github.com/tacit/tacit/internal/simulate"
)

const (
	pocketKind = "phone/carried"
	retrain    = "; train the shipped model again, as docs/model.md says"
)

// shipped returns the shipped model's signal, its cohort for a pocket, and all of its fit.
func shipped(tb testing.TB) (gait.Signal, signal.Cohort, model.Fit) {
	fit := model.Shipped().Signals[gait.Name]
	g := under(tb, fit.Parameters)
	var samples []signal.Sample
	for _, data := range slices.Concat(fit.Cohorts[pocketKind]...) {
		samples = append(samples, signal.Sample{Kind: pocketKind, Data: data})
	}
	c, err := g.Cohort([][]signal.Sample{samples})
	if err != nil {
		tb.Fatal(err, retrain)
	}
	return g, c, fit
}

func TestTheShippedModelSuitsTheSignal(t *testing.T) {
	g, _, fit := shipped(t)
	for scale, prior := range g.Traits().Priors {
		if strings.HasSuffix(scale, "+network") && len(fit.Calibrations[scale].Weights) != len(prior.Weights) {
			t.Error("no calibration suits ", scale, retrain)
		}
	}
	for _, data := range slices.Concat(fit.Cohorts[pocketKind]...) {
		vectorAt := len(data) - embedding.Size
		fresh := g.Refresh(signal.Sample{Kind: pocketKind, Data: data[:vectorAt]}).Data
		cached, again := embedding.Vector(data[vectorAt:]), embedding.Vector(fresh[vectorAt:])
		if embedding.LogDistance(&cached, &again) > embedding.LogDistance(&again, &again)+0.02 {
			t.Fatal("the network reads a stored walk differently", retrain)
		}
	}
}

// The shipped model was not trained on this corpus, whose probes are from another day.
func TestTheShippedCalibrationHoldsOnTheNextDay(t *testing.T) {
	const enrolled, every, mostCllr = 10, 12, 0.7
	g, c, fit := shipped(t)
	traits := g.Traits()
	var owns, probes [][]signal.Sample
	for _, subject := range capturetest.Corpus(t, "gait-mcgill") {
		var own, later []signal.Sample
		for i, r := range subject.Recordings {
			if first := r.Session == subject.Recordings[0].Session; first && len(own) < enrolled {
				samples, _ := g.Extract(r.Evidence)
				own = append(own, samples...)
			} else if !first && i%every == 0 {
				samples, _ := g.Extract(r.Evidence)
				later = append(later, samples...)
			}
		}
		owns, probes = append(owns, own), append(probes, later)
	}
	cost, trials := map[bool]float64{}, map[bool]float64{}
	for claimed, own := range owns {
		for walker, later := range probes {
			for _, probe := range later {
				match, owner := matchUnder(t, g, probe, own, c), walker == claimed
				against := max(traits.Floor, min(fit.Calibrations[match.Scale].Apply(match.Features), traits.Ceiling))
				if owner {
					against = -against
				}
				cost[owner] += math.Log2(1 + math.Exp(against))
				trials[owner]++
			}
		}
	}
	if cllr := (cost[true]/trials[true] + cost[false]/trials[false]) / 2; !(cllr <= mostCllr) {
		t.Error("the cllr is ", cllr, retrain)
	}
}

// BenchmarkShippedWindow scores five simulated seconds against a full profile and the cohort.
func BenchmarkShippedWindow(b *testing.B) {
	g, c, _ := shipped(b)
	own, world := simulatedWalks(g, g.Traits().Keep)[0], simulate.NewWorld(2)
	e := world.Walk(simulate.Stroller, world.Phone(), 0)
	b.ReportAllocs()
	for b.Loop() {
		samples, _ := g.Extract(e)
		if _, err := g.Compare(samples[0], own, c); err != nil {
			b.Fatal(err)
		}
	}
}
