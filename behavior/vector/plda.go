package vector

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// plda is two-covariance probabilistic linear discriminant analysis: people differ
// by one normal distribution, and each one's samples by another. Both are row-major.
type plda struct{ Between, Within []float64 }

// fitPLDA draws both covariances a share of the way toward their diagonals.
func fitPLDA(people [][]Vector, shrink float64) plda {
	var means, residuals []Vector
	for _, person := range people {
		if len(person) < 2 {
			continue
		}
		mean, unbias := Mean(person), math.Sqrt(float64(len(person))/float64(len(person)-1))
		means = append(means, mean)
		for _, v := range person {
			residual := make(Vector, len(v))
			for j := range v {
				residual[j] = unbias * (v[j] - mean[j])
			}
			residuals = append(residuals, residual)
		}
	}
	return plda{Between: scatter(means, shrink), Within: scatter(residuals, shrink)}
}

// scatter returns the covariance about zero of vectors with gaps. Each measurement
// is scaled by its own count, which keeps the matrix positive semi-definite.
func scatter(vectors []Vector, shrink float64) []float64 {
	width := len(vectors[0])
	data := mat.NewDense(len(vectors), width, nil)
	for j := range width {
		scale := 1 / math.Sqrt(float64(len(Column(nil, vectors, j))))
		for i, v := range vectors {
			if !math.IsNaN(v[j]) {
				data.Set(i, j, scale*v[j])
			}
		}
	}
	var product mat.Dense
	product.Mul(data.T(), data)
	product.Apply(func(i, j int, x float64) float64 {
		if i == j {
			return x
		}
		return (1 - shrink) * x
	}, &product)
	return product.RawMatrix().Data
}

// space is PLDA over some of the measurements, turned so that one person's samples
// have unit variance along every axis.
type space struct {
	features []int
	axes     axes
	// between is the variance among people along each axis.
	between []float64
}

const (
	// leastWithin keeps a measurement that never varies within a person, such as the
	// handset's resolution, from deciding alone. Ranked measurements have variance 1.
	leastWithin = 0.01
	// leastBetween drops the axes along which people hardly differ.
	leastBetween = 0.02
)

// over marginalises every measurement but the features, of which there is at least one.
func (p plda) over(features []int, width int) (between, within *mat.SymDense) {
	n := len(features)
	between, within = mat.NewSymDense(n, nil), mat.NewSymDense(n, nil)
	between.SubsetSym(mat.NewSymDense(width, p.Between), features)
	within.SubsetSym(mat.NewSymDense(width, p.Within), features)
	for i := range n {
		within.SetSym(i, i, within.At(i, i)+leastWithin)
	}
	return between, within
}

func (p plda) space(features []int, width int) (*space, error) {
	n := len(features)
	between, within := p.over(features, width)
	var (
		factor                  mat.Cholesky
		whiten                  mat.TriDense
		whitened, turn, product mat.Dense
		eigen                   mat.EigenSym
	)
	if !factor.Factorize(within) {
		return nil, errors.New("the covariance within people is not positive definite")
	}
	if err := whiten.InverseTri(factor.RawU()); err != nil {
		return nil, err
	}
	whitened.Product(whiten.T(), between, &whiten)
	if !eigen.Factorize(mat.NewSymDense(n, whitened.RawMatrix().Data), true) {
		return nil, errors.New("the covariance between people has no eigenvectors")
	}
	eigen.VectorsTo(&turn)
	product.Mul(&whiten, &turn)
	s := &space{features: features}
	for i, variance := range slices.Backward(eigen.Values(nil)) {
		if variance >= leastBetween {
			s.axes, s.between = append(s.axes, mat.Col(nil, i, &product)), append(s.between, variance)
		}
	}
	return s, nil
}

// place projects ranked vectors, filling their gaps from fallback.
func (s *space) place(vectors []Vector, fallback Vector) [][]float64 {
	points := make([][]float64, len(vectors))
	for i, v := range vectors {
		points[i] = s.axes.project(v.pick(s.features, fallback))
	}
	return points
}

// ratio returns the log-likelihood ratio that a point comes from the person whose
// n samples have a given mean, rather than from anyone. Both follow Student's t
// with so many degrees of freedom, or with none a normal distribution.
func (s *space) ratio(n, freedom float64) func(point, mean []float64) float64 {
	pull, own, anyone := make([]float64, len(s.between)), make([]float64, len(s.between)), make([]float64, len(s.between))
	var constant float64
	for i, between := range s.between {
		pull[i] = n * between / (n*between + 1)
		own[i], anyone[i] = 1/(1+pull[i]/n), 1/(1+between)
		constant += math.Log(own[i] / anyone[i])
	}
	return func(point, mean []float64) float64 {
		var fromOwn, fromAnyone float64
		for i, x := range point {
			d := x - pull[i]*mean[i]
			fromOwn, fromAnyone = fromOwn+d*d*own[i], fromAnyone+x*x*anyone[i]
		}
		if freedom > 0 {
			return (constant + (freedom+float64(len(point)))*math.Log((freedom+fromAnyone)/(freedom+fromOwn))) / 2
		}
		return (constant + fromAnyone - fromOwn) / 2
	}
}
