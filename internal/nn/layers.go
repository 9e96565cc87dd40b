package nn

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"
	"gorgonia.org/gorgonia"
)

// addProduct adds to y, of so many rows, the product of x and w. The rows of x
// start stride values apart.
func addProduct(y []float32, rows int, x []float32, stride int, w []float32) {
	columns := len(y) / rows
	inner := len(w) / columns
	blas32.Implementation().Sgemm(blas.NoTrans, blas.NoTrans, rows, columns, inner, 1, x, stride, w, columns, 1, y, columns)
}

// repeated returns so many copies of a row.
func repeated(row []float32, times int, room *arena) []float32 {
	y := room.zeros(times * len(row))
	for i := range times {
		copy(y[i*len(row):], row)
	}
	return y
}

// Conv is a convolution along the steps, without padding.
type Conv struct{ Width, Filters int }

func (c Conv) String() string { return fmt.Sprintf("conv(%d,%d)", c.Width, c.Filters) }

func (c Conv) plan(in Shape) (Shape, []parameter) {
	inputs := c.Width * in.Channels
	// He's variance keeps the size of a signal through a ReLU.
	return Shape{in.Steps - c.Width + 1, c.Filters},
		[]parameter{{inputs, c.Filters, 0, math.Sqrt(2 / float64(inputs))}, {1, c.Filters, 0, 0}}
}

func (c Conv) run(x []float32, in Shape, weights [][]float32, room *arena) []float32 {
	steps, tap := in.Steps-c.Width+1, in.Channels*c.Filters
	y := repeated(weights[1], steps, room)
	for i := range c.Width {
		addProduct(y, steps, x[i*in.Channels:], in.Channels, weights[0][i*tap:][:tap])
	}
	return y
}

func (c Conv) node(g *graph, x *gorgonia.Node, in Shape, weights []*gorgonia.Node) *gorgonia.Node {
	steps, span := in.Steps-c.Width+1, c.Width*in.Channels
	patches := g.gather(x, g.batch*steps, span, func(row int) int {
		return row/steps*in.Size() + row%steps*in.Channels
	})
	return g.affine(patches, weights[0], weights[1])
}

// Dense connects every value of a sequence to each unit of a single step.
type Dense struct{ Units int }

func (d Dense) String() string { return fmt.Sprintf("dense(%d)", d.Units) }

func (d Dense) over(in Shape) Conv { return Conv{in.Steps, d.Units} }

func (d Dense) plan(in Shape) (Shape, []parameter) { return d.over(in).plan(in) }

func (d Dense) run(x []float32, in Shape, weights [][]float32, room *arena) []float32 {
	return d.over(in).run(x, in, weights, room)
}

func (d Dense) node(g *graph, x *gorgonia.Node, in Shape, weights []*gorgonia.Node) *gorgonia.Node {
	return d.over(in).node(g, x, in, weights)
}

// ReLU sets negative values to zero.
type ReLU struct{}

func (ReLU) String() string { return "relu" }

func (ReLU) plan(in Shape) (Shape, []parameter) { return in, nil }

func (ReLU) run(x []float32, _ Shape, _ [][]float32, _ *arena) []float32 {
	for i, v := range x {
		x[i] = max(v, 0)
	}
	return x
}

func (ReLU) node(g *graph, x *gorgonia.Node, _ Shape, _ []*gorgonia.Node) *gorgonia.Node {
	return g.rectify(x)
}

// MaxPool keeps the larger of each pair of steps, and drops an odd last step.
type MaxPool struct{}

func (MaxPool) String() string { return "maxpool" }

func (MaxPool) plan(in Shape) (Shape, []parameter) { return Shape{in.Steps / 2, in.Channels}, nil }

func (MaxPool) run(x []float32, in Shape, _ [][]float32, room *arena) []float32 {
	y := room.zeros(in.Steps / 2 * in.Channels)
	for step := range in.Steps / 2 {
		pair := x[2*step*in.Channels:]
		for c := range in.Channels {
			y[step*in.Channels+c] = max(pair[c], pair[in.Channels+c])
		}
	}
	return y
}

func (MaxPool) node(g *graph, x *gorgonia.Node, in Shape, _ []*gorgonia.Node) *gorgonia.Node {
	steps := in.Steps / 2
	ofPair := func(which int) *gorgonia.Node {
		return g.gather(x, g.batch*steps, in.Channels, func(row int) int {
			return row/steps*in.Size() + (row%steps*2+which)*in.Channels
		})
	}
	first, second := ofPair(0), ofPair(1)
	return g.add(first, g.rectify(g.must(gorgonia.Sub(second, first))))
}

// Mean averages a sequence into a single step.
type Mean struct{}

func (Mean) String() string { return "mean" }

func (Mean) plan(in Shape) (Shape, []parameter) { return Shape{1, in.Channels}, nil }

func (Mean) run(x []float32, in Shape, _ [][]float32, room *arena) []float32 {
	y := room.zeros(in.Channels)
	for i, v := range x {
		y[i%in.Channels] += v / float32(in.Steps)
	}
	return y
}

func (Mean) node(g *graph, x *gorgonia.Node, in Shape, _ []*gorgonia.Node) *gorgonia.Node {
	sum := g.scatter(x, g.batch, in.Channels, func(row int) int { return row / in.Steps * in.Channels })
	return g.scale(sum, 1/float32(in.Steps))
}

// Normalise scales each step to a Euclidean length of one.
type Normalise struct{}

// leastSquaredLength keeps a step of zeros finite.
const leastSquaredLength = 1e-8

func (Normalise) String() string { return "normalise" }

func (Normalise) plan(in Shape) (Shape, []parameter) { return in, nil }

func (Normalise) run(x []float32, in Shape, _ [][]float32, _ *arena) []float32 {
	for step := range in.Steps {
		v := blas32.Vector{N: in.Channels, Inc: 1, Data: x[step*in.Channels:]}
		blas32.Scal(float32(1/math.Sqrt(float64(blas32.Dot(v, v))+leastSquaredLength)), v)
	}
	return x
}

func (Normalise) node(g *graph, x *gorgonia.Node, _ Shape, _ []*gorgonia.Node) *gorgonia.Node {
	return g.normalise(x)
}
