package scoring

import (
	"strconv"
	"strings"
	"testing"

	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/model"
	"github.com/tacit/tacit/internal/signal"
)

// feeler scores 1 with its stretch of motion, and 0.5 once that is taken away.
type feeler struct {
	gesture
	name     string
	from, to float64
}

func (f feeler) Traits() signal.Traits {
	return signal.Traits{Name: f.name, Ready: 1, Keep: 4, Floor: -99, Ceiling: 99, Priors: map[string]signal.Calibration{"": {Weights: []float64{1}}}}
}

func (f feeler) Extract(*evidence.Evidence) ([]signal.Sample, signal.Absence) {
	return []signal.Sample{{Data: []byte{2}, Motion: signal.Span{Source: evidence.Phone, FromMS: f.from, ToMS: f.to}}}, signal.Absence{}
}

func (feeler) Compare(probe signal.Sample, _ []signal.Sample, _ signal.Cohort) (signal.Match, error) {
	return signal.Match{Features: []float64{float64(probe.Data[0]) / 2}}, nil
}

func (feeler) Fingerprint(*evidence.Evidence) [][]byte { return nil }

type reducibleFeeler struct{ feeler }

func (reducibleFeeler) Reduce(signal.Sample) (signal.Sample, bool) {
	return signal.Sample{Data: []byte{1}}, true
}

func TestNoTwoSignalsArePaidForOneStretchOfMotion(t *testing.T) {
	engine, err := assemble([]listing{
		{signal: feeler{name: "first", to: 5000}},
		{signal: feeler{name: "same", from: 4000, to: 6000}},
		{signal: reducibleFeeler{feeler{name: "reduced", from: 4000, to: 6000}}},
		{signal: feeler{name: "later", from: 5000, to: 7000}},
	}, &model.Model{})
	if err != nil {
		t.Fatal(err)
	}
	var profile Profile
	profile.Enrol(engine.Observe(Login{ID: "a", Evidence: &evidence.Evidence{}}))
	var got strings.Builder
	for _, f := range engine.Assess(&profile, Login{ID: "b", Evidence: &evidence.Evidence{}}, fusion.DefaultPolicy()).Decision.Signals[:4] {
		if got.WriteString(" " + f.Name); f.Score != nil {
			got.WriteString("=" + strconv.FormatFloat(*f.Score, 'f', 1, 64))
		}
	}
	if want := " first=1.0 same reduced=0.5 later=1.0"; got.String() != want {
		t.Errorf("got%s, want%s", got.String(), want)
	}
}
