package keys_test

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/tacit/tacit/behavior/keys"
	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/signal"
	"github.com/tacit/tacit/internal/simulate"
	_ "github.com/tacit/tacit/internal/testbed/seeded"
)

func extract(tb testing.TB, s keys.Signal, e *evidence.Evidence) signal.Sample {
	tb.Helper()
	samples, absence := s.Extract(e)
	if len(samples) != 1 {
		tb.Fatalf("%d samples: %s", len(samples), absence.Reason)
	}
	return samples[0]
}

// platform takes from a recording what some platform would not give.
type platform func(*evidence.Evidence)

func whole(*evidence.Evidence) {}

func typed(tb testing.TB, s keys.Signal, w *simulate.World, who simulate.Typist, on platform, n int) (samples []signal.Sample) {
	for range n {
		e := w.Typing(who, nil, 3000)
		on(e)
		samples = append(samples, extract(tb, s, e))
	}
	return samples
}

func score(tb testing.TB, s keys.Signal, probe signal.Sample, own []signal.Sample, cohort signal.Cohort) float64 {
	tb.Helper()
	match, err := s.Compare(probe, own, cohort)
	if err != nil {
		tb.Fatal(err)
	}
	return s.Traits().Priors[match.Scale].Apply(match.Features)
}

func population(tb testing.TB, people int) (all [][]signal.Sample) {
	w := simulate.NewWorld(1)
	for range people {
		all = append(all, typed(tb, keys.Signal{}, w, w.Typist(), whole, 8))
	}
	return all
}

func learn(tb testing.TB, people int) []byte {
	tb.Helper()
	parameters, err := keys.Signal{}.Learn(tb.Context(), population(tb, people), 1, func(float64) {})
	if err != nil {
		tb.Fatal(err)
	}
	return parameters
}

var taught struct {
	sync.Once
	parameters []byte
}

func trained(tb testing.TB) (keys.Signal, signal.Cohort) {
	tb.Helper()
	taught.Do(func() { taught.parameters = learn(tb, 16) })
	s, err := keys.Signal{}.With(taught.parameters)
	if err != nil {
		tb.Fatal(err)
	}
	cohort, err := s.Cohort(population(tb, 8))
	if err != nil {
		tb.Fatal(err)
	}
	return s.(keys.Signal), cohort
}

func eachKey(change func(*evidence.Key)) platform {
	return func(e *evidence.Evidence) {
		e.Motion = nil
		for i := range e.Keys {
			change(&e.Keys[i])
		}
	}
}

func TestTellsTypistsApartOnEveryPlatform(t *testing.T) {
	learnt, cohort := trained(t)
	for name, c := range map[string]struct {
		on   platform
		kind string
	}{
		"keypad and motion": {whole, "touches"},
		"keypad":            {eachKey(func(*evidence.Key) {}), "touches"},
		"real keys":         {eachKey(func(k *evidence.Key) { *k = evidence.Key{Down: k.Down, Up: k.Up} }), "holds"},
		"soft keyboard":     {eachKey(func(k *evidence.Key) { *k = evidence.Key{Down: k.Down, Up: new(k.Down + 1)} }), "times"},
	} {
		for _, s := range []keys.Signal{{}, learnt} {
			w := simulate.NewWorld(2)
			own := typed(t, s, w, simulate.Pecker, c.on, 8)
			mean := func(who simulate.Typist) (mean float64) {
				for _, probe := range typed(t, s, w, who, c.on, 10) {
					mean += score(t, s, probe, own, cohort) / 10
				}
				return mean
			}
			if owner, thief := mean(simulate.Pecker), mean(simulate.Thumber); owner <= 0 || thief >= 0 || own[0].Kind != c.kind {
				t.Errorf("%s, trained %t: kind %s, owner %.2f, thief %.2f", name, s == learnt, own[0].Kind, owner, thief)
			}
		}
	}
}

func at(times ...float64) *evidence.Evidence {
	e := &evidence.Evidence{}
	for _, ms := range times {
		e.Keys = append(e.Keys, evidence.Key{Down: ms})
	}
	return e
}

func TestAbstainsWithoutTyping(t *testing.T) {
	for name, c := range map[string]struct {
		e    *evidence.Evidence
		want string
	}{
		"nothing":           {at(), "no_keys"},
		"pasted":            {&evidence.Evidence{Capture: &evidence.Capture{Unavailable: map[string]string{"keys": "paste"}}}, "autofill"},
		"filled in at once": {at(900, 901, 903, 903, 910, 922), "autofill"},
		"three keys":        {at(0, 300, 600), "short"},
		"a digit at a time": {at(0, 3000, 6000, 9000, 12000, 15000), "short"},
	} {
		if samples, got := (keys.Signal{}).Extract(c.e); len(samples) > 0 || got.Cause != c.want {
			t.Errorf("%s: %d samples, %+v", name, len(samples), got)
		}
	}
}

func TestPausesAndCorrectionsDoNotChangeTheRhythm(t *testing.T) {
	own := []signal.Sample{extract(t, keys.Signal{}, at(0, 300, 600, 900, 1200, 1500))}
	steady := score(t, keys.Signal{}, own[0], own, nil)
	for name, e := range map[string]*evidence.Evidence{
		"a look at the message": at(0, 300, 600, 4000, 4300, 4600),
		"a digit mended":        at(0, 300, 600, 900, 3400, 3700, 4000),
		"a false start":         at(0, 900, 20000, 20300, 20600, 20900, 21200, 21500),
		"a second try":          at(0, 300, 600, 900, 1200, 1500, 15000, 15900, 16800, 17700),
	} {
		if got := score(t, keys.Signal{}, extract(t, keys.Signal{}, e), own, nil); got != steady {
			t.Errorf("%s: %.2f, want %.2f", name, got, steady)
		}
	}
}

func TestMadeUpPressureIsNoLikeness(t *testing.T) {
	var scores []float64
	for _, made := range []*float32{nil, new(float32(0.5))} {
		w, on := simulate.NewWorld(3), eachKey(func(k *evidence.Key) { k.Pressure, k.Size = made, made })
		scores = append(scores, score(t, keys.Signal{}, typed(t, keys.Signal{}, w, simulate.Thumber, on, 1)[0], typed(t, keys.Signal{}, w, simulate.Pecker, on, 6), nil))
	}
	if scores[0] != scores[1] {
		t.Errorf("a constant pressure moved the score: %v", scores)
	}
}

func TestPostures(t *testing.T) {
	w, walker := simulate.NewWorld(4), simulate.Pecker
	walker.Walking = true
	flat := func(e *evidence.Evidence) {
		for i := range e.Motion[0].T {
			e.Motion[0].X[i], e.Motion[0].Y[i] = 0.1, 0.2
		}
	}
	sitting := typed(t, keys.Signal{}, w, simulate.Pecker, whole, 4)
	for _, c := range []struct {
		probe signal.Sample
		words string
	}{
		{sitting[0], "while still (probably with one hand) is like the owner's 4 earlier codes."},
		{typed(t, keys.Signal{}, w, walker, whole, 1)[0], "while walking (probably with one hand) is like the owner's 4 earlier codes, typed in another posture."},
		{typed(t, keys.Signal{}, w, simulate.Pecker, flat, 1)[0], "with the device lying flat is like"},
	} {
		match, err := keys.Signal{}.Compare(c.probe, sitting, nil)
		if err != nil {
			t.Fatal(err)
		}
		if got := (keys.Signal{}).Explain(match, 1); !strings.Contains(got, c.words) {
			t.Errorf("%q lacks %q", got, c.words)
		}
	}
}

func TestAReducedProbeScoresAsIfThereWereNoMotion(t *testing.T) {
	s, cohort := trained(t)
	w := simulate.NewWorld(5)
	own, e := typed(t, s, w, simulate.Pecker, whole, 1), w.Typing(simulate.Pecker, nil, 0)
	probe := extract(t, s, e)
	reduced, ok := s.Reduce(probe)
	if _, again := s.Reduce(reduced); !ok || again || !probe.Motion.Overlaps(signal.Span{Source: evidence.Phone, ToMS: 1000}) {
		t.Fatalf("reduced %t, again %t, motion %+v", ok, again, probe.Motion)
	}
	e.Motion = nil
	if got, want := score(t, s, reduced, own, cohort), score(t, s, extract(t, s, e), own, cohort); got != want {
		t.Errorf("%v, want %v", got, want)
	}
}

func TestSamplesOutliveAModel(t *testing.T) {
	s, cohort := trained(t)
	old := typed(t, keys.Signal{}, simulate.NewWorld(6), simulate.Pecker, whole, 5)
	fresh := typed(t, s, simulate.NewWorld(6), simulate.Pecker, whole, 5)
	if got, want := score(t, s, fresh[0], old[1:], cohort), score(t, s, fresh[0], fresh[1:], cohort); got != want {
		t.Errorf("%v against older samples, want %v", got, want)
	}
	if size := s.Traits().Keep * len(extract(t, s, at(0, 200, 400, 600, 800, 1000, 1200, 1400, 1600)).Data); size > 4000 {
		t.Errorf("a full profile takes %d bytes", size)
	}
}

func TestLearning(t *testing.T) {
	if learn(t, 7) != nil {
		t.Error("it learnt from too few people")
	}
	parameters := learn(t, 8)
	if !bytes.Equal(parameters, learn(t, 8)) {
		t.Error("one seed gave two models")
	}
	if _, err := (keys.Signal{}).With(parameters[:len(parameters)/2]); err == nil {
		t.Error("half a model was accepted")
	}
}

func TestSurvivesAnyEvidence(t *testing.T) {
	learnt, cohort := trained(t)
	value := rapid.Ptr(rapid.OneOf(rapid.Float32Range(0, 300), rapid.Float32Range(-3e38, 3e38)), true)
	recording := rapid.Custom(func(t *rapid.T) *evidence.Evidence {
		e := simulate.NewWorld(rapid.Uint64().Draw(t, "seed")).Typing(simulate.Thumber, nil, 0)
		e.Motion, e.Keys = e.Motion[:rapid.IntRange(0, 2).Draw(t, "sensors")], nil
		for i := range e.Motion {
			s, n := &e.Motion[i], rapid.IntRange(0, 60).Draw(t, "readings")
			s.T, s.X, s.Y, s.Z = s.T[:n], s.X[:n], s.Y[:n], s.Z[:n]
		}
		now := 0.0
		for _, wait := range rapid.SliceOfN(rapid.SampledFrom([]float64{0, 25, 200, 300, 700, 9000}), 0, 14).Draw(t, "gaps") {
			now += wait
			k := evidence.Key{Down: now, X: value.Draw(t, "x"), Y: value.Draw(t, "y"), Pressure: value.Draw(t, "pressure"), Size: value.Draw(t, "size")}
			if rapid.Bool().Draw(t, "released") {
				k.Up = new(now + rapid.Float64Range(0, 600).Draw(t, "hold"))
			}
			e.Keys = append(e.Keys, k)
		}
		return e
	})
	rapid.Check(t, func(rt *rapid.T) {
		s := rapid.SampledFrom([]keys.Signal{{}, learnt}).Draw(rt, "signal")
		var samples []signal.Sample
		for _, e := range rapid.SliceOfN(recording, 6, 10).Draw(rt, "recordings") {
			found, absence := s.Extract(e)
			if samples = append(samples, found...); (len(found) == 0) == (absence.Reason == "") {
				rt.Fatalf("%d samples, and the reason %q", len(found), absence.Reason)
			}
		}
		for i := 1; i < len(samples); i++ {
			pictures, err := s.Illustrate(nil, samples[i], samples[:i])
			if err != nil || len(pictures[0].Traces.Panels) == 0 {
				rt.Fatalf("no picture: %v", err)
			}
			if got := score(t, s, samples[i], samples[:i], cohort); math.IsNaN(got) || math.IsInf(got, 0) {
				rt.Fatalf("the score is %v", got)
			}
		}
	})
}

func FuzzStoredSamples(f *testing.F) {
	s, cohort := trained(f)
	own := typed(f, s, simulate.NewWorld(8), simulate.Pecker, whole, 3)
	f.Add(own[0].Data)
	f.Add(own[0].Data[:40])
	f.Add(slices.Concat(own[0].Data[:4], bytes.Repeat([]byte{0xff}, 200)))
	f.Fuzz(func(t *testing.T, data []byte) {
		match, err := s.Compare(signal.Sample{Kind: "touches", Data: data}, own, cohort)
		if err == nil && (slices.ContainsFunc(match.Features, math.IsNaN) || s.Explain(match, 0) == "") {
			t.Errorf("features %v", match.Features)
		}
	})
}

func BenchmarkExtractAndCompare(b *testing.B) {
	learnt, cohort := trained(b)
	for name, s := range map[string]keys.Signal{"untrained": {}, "trained": learnt} {
		b.Run(name, func(b *testing.B) {
			w := simulate.NewWorld(9)
			own, e := typed(b, s, w, simulate.Pecker, whole, s.Traits().Keep), w.Typing(simulate.Pecker, nil, 0)
			for b.Loop() {
				samples, _ := s.Extract(e)
				if _, err := s.Compare(samples[0], own, cohort); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
