// Package embedding maps a window of walking to a direction that is alike for one
// walker, with three convolutions and a stacked LSTM. One network serves phones,
// tablets and watches, and people whom it was not trained on.
package embedding

import (
	"crypto/sha256"
	"math"

	"github.com/tacit/tacit/internal/nn"
)

const (
	// Size is the length of a Vector.
	Size = 32
	// servedFrames is four strides or so, which is about all of a window.
	servedFrames = 100
)

// design pools before each ReLU, which gives the same result for half the work.
// The skip around the LSTM makes it learn much faster from few people.
// The mean over time lets it train on short cuts and serve whole windows.
func design(frames int) nn.Design {
	return nn.Design{Input: nn.Shape{Steps: frames, Channels: channels}, Layers: []nn.Layer{
		nn.Conv{Width: 5, Filters: 24}, nn.MaxPool{}, nn.ReLU{},
		nn.Conv{Width: 5, Filters: 32}, nn.MaxPool{}, nn.ReLU{},
		nn.Conv{Width: 3, Filters: 64}, nn.MaxPool{}, nn.ReLU{},
		nn.Skip{nn.LSTM{Units: 16}, nn.LSTM{Units: 16}}, nn.Mean{},
		nn.Dense{Units: Size}, nn.Normalise{},
	}}
}

// Tag names a network by its weights. Only vectors with one tag can be compared.
type Tag [4]byte

// Network is a trained embedding. It is safe for concurrent use.
type Network struct {
	Tag Tag
	net *nn.Network
}

// Load returns the network whose weights Train gave.
func Load(weights []byte) (*Network, error) {
	net, err := nn.Decode(design(servedFrames), weights)
	if err != nil {
		return nil, err
	}
	sum := sha256.Sum256(weights)
	return &Network{Tag(sum[:]), net}, nil
}

// Vector is a direction, as an int8 for each dimension.
type Vector [Size]byte

// Embed returns a walk's vector.
func (n *Network) Embed(w Walk) Vector {
	var x [servedFrames * channels]float32
	var y [Size]float32
	w.render(x[:], asRecorded)
	var v Vector
	for i, value := range n.net.Run(y[:0], x[:]) {
		v[i] = byte(int8(math.Round(float64(value) * math.MaxInt8)))
	}
	return v
}

// LogDistance is the logarithm of one less the cosine between two vectors.
func LogDistance(a, b *Vector) float64 {
	// least is about the distance between two windows of one steady walk, below
	// which being nearer says no more.
	const least = 0.05
	var ab, aa, bb int
	for i := range a {
		x, y := int(int8(a[i])), int(int8(b[i]))
		ab, aa, bb = ab+x*y, aa+x*x, bb+y*y
	}
	return math.Log(1 - float64(ab)/math.Sqrt(float64(max(aa, 1))*float64(max(bb, 1))) + least)
}
