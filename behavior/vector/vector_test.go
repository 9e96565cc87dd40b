package vector

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

const testWidth = 12

// crowd simulates people who differ in the even measurements alone, in skewed units.
func crowd(seed uint64, people, samples int) [][]Vector {
	random := rand.New(rand.NewPCG(seed, 1))
	all := make([][]Vector, people)
	for p := range all {
		centre := make(Vector, testWidth)
		for j := 0; j < testWidth; j += 2 {
			centre[j] = 1.5 * random.NormFloat64()
		}
		for range samples {
			v := make(Vector, testWidth)
			for j := range v {
				v[j] = math.Exp((centre[j] + random.NormFloat64()) / 4)
			}
			all[p] = append(all[p], v)
		}
	}
	return all
}

// separation returns how often an owner's probe outscores an impostor's, among strangers to the model.
func separation(score func(probe Vector, own []Vector) float64) float64 {
	people, right := crowd(2, 60, 9), 0.0
	for p, person := range people {
		if score(person[8], person[:8]) > score(people[(p+1)%len(people)][8], person[:8]) {
			right++
		}
	}
	return right / float64(len(people))
}

func learnt(t *testing.T, r Recipe) *Model {
	t.Helper()
	m, err := Learn(r, crowd(1, 40, 12), 7)
	if err != nil {
		t.Fatal(err)
	}
	data, err := m.Encode()
	if err != nil {
		t.Fatal(err)
	}
	if m, err = DecodeModel(data, testWidth); err != nil {
		t.Fatal(err)
	}
	return m
}

func TestEveryScorerTellsStrangersApart(t *testing.T) {
	for name, c := range map[string]struct {
		recipe Recipe
		pick   func(Scores) float64
	}{
		"PLDA":       {Recipe{Shrink: 0.2}, func(s Scores) float64 { return s.PLDA }},
		"nearest":    {Recipe{Shrink: 0.2}, func(s Scores) float64 { return s.Nearest - s.ProbeCohort }},
		"forest":     {Recipe{Judge: Forest, Select: 6}, func(s Scores) float64 { return s.Judge }},
		"forest+PCA": {Recipe{Judge: Forest, Select: 6, Components: 5}, func(s Scores) float64 { return s.Judge }},
		"SVM":        {Recipe{Judge: SVM, Select: 6}, func(s Scores) float64 { return s.Judge }},
	} {
		m := learnt(t, c.recipe)
		cohort := m.Cohort(crowd(3, 32, 2))
		if got := separation(func(probe Vector, own []Vector) float64 {
			scores, err := m.Compare(probe, own, cohort)
			if err != nil {
				t.Fatal(err)
			}
			return c.pick(scores)
		}); got < 0.85 {
			t.Errorf("%s ranks the owner first %.0f%% of the time", name, 100*got)
		}
	}
	if got := separation(func(probe Vector, own []Vector) float64 {
		distance, _ := Distance(probe, own, slices.Repeat([]float64{0.2}, testWidth))
		return -distance
	}); got < 0.85 {
		t.Errorf("Distance ranks the owner first %.0f%% of the time", 100*got)
	}
}

func tails(t *testing.T, m *Model, probe Vector, own []Vector) float64 {
	t.Helper()
	ratio, err := m.Tails(probe, own)
	if err != nil {
		t.Fatal(err)
	}
	return ratio
}

func TestTailsForgiveOneWildMeasurement(t *testing.T) {
	m := learnt(t, Recipe{Shrink: 0.2})
	if got := separation(func(probe Vector, own []Vector) float64 { return tails(t, m, probe, own) }); got < 0.85 {
		t.Errorf("Tails ranks the owner first %.0f%% of the time", 100*got)
	}
	var normalLoss, tailsLoss float64
	for _, own := range crowd(2, 30, 8) {
		usual, wild := Mean(own), Mean(own)
		wild[0] = math.Copysign(100, 1-usual[0])
		before, _ := m.Compare(usual, own, nil)
		after, _ := m.Compare(wild, own, nil)
		normalLoss, tailsLoss = normalLoss+before.PLDA-after.PLDA, tailsLoss+tails(t, m, usual, own)-tails(t, m, wild, own)
	}
	if tailsLoss <= 0 || tailsLoss > 0.7*normalLoss {
		t.Errorf("it costs %.0f, and %.0f under a normal distribution", tailsLoss, normalLoss)
	}
}

func TestABearingIsOneAlongTheOwnersOnlySample(t *testing.T) {
	m := learnt(t, Recipe{Shrink: 0.2})
	bearing := func(probe Vector, own []Vector) float64 {
		got, err := m.Bearing(probe, own)
		if err != nil {
			t.Fatal(err)
		}
		return got
	}
	own := crowd(2, 1, 1)[0]
	if same, none := bearing(own[0], own), bearing(Missing(testWidth), own); math.Abs(same-1) > 1e-6 || none != 0 {
		t.Errorf("%v with itself, and %v with no measurements", same, none)
	}
	if got := separation(bearing); got < 0.85 {
		t.Errorf("Bearing ranks the owner first %.0f%% of the time", 100*got)
	}
}

func TestSelectionKeepsWhatTellsPeopleApart(t *testing.T) {
	if got := learnt(t, Recipe{Judge: Forest, Select: 6}).Judge.Selected; !slices.Equal(got, []int{0, 2, 4, 6, 8, 10}) {
		t.Errorf("selected %v", got)
	}
}

func TestAnyGapsGiveFiniteScores(t *testing.T) {
	m, random := learnt(t, Recipe{Judge: Forest}), rand.New(rand.NewPCG(4, 4))
	cohort := m.Cohort(crowd(3, 8, 2))
	for _, person := range crowd(5, 200, 4) {
		share := random.Float64()
		for _, v := range person {
			for j := range v {
				if random.Float64() < share {
					v[j] = math.NaN()
				}
			}
		}
		s, err := m.Compare(person[0], person[1:], cohort)
		if sum := s.PLDA + s.Nearest + s.ProbeCohort + s.OwnerCohort + s.Judge + tails(t, m, person[0], person[1:]); err != nil || math.IsNaN(sum-sum) || s.Compared == 0 && sum != 0 {
			t.Fatalf("%v gave %+v, %v", person, s, err)
		}
	}
}

func TestLearningRepeatsAndNeedsPeople(t *testing.T) {
	first, _ := learnt(t, Recipe{Judge: Forest}).Encode()
	second, _ := learnt(t, Recipe{Judge: Forest}).Encode()
	if !bytes.Equal(first, second) {
		t.Error("one seed gave two models")
	}
	if _, err := DecodeModel(first, testWidth+1); err == nil {
		t.Error("a model of another width was accepted")
	}
	if m, err := Learn(Recipe{}, crowd(1, 3, 20), 1); m != nil || err != nil {
		t.Errorf("three people gave %v, %v", m, err)
	}
}

func TestSummary(t *testing.T) {
	s := Summarise([]float64{4, math.NaN(), 1, 3, 2})
	if s.Median != 2.5 || s.Q1 != 1.75 || s.Max != 4 || s.Skew != 0 || math.Abs(s.Kurtosis+1.36) > 1e-9 {
		t.Errorf("%+v", s)
	}
}
