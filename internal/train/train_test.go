package train

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/capture"
	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/model"
	"github.com/tacit/tacit/internal/signal"
)

// height is a signal whose sample is a person's number and a measurement, taken
// from the position. It fails if either side of a comparison is in the cohort.
type height struct{}

func (height) Traits() signal.Traits {
	return signal.Traits{Name: "height", Ready: 3, Keep: 8, Priors: map[string]signal.Calibration{"plain": {Weights: []float64{0}}}}
}

func (height) Extract(e *evidence.Evidence) ([]signal.Sample, signal.Absence) {
	return []signal.Sample{{Kind: "standing", Data: []byte{byte(e.Location.Lat), byte(e.Location.Lon)}}}, signal.Absence{}
}

func (height) Cohort(people [][]signal.Sample) (signal.Cohort, error) {
	return slices.Concat(people...), nil
}

func (height) Compare(probe signal.Sample, own []signal.Sample, cohort signal.Cohort) (signal.Match, error) {
	for _, other := range cohort.([]signal.Sample) {
		if other.Data[0] == probe.Data[0] || other.Data[0] == own[0].Data[0] {
			return signal.Match{}, fmt.Errorf("person %d is in the cohort", other.Data[0])
		}
	}
	return signal.Match{Scale: "plain", Features: []float64{math.Abs(float64(probe.Data[1]) - float64(own[0].Data[1]))}}, nil
}

func (height) Explain(signal.Match, float64) string { return "" }

// heights writes a capture file and returns its path.
func heights(t *testing.T, people int) string {
	rng := rand.New(rand.NewPCG(1, 1))
	var file []byte
	for p := range people {
		usual := 20 + rng.IntN(140)
		for i := range 10 {
			file = fmt.Appendf(file, `{"subject":"%d","session":"%d","evidence":{"location":{"lat":%d,"lon":%d}}}`+"\n", p, i/5, p, usual+rng.IntN(10))
		}
	}
	path := filepath.Join(t.TempDir(), "captures.jsonl")
	if err := os.WriteFile(path, file, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func fit(t *testing.T, people int) (*model.Model, []string, error) {
	return Fit(t.Context(), &model.Model{}, []signal.Signal{height{}}, capture.Files(heights(t, people)), Options{})
}

func TestFit(t *testing.T) {
	m, _, err := fit(t, 30)
	if err != nil {
		t.Fatal(err)
	}
	got := m.Signals["height"]
	if cohort := got.Cohorts["standing"]; len(cohort) != 30 || len(slices.Concat(cohort...)) != cohortSamples {
		t.Errorf("the cohort has %d people and %d samples", len(cohort), len(slices.Concat(cohort...)))
	}
	if c := got.Calibrations["plain"]; c.Apply([]float64{0}) < 1 || c.Apply([]float64{60}) > -2 {
		t.Errorf("the calibration is %+v", c)
	}
	if again, _, _ := fit(t, 30); !reflect.DeepEqual(m, again) {
		t.Error("the same input gave another model")
	}
}

func TestTooLittleData(t *testing.T) {
	if _, report, err := fit(t, FewestPeople-1); err == nil || !strings.Contains(report[0], "too little data for standing") {
		t.Errorf("got %q and %v", report, err)
	}
}

func TestProbesComeFromOtherSessions(t *testing.T) {
	owner := person{{session: "a"}, {session: "a"}, {session: "b"}}
	if probes, same := laterProbes(owner, 1); same || len(probes) != 1 || probes[0].session != "b" {
		t.Errorf("got %v, %v", probes, same)
	}
	if probes, same := laterProbes(owner[:2], 1); !same || len(probes) != 1 {
		t.Errorf("with one session, got %v, %v", probes, same)
	}
}

// Unit normals about 1 and -1 have the log-likelihood ratio 2x, however many of each are drawn.
func TestCalibrationFindsTheLikelihoodRatio(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	draw := func(n int, mean float64) (rows [][]float64) {
		for range n {
			rows = append(rows, []float64{mean + rng.NormFloat64(), 7})
		}
		return rows
	}
	all := trials{owners: draw(2000, 1), impostors: draw(10_000, -1), people: 500}
	prior := signal.Calibration{Bias: 0.5, Weights: []float64{0.5, 0}}
	many, err := all.calibrate(prior)
	if err != nil || math.Abs(many.Weights[0]-2) > 0.15 || many.Weights[1] != 0 || math.Abs(many.Bias) > 0.1 {
		t.Errorf("got %+v, %v", many, err)
	}
	all.people = 2
	if few, err := all.calibrate(prior); err != nil || few.Weights[0] > many.Weights[0]-0.2 || few.Weights[0] < prior.Weights[0] {
		t.Errorf("two people give %+v, %v", few, err)
	}
	all.firmness = 200
	if firm, err := all.calibrate(prior); err != nil || math.Abs(firm.Weights[0]-prior.Weights[0]) > 0.05 {
		t.Errorf("a firm prior gives %+v, %v", firm, err)
	}
}

func TestSignalsThatSayTheSameThingShareOneWeight(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 3))
	draw := func(mean float64) (rows [][]float64) {
		for range 3000 {
			twice := 2 * (mean + rng.NormFloat64())
			rows = append(rows, []float64{twice, twice, 2 * (mean + rng.NormFloat64()), 0})
		}
		return rows
	}
	d, err := Discounts(draw(1), draw(-1), 500)
	if err != nil || math.Abs(d[0]-0.5) > 0.1 || math.Abs(d[1]-0.5) > 0.1 || d[2] > 0.1 || d[3] != 0 {
		t.Errorf("got %.2f, %v", d, err)
	}
}
