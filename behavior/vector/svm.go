package vector

import (
	"math"
	"math/rand/v2"
	"slices"
)

// svm is a support vector machine with a radial basis kernel. A constant added to
// the kernel stands in for the bias.
type svm struct {
	Gamma   float64
	Support [][]float32
	Weights []float32
}

const (
	// svmPairs bounds the kernel matrix, and the cost of a score.
	svmPairs = 1200
	// svmCost is the price of a pair on the wrong side of the margin.
	svmCost = 1
	// svmSweeps bounds the passes over the pairs, which stop once none moves by svmTolerance.
	svmSweeps, svmTolerance = 100, 1e-3
)

func (s *svm) kernel(support []float32, x []float64) float64 {
	var squared float64
	for i, a := range support {
		d := float64(a) - x[i]
		squared += d * d
	}
	return 1 + math.Exp(-s.Gamma*squared)
}

// fitSVM solves the dual by coordinate descent (Hsieh et al., ICML 2008).
func fitSVM(pairs []pair, random *rand.Rand) *svm {
	pairs = pairs[:min(len(pairs), svmPairs)]
	s := &svm{Gamma: 0.5 / float64(len(pairs[0].x))}
	points, kernel := make([][]float32, len(pairs)), make([][]float64, len(pairs))
	for i, p := range pairs {
		for _, x := range p.x {
			points[i] = append(points[i], float32(x))
		}
		for _, q := range pairs {
			kernel[i] = append(kernel[i], s.kernel(points[i], q.x))
		}
	}
	weights, outputs := make([]float64, len(pairs)), make([]float64, len(pairs))
	for range svmSweeps {
		var moved float64
		for _, i := range random.Perm(len(pairs)) {
			sign := -1.0
			if pairs[i].same {
				sign = 1
			}
			step := sign*max(0, min(svmCost, sign*weights[i]+(1-sign*outputs[i])/kernel[i][i])) - weights[i]
			if step == 0 {
				continue
			}
			weights[i], moved = weights[i]+step, max(moved, math.Abs(step))
			for j, k := range kernel[i] {
				outputs[j] += step * k
			}
		}
		if moved < svmTolerance {
			break
		}
	}
	for i, weight := range weights {
		if weight != 0 {
			s.Support, s.Weights = append(s.Support, points[i]), append(s.Weights, float32(weight))
		}
	}
	return s
}

// score is positive on the side of one person, and 1 at the margin.
func (s *svm) score(x []float64) (sum float64) {
	for i, support := range s.Support {
		sum += float64(s.Weights[i]) * s.kernel(support, x)
	}
	return sum
}

func (s *svm) suits(width int) bool {
	return len(s.Weights) == len(s.Support) && !slices.ContainsFunc(s.Support, func(v []float32) bool { return len(v) != width })
}
