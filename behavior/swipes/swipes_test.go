package swipes_test

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/tacit/tacit/behavior/swipes"
	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/signal"
	"github.com/tacit/tacit/internal/simulate"
)

var traits = swipes.Signal{}.Traits()

func finite(values []float64) bool { return math.Abs(floats.Sum(values)) < math.Inf(1) }

func sampleOf(e *evidence.Evidence) signal.Sample {
	samples, _ := swipes.Signal{}.Extract(e)
	return samples[0]
}

// sittings returns so many simulated samples of five strokes.
func sittings(w *simulate.World, swiper simulate.Swiper, n int) (samples []signal.Sample) {
	for range n {
		samples = append(samples, sampleOf(w.Swipe(swiper, nil, 0, 5)))
	}
	return samples
}

func untrainedScore(probe signal.Sample, own []signal.Sample) float64 {
	return scoreUnder(traits.Priors, must(swipes.Signal{}.Compare(probe, own, nil)))
}

// trained is the signal under a model of simulated people, with a full cohort.
var trained = sync.OnceValues(func() (signal.Learner, signal.Cohort) {
	w := simulate.NewWorld(9)
	var people, cohort [][]signal.Sample
	for i := range 32 {
		people = append(people, sittings(w, w.Swiper(), 6))
		cohort = append(cohort, people[i][:2])
	}
	s := must(swipes.Signal{}.With(must(swipes.Signal{}.Learn(context.Background(), people, 1, func(float64) {}))))
	return s, must(s.Cohort(cohort))
})

func TestFewStrokesCountForLess(t *testing.T) {
	w := simulate.NewWorld(1)
	own := sittings(w, simulate.Flicker, 8)
	for swiper, sign := range map[simulate.Swiper]float64{simulate.Flicker: 1, simulate.Dragger: -1} {
		one, many := sampleOf(w.Swipe(swiper, nil, 0, 1)), sampleOf(w.Swipe(swiper, nil, 0, 6))
		if a, b, c := sign*untrainedScore(one, own), sign*untrainedScore(many, own), sign*untrainedScore(many, []signal.Sample{own[0]}); a <= 0 || c <= 0 || b < 2*a || b <= c {
			t.Errorf("one stroke scores %v and six %v, or %v against one sample", sign*a, sign*b, sign*c)
		}
		s, cohort := trained()
		if m := must(s.Compare(one, own, cohort)); m.Scale != "model/one" || !strings.Contains(s.Explain(m, 0), "over one stroke") {
			t.Errorf("one stroke is on the scale %s: %s", m.Scale, s.Explain(m, 0))
		}
	}
}

func TestTheAccelerometerCountsUnlessReduced(t *testing.T) {
	w := simulate.NewWorld(3)
	own, mimic := sittings(w, simulate.Flicker, 8), simulate.Flicker
	mimic.Tilt, mimic.Push = 1.4, 0.1
	e := w.Swipe(mimic, nil, 2000, 5)
	probe := sampleOf(e)
	if want := (signal.Span{Source: evidence.Phone, FromMS: e.Swipes[0].T[0], ToMS: slices.Max(e.Swipes[4].T)}); probe.Motion != want {
		t.Errorf("it read %v, not %v", probe.Motion, want)
	}
	reduced, ok := swipes.Signal{}.Reduce(probe)
	if with, without := untrainedScore(probe, own), untrainedScore(reduced, own); !ok || with >= without {
		t.Errorf("another grip scores %v, and %v without the accelerometer", with, without)
	}
	// Motion that ended before the strokes began is not theirs.
	e.Motion = w.Swipe(mimic, nil, 0, 1).Motion
	bare := sampleOf(e)
	if _, again := (swipes.Signal{}).Reduce(bare); again || bare.Motion != (signal.Span{}) || !slices.Equal(bare.Data, reduced.Data) {
		t.Errorf("without motion it read %v", bare.Motion)
	}
}

func TestEachTrainedScorerPrefersTheOwner(t *testing.T) {
	s, cohort := trained()
	w, scores := simulate.NewWorld(4), tally{}
	for range 20 {
		owner := w.Swiper()
		own := sittings(w, owner, 6)
		for _, swiper := range []simulate.Swiper{owner, w.Swiper()} {
			m := must(s.Compare(sittings(w, swiper, 1)[0], own, cohort))
			for i, name := range scorers {
				scores.add(name, swiper == owner, m.Features[i])
			}
		}
	}
	for _, name := range scorers {
		if eer, _ := scores.rates(name); eer > 15 {
			t.Errorf("%s errs on %.0f%% of simulated people", name, eer)
		}
	}
}

func TestDamageIsRefused(t *testing.T) {
	good := sittings(simulate.NewWorld(5), simulate.Nudger, 1)
	data := good[0].Data
	if size := traits.Keep * len(data); size > 4000 {
		t.Errorf("a full profile takes %d bytes", size)
	}
	for _, bad := range [][]byte{nil, data[:9], slices.Concat([]byte{2}, data[1:]), slices.Concat(data, []byte{0}), slices.Concat([]byte{1, 0, 0, 0, 0}, data[5:])} {
		if _, err := (swipes.Signal{}).Compare(good[0], []signal.Sample{{Data: bad}}, nil); err == nil {
			t.Errorf("%d damaged bytes were compared", len(bad))
		}
		if _, err := (swipes.Signal{}).With(bad); err == nil {
			t.Errorf("%d damaged bytes were taken for a model", len(bad))
		}
	}
}

// wildEvidence is valid, with values of any size and times of any spacing.
func wildEvidence(random *rand.Rand) *evidence.Evidence {
	series := func(n int) (values evidence.Values) {
		scale := []float64{0, 1e-44, 1, 30, 1e37}[random.IntN(5)]
		for range n {
			values = append(values, float32(scale*float64(random.IntN(9)-2)))
		}
		return values
	}
	e := simulate.NewWorld(random.Uint64()).Swipe(simulate.Nudger, nil, 0, 2)
	e.Swipes = nil
	for range 1 + random.IntN(16) {
		n, now := random.IntN(12), []float64{0, 500, -1e9, 1e17, 1e300}[random.IntN(5)]
		s := evidence.Swipe{X: series(n), Y: series(n), Pressure: series(n), Size: series(n * random.IntN(2))}
		for range n {
			now += []float64{0, 1e-9, 4, 16, 900}[random.IntN(5)]
			s.T = append(s.T, now)
		}
		e.Swipes = append(e.Swipes, s)
	}
	return e
}

func TestAnyEvidenceGivesFiniteFeaturesAndPictures(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	model, cohort := trained()
	var own []signal.Sample
	scales := map[string]bool{}
	for range 300 {
		samples, _ := model.Extract(wildEvidence(random))
		for _, probe := range samples {
			own = append(own[max(0, len(own)-traits.Keep):], probe)
			others := own[:max(1, len(own)-1)]
			for _, m := range []signal.Match{must(swipes.Signal{}.Compare(probe, others, nil)), must(model.Compare(probe, others, nil)), must(model.Compare(probe, others, cohort))} {
				if scales[m.Scale] = true; !finite(m.Features) || len(m.Features) != len(traits.Priors[m.Scale].Weights) {
					t.Fatalf("got %+v", m)
				}
			}
			for _, panel := range must(swipes.Signal{}.Illustrate(nil, probe, others))[0].Traces.Panels {
				if !finite(slices.Concat(append(panel.Own, panel.Probe)...)) {
					t.Fatalf("drew %+v", panel)
				}
			}
		}
	}
	if len(scales) != len(traits.Priors) {
		t.Errorf("only %v were reached", scales)
	}
}

func TestPictureShowsTheNearestFirst(t *testing.T) {
	w := simulate.NewWorld(6)
	own := append(sittings(w, simulate.Dragger, 1), sittings(w, simulate.Flicker, 2)...)
	picture := must(swipes.Signal{}.Illustrate(nil, own[2], own))[0]
	for _, panel := range picture.Traces.Panels {
		if len(panel.Own) != 3 || !slices.Equal(panel.Own[0], panel.Probe) {
			t.Errorf("drew %+v", panel)
		}
	}
	if len(picture.Traces.Panels) != 3 || !strings.Contains(picture.Caption, "owner's 15 strokes") {
		t.Errorf("drew %+v", picture)
	}
}

func BenchmarkExtractAndCompare(b *testing.B) {
	s, cohort := trained()
	w := simulate.NewWorld(7)
	own, e := sittings(w, simulate.Dragger, traits.Keep), w.Swipe(simulate.Dragger, nil, 0, 10)
	b.ReportAllocs()
	for b.Loop() {
		must(s.Compare(sampleOf(e), own, cohort))
	}
}

// The limit of 2 MiB holds under 350,000 points, in at most 1,000 swipes.
func BenchmarkLargestInput(b *testing.B) {
	for name, travel := range map[string]int{"strokes": 400, "taps": 2} {
		var s evidence.Swipe
		for i := range 350 {
			s.T, s.X, s.Y = append(s.T, float64(8*i)), append(s.X, float32(i%travel)), append(s.Y, float32(i%3))
		}
		e := &evidence.Evidence{Swipes: slices.Repeat(evidence.Swipes{s}, 1000)}
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				swipes.Signal{}.Extract(e)
			}
		})
	}
}
