package train

import (
	"context"
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/tacit/tacit/internal/capture"
	"github.com/tacit/tacit/internal/model"
	"github.com/tacit/tacit/internal/signal"
)

// memory is height with parameters: the people it learnt from, whom it refuses to compare.
type memory struct {
	height
	known []byte
}

func (memory) Learn(_ context.Context, people [][]signal.Sample, _ uint64, progress func(float64)) (known []byte, _ error) {
	for _, samples := range people {
		known = append(known, samples[0].Data[0])
	}
	progress(1)
	return known, nil
}

func (memory) With(known []byte) (signal.Learner, error) { return memory{known: known}, nil }

func (memory) Refresh(s signal.Sample) signal.Sample { return s }

func (m memory) Compare(probe signal.Sample, own []signal.Sample, _ signal.Cohort) (signal.Match, error) {
	if len(m.known) == 0 || slices.Contains(m.known, probe.Data[0]) || slices.Contains(m.known, own[0].Data[0]) {
		return signal.Match{}, fmt.Errorf("comparing %d with %d after learning from %v", probe.Data[0], own[0].Data[0], m.known)
	}
	return m.height.Compare(probe, own, []signal.Sample{})
}

func TestCalibrationUsesPeopleLeftOutOfLearning(t *testing.T) {
	var shares []float64
	o := Options{Progress: func(_ string, share float64) { shares = append(shares, share) }}
	m, _, err := Fit(t.Context(), &model.Model{}, []signal.Signal{memory{}}, capture.Files(heights(t, 9)), o)
	if err != nil {
		t.Fatal(err)
	}
	if got := m.Signals["height"]; len(got.Parameters) != 9 || len(got.Calibrations) != 1 {
		t.Errorf("learnt from %v, with the calibrations %v", got.Parameters, got.Calibrations)
	}
	if !slices.Equal(shares, []float64{0.25, 0.5, 0.75, 1}) {
		t.Errorf("progress went %v", shares)
	}
}

func TestParametersOfTheBaseAreKept(t *testing.T) {
	base := &model.Model{Signals: map[string]model.Fit{"height": {Parameters: []byte{80}}}}
	path := heights(t, 3)
	m, _, err := Fit(t.Context(), base, []signal.Signal{memory{}}, capture.Files(path, path), Options{})
	if err != nil {
		t.Fatal(err)
	}
	// The two files name the same three subjects, who are six people.
	if got := m.Signals["height"]; !reflect.DeepEqual(got.Parameters, []byte{80}) || len(got.Cohorts["standing"]) != 6 {
		t.Errorf("got parameters %v and a cohort of %d", got.Parameters, len(got.Cohorts["standing"]))
	}
}

func TestCautionKeepsAShareOfThePrior(t *testing.T) {
	score := func(caution float64) float64 {
		m, _, err := Fit(t.Context(), &model.Model{}, []signal.Signal{height{}}, capture.Files(heights(t, 30)), Options{Caution: caution})
		if err != nil {
			t.Fatal(err)
		}
		return m.Signals["height"].Calibrations["plain"].Apply([]float64{40})
	}
	// The prior scores everything as zero.
	if plain, cautious := score(0), score(0.75); plain > -1 || math.Abs(cautious-plain/4) > 1e-9 {
		t.Errorf("a mismatch scores %v, and %v with caution", plain, cautious)
	}
}
