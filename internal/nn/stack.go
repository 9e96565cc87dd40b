package nn

import (
	"fmt"
	"slices"

	"gorgonia.org/gorgonia"
)

// stack is layers in their places, one after another.
type stack struct {
	stages     []stage
	output     Shape
	parameters []parameter
}

// stage is a layer whose weights are its stack's [from:to].
type stage struct {
	Layer
	in       Shape
	from, to int
}

func stackOf(in Shape, layers []Layer) (stack, error) {
	s := stack{output: in}
	for _, layer := range layers {
		out, parameters := layer.plan(s.output)
		if out.Steps < 1 || out.Channels < 1 {
			return stack{}, fmt.Errorf("%v does not suit %d steps of %d channels", layer, s.output.Steps, s.output.Channels)
		}
		s.stages = append(s.stages, stage{layer, s.output, len(s.parameters), len(s.parameters) + len(parameters)})
		s.output, s.parameters = out, append(s.parameters, parameters...)
	}
	return s, nil
}

func (s stack) run(x []float32, weights [][]float32, room *arena) []float32 {
	for _, stage := range s.stages {
		x = stage.run(x, stage.in, weights[stage.from:stage.to], room)
	}
	return x
}

func (s stack) node(g *graph, x *gorgonia.Node, weights []*gorgonia.Node) *gorgonia.Node {
	for _, stage := range s.stages {
		x = stage.node(g, x, stage.in, weights[stage.from:stage.to])
	}
	return x
}

// Skip is a skip connection: each step of its output is the input's channels,
// then those that its layers give. They must keep the number of steps.
type Skip []Layer

func (k Skip) String() string { return fmt.Sprint("skip", []Layer(k)) }

func (k Skip) beside() Beside { return Beside{nil, k} }

func (k Skip) plan(in Shape) (Shape, []parameter) { return k.beside().plan(in) }

func (k Skip) run(x []float32, in Shape, weights [][]float32, room *arena) []float32 {
	return k.beside().run(x, in, weights, room)
}

func (k Skip) node(g *graph, x *gorgonia.Node, in Shape, weights []*gorgonia.Node) *gorgonia.Node {
	return k.beside().node(g, x, in, weights)
}

// Beside gives one input to two branches. Each step of its output is the first's
// channels, then the second's. They must give the same number of steps.
type Beside [2][]Layer

func (b Beside) String() string { return fmt.Sprint("beside", b[0], b[1]) }

// branches leaves one empty if its layers do not suit the input, which plan then reports.
func (b Beside) branches(in Shape) (first, second stack) {
	first, _ = stackOf(in, b[0])
	second, _ = stackOf(in, b[1])
	return first, second
}

func (b Beside) plan(in Shape) (Shape, []parameter) {
	first, second := b.branches(in)
	if first.output.Steps != second.output.Steps {
		return Shape{}, nil
	}
	return Shape{first.output.Steps, first.output.Channels + second.output.Channels}, slices.Concat(first.parameters, second.parameters)
}

func (b Beside) run(x []float32, in Shape, weights [][]float32, room *arena) []float32 {
	first, second := b.branches(in)
	left := first.run(repeated(x, 1, room), weights, room)
	right := second.run(x, weights[len(first.parameters):], room)
	m, n := first.output.Channels, second.output.Channels
	y := room.zeros(len(left) + len(right))
	for step := range first.output.Steps {
		copy(y[step*(m+n):], left[step*m:][:m])
		copy(y[step*(m+n)+m:], right[step*n:][:n])
	}
	return y
}

func (b Beside) node(g *graph, x *gorgonia.Node, in Shape, weights []*gorgonia.Node) *gorgonia.Node {
	first, second := b.branches(in)
	rows, width := g.batch*first.output.Steps, first.output.Channels+second.output.Channels
	return g.add(
		g.scatter(first.node(g, x, weights), rows, width, func(row int) int { return row * width }),
		g.scatter(second.node(g, x, weights[len(first.parameters):]), rows, width, func(row int) int { return row*width + first.output.Channels }))
}

// Channels keeps the channels from From up to To, as the start of a branch.
type Channels struct{ From, To int }

func (c Channels) String() string { return fmt.Sprintf("channels(%d,%d)", c.From, c.To) }

func (c Channels) plan(in Shape) (Shape, []parameter) {
	if c.From < 0 || c.To > in.Channels {
		return Shape{}, nil
	}
	return Shape{in.Steps, c.To - c.From}, nil
}

func (c Channels) run(x []float32, in Shape, _ [][]float32, _ *arena) []float32 {
	width := c.To - c.From
	for step := range in.Steps {
		copy(x[step*width:], x[step*in.Channels+c.From:][:width])
	}
	return x[:in.Steps*width]
}

func (c Channels) node(g *graph, x *gorgonia.Node, in Shape, _ []*gorgonia.Node) *gorgonia.Node {
	return g.gather(x, g.batch*in.Steps, c.To-c.From, func(row int) int { return row*in.Channels + c.From })
}
