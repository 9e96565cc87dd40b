package pickup

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/tacit/tacit/behavior/motion"
	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/signal"
	_ "github.com/tacit/tacit/internal/testbed/seeded"
)

func score(tb testing.TB, probe signal.Sample, own []signal.Sample, c signal.Cohort) (float64, signal.Match) {
	tb.Helper()
	match, err := Signal{}.Compare(probe, own, c)
	if err != nil {
		tb.Fatal(err)
	}
	return Signal{}.Traits().Priors[match.Scale].Apply(match.Features), match
}

func TestEachSourceModeAndPlacementIsAKind(t *testing.T) {
	both := scene{}.record()
	both.Motion = append(both.Motion, scene{source: evidence.Watch}.record().Motion...)
	both.Capture = &evidence.Capture{Mode: evidence.Prompted}
	for _, c := range []struct {
		e    *evidence.Evidence
		want []string
	}{
		{scene{}.record(), []string{"phone/natural/table"}},
		{scene{pitch: math.Pi}.record(), []string{"phone/natural/table"}},
		{scene{pitch: -1.4}.record(), []string{"phone/natural/pocket"}},
		{scene{pitch: 0.4, source: evidence.Tablet}.record(), []string{"tablet/natural/hand"}},
		{both, []string{"phone/prompted/table", "watch/prompted/wrist"}},
	} {
		samples, _ := Signal{}.Extract(c.e)
		var kinds []string
		for _, s := range samples {
			kinds = append(kinds, s.Kind)
			if size := len(s.Data) * keptTemplates; size > 8000 {
				t.Errorf("a full profile takes %d bytes", size)
			}
		}
		if prints := (Signal{}).Fingerprint(c.e); !slices.Equal(kinds, c.want) || len(prints) != len(kinds) {
			t.Errorf("kinds %v with %d fingerprints, want %v", kinds, len(prints), c.want)
		}
	}
}

func TestUselessTracesAbstain(t *testing.T) {
	rounded := edit(scene{onset: 99}.record(), func(_ *evidence.Stream, ms *float64, v *motion.Vec) bool {
		v[2] += 0.1 * float32(int(*ms)/60%2)
		return true
	})
	jump := edit(scene{onset: 99, noGyro: true}.record(), func(_ *evidence.Stream, ms *float64, v *motion.Vec) bool {
		if *ms > 2000 {
			*v = motion.Vec{0, 7, 7}
		}
		return true
	})
	walking := edit(scene{onset: 99, seconds: 10}.record(), func(_ *evidence.Stream, ms *float64, v *motion.Vec) bool {
		v[1] += float32(4 * math.Sin(*ms/90))
		return true
	})
	for name, c := range map[string]struct {
		e    *evidence.Evidence
		want signal.Absence
	}{
		"no streams":        {&evidence.Evidence{}, noMotion},
		"a gyroscope alone": {&evidence.Evidence{Motion: scene{}.record().Motion[1:]}, noMotion},
		"two readings":      {scene{seconds: 0.04}.record(), tooShort},
		"5 Hz":              {scene{hz: 5}.record(), tooSlow},
		"the lift lost":     {without(scene{}.record(), 900, 3000), broken},
		"lying still":       {scene{onset: 99}.record(), still},
		"rounding flicker":  {rounded, still},
		"a stalled sensor":  {jump, jolted},
		"walking":           {walking, restless},
	} {
		if samples, got := (Signal{}).Extract(c.e); len(samples) > 0 || got != c.want {
			t.Errorf("%s: %d samples and %+v, want %+v", name, len(samples), got, c.want)
		}
		if prints := (Signal{}).Fingerprint(c.e); len(prints) > 0 {
			t.Errorf("%s has a fingerprint", name)
		}
	}
}

func TestTheOwnerOutscoresAnImpostorOnEveryScale(t *testing.T) {
	scales := map[string]bool{}
	for _, c := range []signal.Cohort{nil, cohortOf(t, 16), learntCohort(t, crowd(t, 16))} {
		for _, noGyro := range []bool{false, true} {
			for _, templates := range []int{1, readyTemplates, keptTemplates} {
				own := scene{person: 1}.takes(t, templates)
				owner, match := score(t, sampleOf(t, scene{person: 1, noGyro: noGyro}.record()), own, c)
				impostor, _ := score(t, sampleOf(t, scene{person: 2, noGyro: noGyro}.record()), own, c)
				if scales[match.Scale] = true; owner <= 0 || owner < impostor+2 {
					t.Errorf("%s, %d templates: owner %.2f, impostor %.2f", match.Scale, templates, owner, impostor)
				}
			}
		}
	}
	if len(scales) != len(priors()) {
		t.Errorf("only the scales %v were used", scales)
	}
}

func TestThePickupIsFoundHoweverItWasRecorded(t *testing.T) {
	// A brisk pickup played backwards puts the phone down.
	down := scene{person: 9}.record()
	for _, s := range down.Motion {
		for _, axis := range []evidence.Values{s.X, s.Y, s.Z} {
			slices.Reverse(axis)
			for i := range axis {
				axis[i] += axis[i] - axis[len(axis)-1]
			}
		}
	}
	downThenUp := edit(scene{seconds: 12, onset: 8}.record(), func(s *evidence.Stream, ms *float64, v *motion.Vec) bool {
		if d, i := down.Stream(s.Source, s.Sensor), int(math.Round(*ms/20)); i < len(d.T) {
			*v = motion.Vec{d.X[i], d.Y[i], d.Z[i]}
		}
		return true
	})
	plain := []signal.Sample{sampleOf(t, scene{}.record())}
	_, another := score(t, sampleOf(t, scene{take: 1}.record()), plain, nil)
	for name, e := range map[string]*evidence.Evidence{
		"late in a minute at 200 Hz": scene{seconds: 60, hz: 200, onset: 47}.record(),
		"at 25 Hz":                   scene{hz: 25}.record(),
		"after a long gap":           without(scene{seconds: 20, onset: 15}.record(), 3000, 12000),
		"after being put down":       downThenUp,
		"rounded, on a coarse clock": edit(scene{hz: 200}.record(), func(_ *evidence.Stream, ms *float64, v *motion.Vec) bool {
			*ms = 10 * math.Floor(*ms/10)
			for axis := range v {
				v[axis] = float32(math.Round(float64(v[axis])*10) / 10)
			}
			return true
		}),
	} {
		probe := sampleOf(t, e)
		if _, match := score(t, probe, plain, nil); probe.Kind != plain[0].Kind || match.Features[0] > another.Features[0]-0.5 {
			t.Errorf("%s: %s at %.2f, where another pickup is at %.2f", name, probe.Kind, match.Features[0], another.Features[0])
		}
	}
}

func TestALongMovementKeepsTheEndThatTouchesRest(t *testing.T) {
	for _, c := range []struct{ onset, end, wantFrom, wantTo int }{{100, 1000, 90, 340}, {0, 700, 470, 720}} {
		l := lift{Movement: motion.Movement{Onset: c.onset, End: c.end}, raw: make(motion.Series, 1000)}
		ok := l.fitWindow(nil, 0)
		if from, to := l.window(); !ok || from != c.wantFrom || to != c.wantTo {
			t.Errorf("%+v: the window is %d to %d", c, from, to)
		}
	}
}

func TestFidgetingAtBothEndsDoesNotHideThePickup(t *testing.T) {
	calm := scene{seconds: 5.5, onset: 2}.record()
	fidgety := edit(calm, func(s *evidence.Stream, ms *float64, v *motion.Vec) bool {
		if s.Sensor == evidence.Gyroscope && (*ms < 1000 || *ms > 4400) {
			v[0]++
		}
		return true
	})
	if got, want := sampleOf(t, fidgety).Motion, sampleOf(t, calm).Motion; got != want {
		t.Errorf("the pickup is %+v, want %+v", got, want)
	}
}

func TestTheGyroscopeIsUsedWhenBothSidesHaveIt(t *testing.T) {
	with, bare := scene{}.takes(t, 4), scene{take: 9, noGyro: true}.takes(t, 3)
	zeros := sampleOf(t, edit(scene{}.record(), func(s *evidence.Stream, _ *float64, v *motion.Vec) bool {
		if s.Sensor == evidence.Gyroscope {
			*v = motion.Vec{}
		}
		return true
	}))
	for name, c := range map[string]struct {
		probe signal.Sample
		own   []signal.Sample
		want  *sensors
		used  int
	}{
		"one template lacks it":   {with[0], slices.Concat(with[1:], bare[:1]), withGyro, 3},
		"most templates lack it":  {with[0], slices.Concat(with[3:], bare), accelOnly, 4},
		"the probe's is all zero": {zeros, with, accelOnly, 4},
	} {
		if _, match := score(t, c.probe, c.own, nil); match.Scale != c.want.scale || match.Detail != c.used {
			t.Errorf("%s: %+v", name, match)
		}
	}
}

func TestOnlyNearbyPosesOfOneSourceAndModeAreNeighbours(t *testing.T) {
	table, tilted := sampleOf(t, scene{}.record()), sampleOf(t, scene{pitch: 0.2}.record())
	if tilted.Kind == table.Kind || !(Signal{}).Neighbours(tilted, table) {
		t.Errorf("%s at 11° is not a neighbour of the table", tilted.Kind)
	}
	for _, other := range []signal.Sample{
		sampleOf(t, scene{pitch: -1.4}.record()),
		{Kind: "phone/prompted/hand", Data: tilted.Data},
		{Kind: "watch/natural/wrist", Data: tilted.Data},
	} {
		if (Signal{}).Neighbours(other, table) {
			t.Errorf("%s is a neighbour of the table", other.Kind)
		}
	}
}

func TestExplain(t *testing.T) {
	got := Signal{}.Explain(signal.Match{Kind: "phone/natural/table", Detail: 3}, -1)
	if want := "The way the phone was lifted from a table is unlike the owner's 3 earlier pickups of that kind."; got != want {
		t.Errorf("%q, want %q", got, want)
	}
}

func TestAnyValidTraceGivesAReasonOrAScoreAndAFingerprint(t *testing.T) {
	own := scene{}.takes(t, 2)
	rapid.Check(t, func(rt *rapid.T) {
		e := &evidence.Evidence{}
		for _, sensor := range []evidence.Sensor{evidence.Accelerometer, evidence.Gyroscope} {
			s, ms := evidence.Stream{Source: evidence.Phone, Sensor: sensor}, 0.0
			for range rapid.IntRange(0, 6).Draw(rt, "stretches") {
				step := rapid.SampledFrom([]float64{0, 5, 20, 20, 110, 700}).Draw(rt, "step")
				v := rapid.SliceOfN(rapid.Float32Range(-314, 314), 3, 3).Draw(rt, "reading")
				for range rapid.IntRange(1, 60).Draw(rt, "readings") {
					ms += step
					s.T, s.X, s.Y, s.Z = append(s.T, ms), append(s.X, v[0]), append(s.Y, v[1]), append(s.Z, v[2])
				}
			}
			e.Motion = append(e.Motion, s)
		}
		samples, absence := Signal{}.Extract(e)
		if (len(samples) == 0) != (absence.Cause != "") {
			rt.Fatalf("%d samples and %+v", len(samples), absence)
		}
		for _, sample := range samples {
			if s, _ := score(t, sample, append(own[:2:2], sample), nil); math.IsNaN(s) || math.IsInf(s, 0) {
				rt.Fatalf("the score is %v", s)
			}
		}
		for _, f := range (Signal{}).Fingerprint(e) {
			if parseFingerprint(f) == nil {
				rt.Fatalf("the fingerprint %x cannot be read", f)
			}
		}
	})
}

func FuzzStoredBytes(f *testing.F) {
	e := scene{}.record()
	good, fingerprint := sampleOf(f, e), Signal{}.Fingerprint(e)[0]
	f.Add(good.Data)
	f.Add(fingerprint)
	f.Add([]byte{})
	f.Fuzz(func(t *testing.T, data []byte) {
		sample := signal.Sample{Kind: good.Kind, Data: data}
		match, err := Signal{}.Compare(good, []signal.Sample{sample}, nil)
		if _, cohortErr := (Signal{}).Cohort([][]signal.Sample{{sample}}); (err == nil) != (cohortErr == nil) {
			t.Errorf("Compare says %v, and Cohort %v", err, cohortErr)
		}
		if err == nil && math.IsNaN(match.Features[0]+match.Features[1]) {
			t.Errorf("features %v", match.Features)
		}
		if (Signal{}).Neighbours(good, sample) && err != nil {
			t.Error("a damaged template is a neighbour")
		}
		if (Signal{}.Replays(data, fingerprint) || Signal{}.Replays(fingerprint, data)) && len(data) != printBytes {
			t.Error("a damaged fingerprint is a replay")
		}
	})
}

// BenchmarkLogin times the signal's part in a login, with 10 templates and a cohort of 64.
func BenchmarkLogin(b *testing.B) {
	var s Signal
	e, own, cohort := scene{}.record(), scene{}.takes(b, 10), cohortOf(b, 64)
	long, probe := scene{seconds: 60, hz: 200, onset: 47}.record(), sampleOf(b, e)
	learnt := learntCohort(b, crowd(b, 16))
	fresh, stored := s.Fingerprint(e)[0], s.Fingerprint(scene{take: 1}.record())[0]
	for _, step := range []struct {
		name string
		run  func()
	}{
		{"whole", func() { _, _ = s.Compare(sampleOf(b, e), own, cohort) }},
		{"extract", func() { s.Extract(e) }},
		{"extract_60s_200Hz", func() { s.Extract(long) }},
		{"compare", func() { _, _ = s.Compare(probe, own, cohort) }},
		{"compare_learnt", func() { _, _ = s.Compare(probe, own, learnt) }},
		{"replays", func() { s.Replays(fresh, stored) }},
	} {
		b.Run(step.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				step.run()
			}
		})
	}
}
