package nn

import (
	"fmt"
	"slices"

	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"
)

// graph builds a gorgonia graph in which a batch of sequences is a matrix with
// a row for each step, one sequence after another.
type graph struct {
	*gorgonia.ExprGraph
	batch int
	// names counts the nodes named so far. Gorgonia merges nodes with one name.
	names int
}

func (g *graph) name() string {
	g.names++
	return fmt.Sprint("n", g.names)
}

// must panics on an error, which is a layer's bug: plan has checked the shapes.
func (g *graph) must(n *gorgonia.Node, err error) *gorgonia.Node { return gorgonia.Must(n, err) }

// matrix adds a node that shares its values with the caller.
func (g *graph) matrix(values []float32, columns int) *gorgonia.Node {
	t := tensor.New(tensor.WithShape(len(values)/columns, columns), tensor.WithBacking(values))
	return gorgonia.NewMatrix(g.ExprGraph, tensor.Float32, gorgonia.WithShape(t.Shape()...), gorgonia.WithName(g.name()), gorgonia.WithValue(t))
}

// network adds a network's layers after x, and returns its output and weights.
func (g *graph) network(n *Network, x *gorgonia.Node) (y *gorgonia.Node, weights gorgonia.Nodes) {
	for i, p := range n.parameters {
		weights = append(weights, g.matrix(n.weights[i], p.columns))
	}
	return n.node(g, x, weights), weights
}

func (g *graph) add(a, b *gorgonia.Node) *gorgonia.Node { return g.must(gorgonia.Add(a, b)) }

func (g *graph) times(a, b *gorgonia.Node) *gorgonia.Node {
	return g.must(gorgonia.HadamardProd(a, b))
}

func (g *graph) shift(x *gorgonia.Node, by float32) *gorgonia.Node {
	return g.add(x, g.filled(x.Shape()[0], x.Shape()[1], by))
}

func (g *graph) scale(x *gorgonia.Node, by float32) *gorgonia.Node {
	return g.times(x, g.filled(x.Shape()[0], x.Shape()[1], by))
}

func (g *graph) filled(rows, columns int, value float32) *gorgonia.Node {
	return g.matrix(slices.Repeat([]float32{value}, rows*columns), columns)
}

func (g *graph) rectify(x *gorgonia.Node) *gorgonia.Node {
	return g.must(gorgonia.ApplyOp(wherePositive{}, x, x))
}

// affine multiplies x by the weights and adds the bias to each row.
func (g *graph) affine(x, weights, bias *gorgonia.Node) *gorgonia.Node {
	return g.add(g.must(gorgonia.Mul(x, weights)), g.gather(bias, x.Shape()[0], bias.Shape()[1], func(int) int { return 0 }))
}

// rowSums replaces each value by the sum of its row.
func (g *graph) rowSums(x *gorgonia.Node) *gorgonia.Node {
	return g.must(gorgonia.Mul(x, g.filled(x.Shape()[1], x.Shape()[1], 1)))
}

func (g *graph) normalise(x *gorgonia.Node) *gorgonia.Node {
	squared := g.shift(g.rowSums(g.must(gorgonia.Square(x))), leastSquaredLength)
	return g.must(gorgonia.HadamardDiv(x, g.must(gorgonia.Sqrt(squared))))
}

// gather returns a matrix whose every row is the run of x's values that begins at start(row).
func (g *graph) gather(x *gorgonia.Node, rows, columns int, start func(row int) int) *gorgonia.Node {
	return g.must(gorgonia.ApplyOp(&move{name: g.name(), starts: tabulate(rows, start), in: x.Shape().Clone(), out: tensor.Shape{rows, columns}}, x))
}

// scatter returns a matrix of zeros to which every row of x is added at start(row).
func (g *graph) scatter(x *gorgonia.Node, rows, columns int, start func(row int) int) *gorgonia.Node {
	in := x.Shape().Clone()
	return g.must(gorgonia.ApplyOp(&move{name: g.name(), starts: tabulate(in[0], start), in: in, out: tensor.Shape{rows, columns}, scatter: true}, x))
}

func tabulate(n int, f func(int) int) []int {
	table := make([]int, n)
	for i := range table {
		table[i] = f(i)
	}
	return table
}
