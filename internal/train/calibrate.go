package train

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"
	"gonum.org/v1/gonum/stat"

	"github.com/tacit/tacit/internal/signal"
)

const (
	// fewestTrials is the least of each class that a calibration is fitted on.
	fewestTrials = 10
	// shrinkage is the pull toward the prior with one person's data. It is the
	// cost, in nats a trial, of half the squared change in the score per standard
	// deviation of a feature, and it falls in proportion to the number of people.
	shrinkage = 0.1
)

// calibrate fits a logistic regression in which owners and impostors weigh the
// same, so that its log-odds are log-likelihood ratios. What it fits is a
// correction to the prior, on standardised features, with a ridge penalty.
func (t *trials) calibrate(prior signal.Calibration) (signal.Calibration, error) {
	rows := slices.Concat(t.owners, t.impostors)
	n := len(prior.Weights)
	if slices.ContainsFunc(rows, func(row []float64) bool { return len(row) != n }) {
		return prior, errors.New("the signal's features do not match its prior")
	}
	mean, deviation, column := make([]float64, n), make([]float64, n), make([]float64, len(rows))
	for j := range n {
		for i, row := range rows {
			column[i] = row[j]
		}
		if mean[j], deviation[j] = stat.MeanStdDev(column, nil); deviation[j] < 1e-9 {
			deviation[j] = math.Inf(1) // a constant feature keeps its prior weight
		}
	}
	// A row of the design is the standardised features, then 1 for the bias.
	design, offsets := make([][]float64, len(rows)), make([]float64, len(rows))
	for i, row := range rows {
		standard := floats.SubTo(make([]float64, n, n+1), row, mean)
		floats.Div(standard, deviation)
		design[i], offsets[i] = append(standard, 1), prior.Apply(row)
	}

	ridge := shrinkage * (1 + t.firmness) / float64(t.people)
	cost := func(gradient, correction []float64) float64 {
		total := ridge / 2 * floats.Dot(correction, correction)
		floats.ScaleTo(gradient, ridge, correction)
		for i, x := range design {
			sign, weight := 1.0, 0.5/float64(len(t.owners))
			if i >= len(t.owners) {
				sign, weight = -1, 0.5/float64(len(t.impostors))
			}
			margin := sign * (offsets[i] + floats.Dot(correction, x))
			total += weight * (max(0, -margin) + math.Log1p(math.Exp(-math.Abs(margin))))
			floats.AddScaled(gradient, -sign*weight/(1+math.Exp(margin)), x)
		}
		return total
	}
	unused := make([]float64, n+1)
	best, err := optimize.Minimize(optimize.Problem{
		Func: func(correction []float64) float64 { return cost(unused, correction) },
		Grad: func(gradient, correction []float64) { cost(gradient, correction) },
	}, make([]float64, n+1), &optimize.Settings{GradientThreshold: 1e-6}, &optimize.BFGS{})
	if err != nil {
		return prior, err
	}

	change := floats.DivTo(make([]float64, n), best.X[:n], deviation)
	return signal.Calibration{
		Bias:    prior.Bias + best.X[n] - floats.Dot(change, mean),
		Weights: floats.AddTo(make([]float64, n), prior.Weights, change),
	}, nil
}

// blend returns the calibration whose score is a share of the way from a's to b's.
func blend(a, b signal.Calibration, share float64) signal.Calibration {
	weights := floats.ScaleTo(make([]float64, len(a.Weights)), 1-share, a.Weights)
	floats.AddScaled(weights, share, b.Weights)
	return signal.Calibration{Bias: (1-share)*a.Bias + share*b.Bias, Weights: weights}
}
