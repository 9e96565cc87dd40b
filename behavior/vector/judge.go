package vector

import (
	"math"
	"math/rand/v2"
	"slices"
)

// Classifier names a kind of judge.
type Classifier int

// The kinds of judge.
const (
	NoJudge Classifier = iota
	Forest
	SVM
)

// judge tells whether a probe and a profile are of one person, from how they
// differ. The papers train a classifier for each user; this one serves them all.
type judge struct {
	Selected []int
	// Axes, if any, are the principal components that differences are taken along.
	Axes   axes   `cbor:",omitempty"`
	Forest forest `cbor:",omitempty"`
	SVM    *svm   `cbor:",omitempty"`
}

// pair is a judge's input with its answer.
type pair struct {
	x    []float64
	same bool
}

const (
	trainingPairs = 6000
	// mostEnrolled is the longest run of samples that stands for a profile in training.
	mostEnrolled = 10
	// neutralGap stands for the gap in a measurement that one side lacks. It lies
	// between an owner's usual gap and an impostor's, in normal scores.
	neutralGap = 0.7
)

func fitJudge(r Recipe, people [][]Vector, usable []int, random *rand.Rand) (j *judge, err error) {
	j = &judge{Selected: usable}
	if r.Select > 0 {
		j.Selected = mostInformative(people, usable, r.Select)
	}
	if r.Components > 0 {
		var rows [][]float64
		for _, v := range slices.Concat(people...) {
			rows = append(rows, v.pick(j.Selected, nil))
		}
		if j.Axes, err = principalAxes(rows, r.Components); err != nil {
			return nil, err
		}
	}
	if pairs := j.draw(people, random); r.Judge == SVM {
		j.SVM = fitSVM(pairs, random)
	} else {
		j.Forest = growForest(pairs, random)
	}
	return j, nil
}

// draw pairs runs of a person's samples, in turn, with another of theirs and with a stranger's.
func (j *judge) draw(people [][]Vector, random *rand.Rand) []pair {
	pairs := make([]pair, 0, trainingPairs)
	for i := 0; len(pairs) < trainingPairs; i++ {
		owner, stranger := people[i%len(people)], people[(i+1+random.IntN(len(people)-1))%len(people)]
		n := 1 + random.IntN(min(mostEnrolled, len(owner)-1))
		from := random.IntN(len(owner) - n + 1)
		mean, other := Mean(owner[from:from+n]), (from+n+random.IntN(len(owner)-n))%len(owner)
		pairs = append(pairs, pair{j.gaps(owner[other], mean), true}, pair{j.gaps(stranger[random.IntN(len(stranger))], mean), false})
	}
	return pairs
}

// gaps returns how far a ranked probe is from the owner's mean, in each selected measurement or component.
func (j *judge) gaps(probe, mean Vector) []float64 {
	gaps := make([]float64, len(j.Selected))
	for i, feature := range j.Selected {
		if gaps[i] = probe[feature] - mean[feature]; math.IsNaN(gaps[i]) {
			gaps[i] = neutralGap
		}
	}
	if len(j.Axes) > 0 {
		gaps = j.Axes.project(gaps)
	}
	for i := range gaps {
		gaps[i] = math.Abs(gaps[i])
	}
	return gaps
}

func (j *judge) score(probe, mean Vector) float64 {
	if j.SVM != nil {
		return j.SVM.score(j.gaps(probe, mean))
	}
	return j.Forest.score(j.gaps(probe, mean))
}

// suits reports whether a stored judge can score vectors of a width.
func (j *judge) suits(width int) bool {
	inputs := len(j.Selected)
	if len(j.Axes) > 0 {
		inputs = len(j.Axes)
	}
	return !slices.ContainsFunc(j.Selected, func(feature int) bool { return feature < 0 || feature >= width }) &&
		!slices.ContainsFunc(j.Axes, func(axis []float64) bool { return len(axis) != len(j.Selected) }) &&
		j.Forest.suits(inputs) && (j.SVM == nil || j.SVM.suits(inputs))
}
