package published

import (
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"github.com/tacit/tacit/internal/nn"
)

const (
	inputs      = len(features{})
	hiddenUnits = 3
	// inputScale brings levels in dBm and angles in degrees into tanh's range.
	inputScale = 100
	// epochs and learningRate take the loss of nine captures to their own scatter.
	epochs       = 200
	learningRate = 0.01
	// initialSize is the standard deviation of the starting weights.
	initialSize = 0.1
)

// layer is a matrix in row order with one row per input, and a last row of biases.
type layer struct {
	outputs int
	weights []float64
}

func newLayer(in, out int, rng *rand.Rand) layer {
	l := layer{out, make([]float64, (in+1)*out)}
	for i := range in * out {
		l.weights[i] = initialSize * rng.NormFloat64()
	}
	return l
}

func (l layer) apply(x []float64) []float64 {
	y := make([]float64, l.outputs)
	for i, v := range append(x[:len(x):len(x)], 1) {
		floats.AddScaled(y, v, l.weights[i*l.outputs:][:l.outputs])
	}
	return y
}

// node adds the layer to x's graph. Training changes the layer's weights in place.
func (l layer) node(name string, x, ones *gorgonia.Node) (y, weights *gorgonia.Node) {
	weights = matrix(x.Graph(), name, l.weights, l.outputs)
	return gorgonia.Must(gorgonia.Mul(gorgonia.Must(gorgonia.Concat(1, x, ones)), weights)), weights
}

func matrix(g *gorgonia.ExprGraph, name string, values []float64, columns int) *gorgonia.Node {
	t := tensor.New(tensor.WithShape(len(values)/columns, columns), tensor.WithBacking(values))
	return gorgonia.NodeFromAny(g, t, gorgonia.WithName(name))
}

type autoencoder struct{ encoder, decoder layer }

// loss is equation 8.
func (a *autoencoder) loss(f features) float64 {
	x := floats.ScaleTo(make([]float64, inputs), 1.0/inputScale, f[:])
	hidden := a.encoder.apply(x)
	for i, v := range hidden {
		hidden[i] = math.Tanh(v)
	}
	miss := floats.Distance(x, a.decoder.apply(hidden), 2)
	return miss * miss
}

func trainAutoencoder(captures []features) (*autoencoder, error) {
	nn.Gorgonia.Lock()
	defer nn.Gorgonia.Unlock()
	rng := rand.New(rand.NewPCG(1, 1))
	a := &autoencoder{newLayer(inputs, hiddenUnits, rng), newLayer(hiddenUnits, inputs, rng)}

	// Gorgonia takes a matrix of one row for a vector, so each capture goes in
	// twice, which leaves the mean loss as it is.
	var rows, column []float64
	for _, f := range captures {
		rows, column = append(append(rows, f[:]...), f[:]...), append(column, 1, 1)
	}
	floats.Scale(1.0/inputScale, rows)
	g := gorgonia.NewGraph()
	x, ones := matrix(g, "x", rows, inputs), matrix(g, "ones", column, 1)
	hidden, encoder := a.encoder.node("encoder", x, ones)
	output, decoder := a.decoder.node("decoder", gorgonia.Must(gorgonia.Tanh(hidden)), ones)
	loss := gorgonia.Must(gorgonia.Mean(gorgonia.Must(gorgonia.Square(gorgonia.Must(gorgonia.Sub(output, x))))))
	if _, err := gorgonia.Grad(loss, encoder, decoder); err != nil {
		return nil, fmt.Errorf("differentiating the autoencoder: %w", err)
	}

	machine := gorgonia.NewTapeMachine(g, gorgonia.BindDualValues(encoder, decoder))
	defer machine.Close()
	solver := gorgonia.NewAdamSolver(gorgonia.WithLearnRate(learningRate))
	for range epochs {
		if err := machine.RunAll(); err != nil {
			return nil, fmt.Errorf("running the autoencoder: %w", err)
		}
		if err := solver.Step([]gorgonia.ValueGrad{encoder, decoder}); err != nil {
			return nil, fmt.Errorf("training the autoencoder: %w", err)
		}
		machine.Reset()
	}
	return a, nil
}
