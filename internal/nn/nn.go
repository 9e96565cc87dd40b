// Package nn describes a neural network once, as a list of layers, and derives
// two things from the description: a gorgonia graph that trains it, and a
// forward pass on gonum that serves it.
package nn

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"

	"gorgonia.org/gorgonia"
)

// Shape is the size of a sequence. Its values are laid out step by step, with
// the channels of one step side by side.
type Shape struct{ Steps, Channels int }

// Size is the number of values.
func (s Shape) Size() int { return s.Steps * s.Channels }

// Layer turns one sequence into another. A layer may hold other layers.
type Layer interface {
	// String describes the layer. Encoded weights are tied to it, so it never changes.
	fmt.Stringer
	// plan returns the output's shape, which is empty if the input is too
	// short, and the parameters that the layer needs.
	plan(in Shape) (Shape, []parameter)
	// run computes the output for one sequence. It may overwrite x.
	run(x []float32, in Shape, weights [][]float32, room *arena) []float32
	// node adds the same computation, for a batch, to a graph.
	node(g *graph, x *gorgonia.Node, in Shape, weights []*gorgonia.Node) *gorgonia.Node
}

// parameter is a matrix of weights, which start normally distributed.
type parameter struct {
	rows, columns   int
	mean, deviation float64
}

func (p parameter) draw(rng *rand.Rand) []float32 {
	values := make([]float32, p.rows*p.columns)
	for i := range values {
		values[i] = float32(p.mean + p.deviation*rng.NormFloat64())
	}
	return values
}

// Design describes a network.
type Design struct {
	Input  Shape
	Layers []Layer
}

// Network is a design with its weights. It is safe for concurrent use, except
// while it is being trained.
type Network struct {
	stack
	design  Design
	weights [][]float32
	arenas  sync.Pool
}

// New returns an untrained network.
func New(d Design, rng *rand.Rand) (*Network, error) {
	n, err := layOut(d)
	if err != nil {
		return nil, err
	}
	for _, p := range n.parameters {
		n.weights = append(n.weights, p.draw(rng))
	}
	return n, nil
}

// layOut returns a network that lacks only its weights.
func layOut(d Design) (*Network, error) {
	s, err := stackOf(d.Input, d.Layers)
	if err != nil {
		return nil, err
	}
	return &Network{stack: s, design: d, arenas: sync.Pool{New: func() any { return new(arena) }}}, nil
}

// Run appends to dst the output for x, which must have the design's input shape.
func (n *Network) Run(dst, x []float32) []float32 {
	if len(x) != n.design.Input.Size() {
		panic(fmt.Sprintf("nn: %d values for an input of %d", len(x), n.design.Input.Size()))
	}
	room := n.arenas.Get().(*arena)
	defer n.arenas.Put(room)
	*room = (*room)[:0]
	return append(dst, n.run(repeated(x, 1, room), n.weights, room)...)
}

// arena is one run's working memory. It soon grows large enough for a whole run.
type arena []float32

func (a *arena) zeros(n int) []float32 {
	from := len(*a)
	*a = slices.Grow(*a, n)[:from+n]
	block := (*a)[from : from+n : from+n]
	clear(block)
	return block
}
