package vector

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

const (
	// tailFreedom and tailScale give each measurement a Student's t of about unit variance.
	tailFreedom, tailScale = 6, 0.7
	// ownShare is how much of a measurement's variance is taken from the owner's own
	// samples, once they are many. They come from few sittings, so it is small.
	ownShare = 0.3
	// doubtfulSamples is how many degrees of freedom earn half of that share.
	doubtfulSamples = 2
)

// Tails returns PLDA's log-likelihood ratio with a long tail on each measurement by
// itself. A new grip moves a few measurements far and leaves the rest, which Compare
// would read as a change in all. There is at least one of the owner's vectors.
func (m *Model) Tails(probe Vector, own []Vector) (float64, error) {
	probe, own, mean, features := m.meet(probe, own)
	if len(features) == 0 {
		return 0, nil
	}
	n := m.independent(len(own))
	f, err := m.forecasts.get(append(features, int(n)), func() (*forecast, error) { return m.PLDA.forecast(features, len(m.Ranks), n) })
	if err != nil {
		return 0, err
	}
	x := probe.pick(features, nil)
	fromAnyone := f.anyone.project(x)
	floats.Sub(x, f.pull.project(mean.pick(features, nil)))
	fromOwn := f.own.project(x)

	var ratio float64
	for i, variance := range f.steadiness(own, mean, features) {
		ratio += logStudent(fromOwn[i], variance) - logStudent(fromAnyone[i], 1)
	}
	return ratio + f.narrowing, nil
}

// logStudent is the log density, less a constant.
func logStudent(x, variance float64) float64 {
	return -(math.Log(variance) + (tailFreedom+1)*math.Log1p(x*x/(tailFreedom*tailScale*variance))) / 2
}

// forecast is what PLDA expects of a person's next sample, given the mean of some.
type forecast struct {
	// pull takes that mean to the expected sample.
	pull axes
	// own whitens the departure from that, and anyone the departure from the population.
	// Of all whitenings, these keep each axis nearest to one measurement.
	own, anyone axes
	// narrowing is the log-likelihood ratio of a sample that departs from neither.
	narrowing float64
	// within is a typical person's variance along each of own's axes.
	within []float64
}

func (p plda) forecast(features []int, width int, n float64) (*forecast, error) {
	between, within := p.over(features, width)
	var total, ofMean, pull, own mat.Dense
	total.Add(between, within)
	ofMean.Scale(1/n, within)
	ofMean.Add(&ofMean, between)
	if err := pull.Solve(&ofMean, between); err != nil {
		return nil, err
	}
	own.Mul(pull.T(), between)
	own.Sub(&total, &own)

	f := &forecast{pull: rows(pull.T())}
	ownLogDet, ownErr := f.own.whiten(&own)
	totalLogDet, totalErr := f.anyone.whiten(&total)
	f.narrowing = (totalLogDet - ownLogDet) / 2
	for _, axis := range f.own {
		v := mat.NewVecDense(len(axis), axis)
		f.within = append(f.within, mat.Inner(v, within, v))
	}
	return f, errors.Join(ownErr, totalErr)
}

// steadiness returns the owner's variance along each axis, as a multiple of a typical person's.
func (f *forecast) steadiness(own []Vector, mean Vector, features []int) []float64 {
	placed := make([]Vector, len(own))
	for i, v := range own {
		placed[i] = f.own.project(v.pick(features, mean))
	}
	freedom := float64(len(own) - 1)
	share := ownShare * freedom / (freedom + doubtfulSamples)
	variances, values := make([]float64, len(features)), make([]float64, 0, len(own))
	for i := range variances {
		if variances[i] = 1 - share; freedom > 0 {
			variances[i] += share * stat.Variance(Column(values, placed, i), nil) / f.within[i]
		}
	}
	return variances
}

// whiten sets the axes to the inverse square root of a covariance, and returns its log determinant.
func (a *axes) whiten(covariance *mat.Dense) (logDet float64, err error) {
	symmetric := mat.NewSymDense(covariance.RawMatrix().Rows, covariance.RawMatrix().Data)
	var root mat.SymDense
	if err := root.PowPSD(symmetric, -0.5); err != nil {
		return 0, err
	}
	*a = rows(&root)
	logDet, _ = mat.LogDet(symmetric)
	return logDet, nil
}

func rows(m mat.Matrix) axes {
	n, _ := m.Dims()
	all := make(axes, n)
	for i := range all {
		all[i] = mat.Row(nil, i, m)
	}
	return all
}
