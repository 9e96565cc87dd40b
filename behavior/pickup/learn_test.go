package pickup

import (
	"bytes"
	"math"
	"testing"

	"github.com/tacit/tacit/internal/signal"
)

// crowd returns four simulated pickups by each of so many people.
func crowd(tb testing.TB, people int) (samples [][]signal.Sample) {
	tb.Helper()
	for p := range people {
		samples = append(samples, scene{person: uint64(100 + p)}.takes(tb, 4))
	}
	return samples
}

func learn(tb testing.TB, people [][]signal.Sample) []byte {
	tb.Helper()
	parameters, err := Signal{}.Learn(tb.Context(), people, 1, func(float64) {})
	if err != nil {
		tb.Fatal(err)
	}
	return parameters
}

// learntCohort returns a cohort under what its own people teach.
func learntCohort(tb testing.TB, people [][]signal.Sample) signal.Cohort {
	tb.Helper()
	return cohortUnder(tb, learn(tb, people), people)
}

func cohortUnder(tb testing.TB, parameters []byte, people [][]signal.Sample) signal.Cohort {
	tb.Helper()
	taught, err := signal.Under(Signal{}, parameters)
	if err != nil {
		tb.Fatal(err)
	}
	c, err := taught.Cohort(people)
	if err != nil {
		tb.Fatal(err)
	}
	return c
}

func TestOnlyAKindWithEnoughPeopleIsLearnt(t *testing.T) {
	tables := crowd(t, fewestPeople)
	if learn(t, tables[1:]) != nil {
		t.Error("too few people were learnt from")
	}
	pocket := scene{pitch: -1.4}.takes(t, rivals+1)
	parameters := learn(t, append(tables, pocket))
	if !bytes.Equal(parameters, learn(t, tables)) {
		t.Error("one person's pocket changed what was learnt")
	}
	if _, match := score(t, pocket[0], pocket[1:], cohortUnder(t, parameters, [][]signal.Sample{pocket})); match.Scale != withGyro.cohortScale {
		t.Errorf("a pocket is on the scale %s", match.Scale)
	}
}

func TestTheOwnersMeasuresAreNearerThanAnImpostors(t *testing.T) {
	c := learntCohort(t, crowd(t, 16))
	for _, noGyro := range []bool{false, true} {
		cosine := func(person uint64) float64 {
			_, match := score(t, sampleOf(t, scene{person: person, noGyro: noGyro}.record()), scene{person: 1}.takes(t, readyTemplates), c)
			return match.Features[len(match.Features)-1]
		}
		if owner, impostor := cosine(1), cosine(2); owner < impostor+0.3 {
			t.Errorf("no gyroscope %t: owner %.2f, impostor %.2f", noGyro, owner, impostor)
		}
	}
}

func TestOnlyAMissingGyroscopeLeavesMeasuresOut(t *testing.T) {
	flat := make(template, headerBytes+2*sensorBytes)
	for _, stored := range []template{flat, sampleOf(t, scene{}.record()).Data} {
		for s, want := range map[*sensors]int{accelOnly: 45, withGyro: measureCount} {
			var v views
			v.load(stored, s.channels)
			measures := v.measure(nil, stored, s.channels)
			for i, x := range measures {
				if len(measures) != measureCount || math.IsInf(x, 0) || math.IsNaN(x) != (i >= want) {
					t.Fatalf("%s: measure %d of %d is %v", s.scale, i, len(measures), x)
				}
			}
		}
	}
}

func TestDamageIsRefused(t *testing.T) {
	parameters := learn(t, crowd(t, fewestPeople))
	if _, err := (Signal{}).With(parameters[:len(parameters)/2]); err == nil {
		t.Error("half of the parameters were accepted")
	}
	if _, err := (Signal{}).Learn(t.Context(), [][]signal.Sample{{{Data: []byte{1}}}}, 1, func(float64) {}); err == nil {
		t.Error("a damaged template was learnt from")
	}
}
