package nn

import (
	"fmt"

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

// inner is empty if the layers do not suit the input, which plan then reports.
func (k Skip) inner(in Shape) stack {
	s, _ := stackOf(in, k)
	return s
}

func (k Skip) plan(in Shape) (Shape, []parameter) {
	s := k.inner(in)
	if s.output.Steps != in.Steps {
		return Shape{}, nil
	}
	return Shape{in.Steps, in.Channels + s.output.Channels}, s.parameters
}

func (k Skip) run(x []float32, in Shape, weights [][]float32, room *arena) []float32 {
	s := k.inner(in)
	a, b := in.Channels, s.output.Channels
	inner, y := s.run(repeated(x, 1, room), weights, room), room.zeros(in.Steps*(a+b))
	for step := range in.Steps {
		copy(y[step*(a+b):], x[step*a:][:a])
		copy(y[step*(a+b)+a:], inner[step*b:][:b])
	}
	return y
}

func (k Skip) node(g *graph, x *gorgonia.Node, in Shape, weights []*gorgonia.Node) *gorgonia.Node {
	s := k.inner(in)
	rows, width := g.batch*in.Steps, in.Channels+s.output.Channels
	return g.add(
		g.scatter(x, rows, width, func(row int) int { return row * width }),
		g.scatter(s.node(g, x, weights), rows, width, func(row int) int { return row*width + in.Channels }))
}
