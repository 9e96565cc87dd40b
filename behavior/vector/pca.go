package vector

import (
	"errors"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// axes are directions to project onto.
type axes [][]float64

func (a axes) project(x []float64) []float64 {
	projected := make([]float64, len(a))
	for i, axis := range a {
		projected[i] = floats.Dot(axis, x)
	}
	return projected
}

// principalAxes returns up to so many directions, along which the rows vary most.
func principalAxes(rows [][]float64, most int) (axes, error) {
	var (
		analysis   stat.PC
		directions mat.Dense
	)
	if !analysis.PrincipalComponents(mat.NewDense(len(rows), len(rows[0]), slices.Concat(rows...)), nil) {
		return nil, errors.New("the principal components did not converge")
	}
	analysis.VectorsTo(&directions)
	found := make(axes, min(most, directions.RawMatrix().Cols))
	for i := range found {
		found[i] = mat.Col(nil, i, &directions)
	}
	return found, nil
}
