package nn

import (
	"hash"
	"hash/crc32"
	"io"
	"math"

	"github.com/chewxy/hm"
	"gonum.org/v1/gonum/blas/blas32"
	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"
)

// This file adds two operations to gorgonia, whose own slicing, broadcasting and
// convolution visit a tensor through an iterator, a value at a time.

var matrixType = gorgonia.TensorType{Dims: 2, Of: tensor.Float32}

// pure is an operation that leaves its inputs alone.
type pure struct{}

func (pure) ReturnsPtr() bool     { return false }
func (pure) CallsExtern() bool    { return false }
func (pure) OverwritesInput() int { return -1 }

func values(v gorgonia.Value) []float32 { return v.(*tensor.Dense).Float32s() }

func zeros(shape tensor.Shape) *tensor.Dense {
	return tensor.New(tensor.WithShape(shape...), tensor.Of(tensor.Float32))
}

// move gathers runs of values into rows, or scatters rows into runs and sums
// them where they overlap. Each is the other's derivative.
type move struct {
	pure
	name    string
	starts  []int
	in, out tensor.Shape
	scatter bool
	// result is used again by every run of the graph.
	result *tensor.Dense
}

func (m *move) String() string        { return m.name }
func (m *move) WriteHash(h hash.Hash) { _, _ = io.WriteString(h, m.name) }
func (m *move) Hashcode() uint32      { return crc32.ChecksumIEEE([]byte(m.name)) }
func (*move) Arity() int              { return 1 }
func (*move) Type() hm.Type           { return hm.NewFnType(matrixType, matrixType) }
func (*move) DiffWRT(int) []bool      { return []bool{true} }

func (m *move) InferShape(...gorgonia.DimSizer) (tensor.Shape, error) { return m.out.Clone(), nil }

func (m *move) Do(inputs ...gorgonia.Value) (gorgonia.Value, error) {
	if m.result == nil {
		m.result = zeros(m.out)
	}
	x, y := values(inputs[0]), values(m.result)
	if !m.scatter {
		width := m.out[1]
		for row, start := range m.starts {
			copy(y[row*width:][:width], x[start:])
		}
		return m.result, nil
	}
	clear(y)
	width, blas := m.in[1], blas32.Implementation()
	for row, start := range m.starts {
		blas.Saxpy(width, 1, x[row*width:], 1, y[start:], 1)
	}
	return m.result, nil
}

func (m *move) SymDiff(_ gorgonia.Nodes, _, gradient *gorgonia.Node) (gorgonia.Nodes, error) {
	back, err := gorgonia.ApplyOp(&move{name: m.name + "'", starts: m.starts, in: m.out, out: m.in, scatter: !m.scatter}, gradient)
	return gorgonia.Nodes{back}, err
}

// wherePositive gives its second input where its first is positive, and zero elsewhere.
type wherePositive struct{ pure }

func (wherePositive) String() string          { return "where positive" }
func (w wherePositive) WriteHash(h hash.Hash) { _, _ = io.WriteString(h, w.String()) }
func (w wherePositive) Hashcode() uint32      { return crc32.ChecksumIEEE([]byte(w.String())) }
func (wherePositive) Arity() int              { return 2 }
func (wherePositive) Type() hm.Type           { return hm.NewFnType(matrixType, matrixType, matrixType) }
func (wherePositive) DiffWRT(int) []bool      { return []bool{false, true} }

func (wherePositive) InferShape(inputs ...gorgonia.DimSizer) (tensor.Shape, error) {
	return inputs[0].(tensor.Shape).Clone(), nil
}

func (wherePositive) Do(inputs ...gorgonia.Value) (gorgonia.Value, error) {
	result := zeros(inputs[0].Shape())
	x, y := values(inputs[1]), values(result)
	for i, test := range values(inputs[0]) {
		// Masking by the sign bit spares a branch that cannot be predicted.
		y[i] = math.Float32frombits(math.Float32bits(x[i]) &^ uint32(int32(math.Float32bits(test))>>31))
	}
	return result, nil
}

func (w wherePositive) SymDiff(inputs gorgonia.Nodes, _, gradient *gorgonia.Node) (gorgonia.Nodes, error) {
	back, err := gorgonia.ApplyOp(w, inputs[0], gradient)
	return gorgonia.Nodes{nil, back}, err
}
