package nn

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"gorgonia.org/gorgonia"
)

// Gorgonia admits one goroutine at a time to gorgonia, whose pools are shared by
// the whole process. Train holds it, and so must any other user of gorgonia.
var Gorgonia sync.Mutex

// Course says how to train an embedding: a network whose output is one step of
// unit length, alike for examples of one class. The loss is an additive-margin
// softmax on the cosines to a learnt centre for each class.
type Course struct {
	// Classes and Batch are at least 2.
	Classes, Batch int
	// Steps is the number of batches.
	Steps int
	// Rate is Adam's highest learning rate, and Decay the L2 penalty on the weights.
	Rate, Decay float64
	// Margin is taken from the cosine to an example's own centre, and then
	// Sharpness turns cosines into logits.
	Margin, Sharpness float32
	// Example fills x with a training example and returns its class.
	Example func(x []float32) (class int)
	// Progress, if set, is called after each step.
	Progress func(done int)
}

// warmUp is the share of the steps over which the learning rate rises. It then
// falls to zero in a straight line.
const warmUp = 0.1

// Train changes the network's weights. The same network, examples and generator
// give the same weights.
func (n *Network) Train(ctx context.Context, c Course, rng *rand.Rand) error {
	if c.Classes < 2 || c.Batch < 2 || n.output.Steps != 1 {
		return errors.New("training takes two classes, batches of two and an output of one step")
	}
	Gorgonia.Lock()
	defer Gorgonia.Unlock()
	l, err := n.lesson(c, rng)
	if err != nil {
		return err
	}
	defer l.machine.Close()
	solver := gorgonia.NewAdamSolver(gorgonia.WithL2Reg(c.Decay))
	for step := range c.Steps {
		if err := ctx.Err(); err != nil {
			return err
		}
		if _, err := l.attempt(c); err != nil {
			return err
		}
		done := (float64(step) + 0.5) / float64(c.Steps)
		gorgonia.WithLearnRate(c.Rate * min(done/warmUp, (1-done)/(1-warmUp)))(solver)
		if err := solver.Step(gorgonia.NodesToValueGrads(l.weights)); err != nil {
			return fmt.Errorf("updating the weights: %w", err)
		}
		if c.Progress != nil {
			c.Progress(step + 1)
		}
	}
	return nil
}

// lesson is a network's training graph, ready to run.
type lesson struct {
	machine gorgonia.VM
	weights gorgonia.Nodes
	// inputs and answers back the graph's batch and its one-hot classes.
	inputs, answers []float32
	loss            gorgonia.Value
}

func (n *Network) lesson(c Course, rng *rand.Rand) (*lesson, error) {
	g := &graph{ExprGraph: gorgonia.NewGraph(), batch: c.Batch}
	l := &lesson{inputs: make([]float32, c.Batch*n.design.Input.Size()), answers: make([]float32, c.Batch*c.Classes)}
	embeddings, weights := g.network(n, g.matrix(l.inputs, n.design.Input.Channels))
	width := n.output.Channels
	centres := g.matrix(parameter{c.Classes, width, 0, 1 / math.Sqrt(float64(width))}.draw(rng), width)
	l.weights = slices.Concat(weights, gorgonia.Nodes{centres})

	answers := g.matrix(l.answers, c.Classes)
	cosines := g.must(gorgonia.Mul(embeddings, g.must(gorgonia.Transpose(g.normalise(centres)))))
	logits := g.scale(g.add(cosines, g.scale(answers, -c.Margin)), c.Sharpness)
	surprise := g.must(gorgonia.Sub(g.must(gorgonia.Log(g.rowSums(g.must(gorgonia.Exp(logits))))), logits))
	loss := g.must(gorgonia.Sum(g.scale(g.times(surprise, answers), 1/float32(c.Batch))))
	gorgonia.Read(loss, &l.loss)
	if _, err := gorgonia.Grad(loss, l.weights...); err != nil {
		return nil, fmt.Errorf("differentiating the network: %w", err)
	}
	l.machine = gorgonia.NewTapeMachine(g.ExprGraph, gorgonia.BindDualValues(l.weights...))
	return l, nil
}

// attempt runs one batch, and leaves its gradients with the weights.
func (l *lesson) attempt(c Course) (float32, error) {
	clear(l.answers)
	size := len(l.inputs) / c.Batch
	for i := range c.Batch {
		l.answers[i*c.Classes:][:c.Classes][c.Example(l.inputs[i*size:][:size])] = 1
	}
	l.machine.Reset()
	if err := l.machine.RunAll(); err != nil {
		return 0, fmt.Errorf("running the network: %w", err)
	}
	loss := l.loss.Data().(float32)
	if !finite(loss) {
		return 0, errors.New("training diverged")
	}
	return loss, nil
}

func finite(x float32) bool { return !math.IsNaN(float64(x)) && !math.IsInf(float64(x), 0) }
