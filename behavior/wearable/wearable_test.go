package wearable_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"github.com/tacit/tacit/behavior/wearable"
	"github.com/tacit/tacit/internal/audio"
	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/signal"
	"github.com/tacit/tacit/internal/simulate"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func heard(wav []byte) *evidence.Evidence {
	e := &evidence.Evidence{Breath: &evidence.Breath{WAV: wav}}
	return must(e, e.Validate())
}

func worn(w *simulate.World, wearer simulate.Wearer) *evidence.Evidence {
	e := heard(w.Breath(wearer).WAV)
	e.HeartRate = w.HeartRate(wearer, 0)
	return e
}

func samplesOf(s signal.Signal, recordings ...*evidence.Evidence) (all []signal.Sample) {
	for _, e := range recordings {
		samples, _ := s.Extract(e)
		all = append(all, samples...)
	}
	return all
}

func history(w *simulate.World, wearer simulate.Wearer, n int) (recordings []*evidence.Evidence) {
	for range n {
		recordings = append(recordings, worn(w, wearer))
	}
	return recordings
}

// score is under the priors, and before the caps.
func score(s signal.Signal, probe *evidence.Evidence, own []signal.Sample, cohort signal.Cohort) float64 {
	match := must(s.Compare(samplesOf(s, probe)[0], own, cohort))
	return s.Traits().Priors[match.Scale].Apply(match.Features)
}

// trained returns a signal that has learnt from made-up people, with them as its cohort.
func trained(tb testing.TB, s signal.Learner, crowd [][]*evidence.Evidence) (signal.Signal, signal.Cohort) {
	var people [][]signal.Sample
	for _, recordings := range crowd {
		people = append(people, samplesOf(s, recordings...))
	}
	s = must(s.With(must(s.Learn(tb.Context(), people, 1, func(float64) {}))))
	return s, must(s.Cohort(people))
}

func crowd(w *simulate.World, people, each int) (all [][]*evidence.Evidence) {
	for i := range people {
		all = append(all, history(w, simulate.Wearer{RestingBPM: 55 + 7*float64(i), Style: 100 + uint64(i)}, each))
	}
	return all
}

func TestOwnersScoreAboveImpostors(t *testing.T) {
	w := simulate.NewWorld(1)
	others, enrolment := crowd(w, 6, 4), history(w, simulate.Athlete, 5)
	owner, impostor := worn(w, simulate.Athlete), worn(w, simulate.Worrier)
	for _, untrained := range []signal.Learner{wearable.Heart{}, wearable.Breath{}} {
		own := samplesOf(untrained, enrolment...)
		learnt, cohort := trained(t, untrained, others)
		for scale, s := range map[string]signal.Signal{"simple": untrained, "learnt": learnt} {
			match := must(s.Compare(own[0], own[1:], cohort))
			if a, b := score(s, owner, own, cohort), score(s, impostor, own, cohort); a < 0.25 || b > -0.25 || match.Scale != scale {
				t.Errorf("%T, %s: the owner scores %.2f and an impostor %.2f on the scale %s", s, scale, a, b, match.Scale)
			}
			if sentence := s.Explain(match, 1); !strings.HasSuffix(sentence, "is like the owner's 4 earlier recordings.") {
				t.Error(sentence)
			}
		}
	}
}

func TestTheContextChoosesTheSecondStage(t *testing.T) {
	w := simulate.NewWorld(2)
	for want, motion := range map[string][]evidence.Streams{
		"still, 1 breaths":  {nil, w.Login(simulate.Unhurried, nil, w.Place(0, 0)).Motion},
		"moving, 0 breaths": {w.Walk(simulate.Strider, nil, 0).Motion, w.Walk(simulate.Stroller, &evidence.Device{Kind: evidence.Watch}, 0).Motion},
	} {
		for _, streams := range motion {
			e := worn(w, simulate.Commuter)
			e.Motion = streams
			if got := fmt.Sprintf("%s, %d breaths", samplesOf(wearable.Heart{}, e)[0].Kind, len(samplesOf(wearable.Breath{}, e))); got != want || len(wearable.Breath{}.Fingerprint(e)) != 1 {
				t.Errorf("got %s, not %s", got, want)
			}
		}
	}
}

func TestReadingsAddUpOverASession(t *testing.T) {
	h := wearable.Heart{}
	one := samplesOf(h, &evidence.Evidence{HeartRate: &evidence.HeartRate{T: evidence.Times{0}, BPM: evidence.Values{70}}})[0]
	pooled := one
	for n := 2; n < 50; n++ {
		if pooled = h.Pool(pooled, one); h.Enough(pooled) != (n >= 10) || len(pooled.Data) != 1+min(n, 30) {
			t.Fatalf("%d readings pool to %v", n, pooled)
		}
	}
}

// atRate returns a sound of PlainWAV's rate as an ideal recorder at another would hear it, at full scale.
func atRate(sound []float64, rateHz int) []float64 {
	const unit = 640 // samples, which is a whole number at every common rate
	sound = sound[:len(sound)/unit*unit]
	n := len(sound) * rateHz / simulate.PlainWAV.RateHz
	bins := make([]complex128, n/2+1)
	copy(bins, fourier.NewFFT(len(sound)).Coefficients(nil, sound))
	sound = fourier.NewFFT(n).Sequence(nil, bins)
	floats.Scale(0.9/floats.Norm(sound, math.Inf(1)), sound)
	return sound
}

func TestEveryFormatReadsAlike(t *testing.T) {
	w := simulate.NewWorld(3)
	own, sound := samplesOf(wearable.Breath{}, history(w, simulate.Commuter, 4)...), w.BreathSound(simulate.Commuter)
	first := heard(simulate.PlainWAV.Encode(sound))
	for _, f := range []simulate.WAV{
		{RateHz: 8000, Channels: 1, Bits: 8},
		{RateHz: 11025, Channels: 1, Bits: 16},
		{RateHz: 22050, Channels: 2, Bits: 8},
		{RateHz: 32000, Channels: 1, Bits: 64, Float: true},
		{RateHz: 44100, Channels: 2, Bits: 24},
		{RateHz: 48000, Channels: 6, Bits: 32, Extensible: true},
		{RateHz: 96000, Channels: 2, Bits: 32, Float: true, Extensible: true},
	} {
		e := heard(f.Encode(atRate(sound, f.RateHz)))
		got, want := e.Breath.Summary.Levels.Decibels(), first.Breath.Summary.Levels.Decibels()
		if wide := len(got) == audio.Bands; wide != (f.RateHz >= 16000) || !floats.EqualApprox(got, want[:len(got)], 0.8) {
			t.Errorf("%+v has the levels %.1f, not %.1f", f, got, want)
		}
		if moved := score(wearable.Breath{}, e, own, nil) - score(wearable.Breath{}, first, own, nil); math.Abs(moved) > 0.05 {
			t.Errorf("%+v moves the score by %.2f", f, moved)
		}
		if !replays(e, first) {
			t.Errorf("%+v disguises a replay", f)
		}
	}
}

func replays(a, b *evidence.Evidence) bool {
	prints := slices.Concat(wearable.Breath{}.Fingerprint(a), wearable.Breath{}.Fingerprint(b))
	return len(prints) == 2 && wearable.Breath{}.Replays(prints[0], prints[1])
}

// disguised returns a sound cut short by up to a tenth of a second, quieter, and with noise 25 dB under it.
func disguised(sound []float64, random *rand.Rand) *evidence.Evidence {
	sound = slices.Clone(sound[random.IntN(1600):])
	noise := floats.Norm(sound, 2) / math.Sqrt(float64(len(sound))) / 18
	for i := range sound {
		sound[i] = 0.7 * (sound[i] + noise*random.NormFloat64())
	}
	return heard(simulate.PlainWAV.Encode(sound))
}

func TestReplays(t *testing.T) {
	w, random := simulate.NewWorld(4), rand.New(rand.NewPCG(1, 1))
	before := worn(w, simulate.Commuter)
	for range 10 {
		sound := w.BreathSound(simulate.Commuter)
		e := heard(simulate.PlainWAV.Encode(sound))
		if caught, accused := replays(disguised(sound, random), e), replays(e, before); !caught || accused {
			t.Errorf("a replay was caught: %v; a new breath was accused: %v", caught, accused)
		}
	}
}

func TestAnySamplesCompare(t *testing.T) {
	others := crowd(simulate.NewWorld(5), 4, 3)
	for s, bodies := range map[signal.Learner]*rapid.Generator[[]byte]{
		wearable.Heart{}:  rapid.SliceOfN(rapid.ByteMin(1), 1, 30),
		wearable.Breath{}: rapid.OneOf(rapid.SliceOfN(rapid.Byte(), audio.LowBands, audio.LowBands), rapid.SliceOfN(rapid.Byte(), audio.Bands, audio.Bands), rapid.Just(make([]byte, audio.Bands))),
	} {
		learnt, cohort := trained(t, s, others)
		samples := rapid.Map(bodies, func(body []byte) signal.Sample { return signal.Sample{Kind: "still", Data: append([]byte{1}, body...)} })
		rapid.Check(t, func(t *rapid.T) {
			probe, own := samples.Draw(t, "probe"), rapid.SliceOfN(samples, 1, 3).Draw(t, "own")
			if match := must(learnt.Compare(probe, own, cohort)); math.IsNaN(0 * floats.Sum(match.Features)) {
				t.Fatal(match.Features)
			}
			panel := must(s.(signal.Illustrator).Illustrate(nil, probe, own[1:]))[0].Traces.Panels[0]
			if len(panel.Probe) < 2 || len(panel.Own) != len(own)-1 {
				t.Fatal(panel)
			}
		})
		for _, data := range [][]byte{nil, {1}, {1, 0}, {2, 70}} {
			if _, err := s.Compare(signal.Sample{Data: data}, []signal.Sample{{Data: data}}, nil); err == nil {
				t.Errorf("%T compared %v", s, data)
			}
		}
	}
}

func BenchmarkBreath(b *testing.B) {
	w := simulate.NewWorld(6)
	s, cohort := trained(b, wearable.Breath{}, crowd(w, 16, 4))
	own, sound := samplesOf(s, history(w, simulate.Commuter, s.Traits().Keep)...), w.BreathSound(simulate.Commuter)
	for _, f := range []simulate.WAV{simulate.PlainWAV, {RateHz: 44100, Channels: 1, Bits: 16}, {RateHz: 48000, Channels: 2, Bits: 24}} {
		wav := f.Encode(atRate(sound, f.RateHz))
		b.Run(fmt.Sprintf("%dHz×%d", f.RateHz, f.Channels), func(b *testing.B) {
			for b.Loop() {
				score(s, heard(wav), own, cohort)
			}
		})
	}
}

func BenchmarkHeart(b *testing.B) {
	w := simulate.NewWorld(7)
	s, cohort := trained(b, wearable.Heart{}, crowd(w, 16, 4))
	own, probe := samplesOf(s, history(w, simulate.Commuter, s.Traits().Keep)...), worn(w, simulate.Commuter)
	for b.Loop() {
		score(s, probe, own, cohort)
	}
}
