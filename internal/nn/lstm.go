package nn

import (
	"fmt"
	"math"

	"gorgonia.org/gorgonia"
)

// LSTM is a long short-term memory that gives its output at every step, so that
// two in a row are a stacked LSTM.
type LSTM struct{ Units int }

// The gates, in the order of their columns in the weights.
const (
	inputGate = iota
	forgetGate
	outputGate
	candidate
	gates
)

// forgetBias is added to the forget gate, so that an untrained cell remembers.
const forgetBias = 1

func (l LSTM) String() string { return fmt.Sprintf("lstm(%d)", l.Units) }

// plan asks for the weights of the input, of the last output, and the biases.
func (l LSTM) plan(in Shape) (Shape, []parameter) {
	width, deviation := gates*l.Units, 1/math.Sqrt(float64(in.Channels+l.Units))
	return Shape{in.Steps, l.Units},
		[]parameter{{in.Channels, width, 0, deviation}, {l.Units, width, 0, deviation}, {1, width, 0, 0}}
}

func (l LSTM) run(x []float32, in Shape, weights [][]float32, room *arena) []float32 {
	n := l.Units
	drive := repeated(weights[2], in.Steps, room)
	addProduct(drive, in.Steps, x, in.Channels, weights[0])
	y, cell := room.zeros(in.Steps*n), room.zeros(n)
	for step := range in.Steps {
		z := drive[step*gates*n:][:gates*n]
		if step > 0 {
			addProduct(z, 1, y[(step-1)*n:], n, weights[1])
		}
		for i := range n {
			cell[i] = sigmoid(z[forgetGate*n+i]+forgetBias)*cell[i] + sigmoid(z[inputGate*n+i])*tanh(z[candidate*n+i])
			y[step*n+i] = sigmoid(z[outputGate*n+i]) * tanh(cell[i])
		}
	}
	return y
}

func sigmoid(x float32) float32 { return 1 / (1 + float32(math.Exp(float64(-x)))) }

func tanh(x float32) float32 { return 2*sigmoid(2*x) - 1 }

func (l LSTM) node(g *graph, x *gorgonia.Node, in Shape, weights []*gorgonia.Node) *gorgonia.Node {
	n := l.Units
	var y, output, cell *gorgonia.Node
	for step := range in.Steps {
		now := g.gather(x, g.batch, in.Channels, func(row int) int { return row*in.Size() + step*in.Channels })
		z := g.affine(now, weights[0], weights[2])
		if step > 0 {
			z = g.add(z, g.must(gorgonia.Mul(output, weights[1])))
		}
		gate := func(which int) *gorgonia.Node {
			return g.gather(z, g.batch, n, func(row int) int { return (row*gates + which) * n })
		}
		fresh := g.times(g.must(gorgonia.Sigmoid(gate(inputGate))), g.must(gorgonia.Tanh(gate(candidate))))
		if step > 0 {
			fresh = g.add(fresh, g.times(g.must(gorgonia.Sigmoid(g.shift(gate(forgetGate), forgetBias))), cell))
		}
		cell = fresh
		output = g.times(g.must(gorgonia.Sigmoid(gate(outputGate))), g.must(gorgonia.Tanh(cell)))

		placed := g.scatter(output, g.batch*in.Steps, n, func(row int) int { return (row*in.Steps + step) * n })
		if step > 0 {
			placed = g.add(placed, y)
		}
		y = placed
	}
	return y
}
