package nn

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"gonum.org/v1/gonum/blas/blas32"
	"gorgonia.org/gorgonia"
	"pgregory.net/rapid"

	_ "github.com/tacit/tacit/internal/testbed/seeded"
)

var small = Design{Shape{21, 2}, []Layer{
	Conv{3, 6}, MaxPool{}, ReLU{}, Conv{2, 5}, MaxPool{}, ReLU{}, Skip{LSTM{6}, LSTM{5}}, Mean{}, Dense{4}, Normalise{},
}}

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

func noise(n int, rng *rand.Rand) []float32 { return parameter{1, n, 0, 1}.draw(rng) }

// random returns a network in which no weight, not even a bias, is zero.
func random(t interface{ Fatal(...any) }, d Design, rng *rand.Rand) *Network {
	n, err := New(d, rng)
	if err != nil {
		t.Fatal(err)
	}
	for _, weights := range n.weights {
		for i := range weights {
			weights[i] += 0.1 * float32(rng.NormFloat64())
		}
	}
	return n
}

func near(a, b []float32, within float64) bool {
	return slices.EqualFunc(a, b, func(x, y float32) bool { return math.Abs(float64(x-y)) <= within })
}

func TestGorgoniaAndGonumAgree(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		size := func(name string) int { return rapid.IntRange(2, 5).Draw(t, name) }
		layers := []Layer{Conv{size("width"), size("filters")}, MaxPool{}, ReLU{}, LSTM{size("units")}, Skip{ReLU{}, LSTM{size("units")}},
			Beside{{Channels{0, 1}, LSTM{size("units")}}, {Channels{1, 2}, Conv{1, size("filters")}}}}
		layers = append(rapid.Permutation(layers).Draw(t, "layers"), Mean{}, Dense{size("outputs")}, Normalise{})
		d := Design{Shape{10 + size("steps"), size("channels")}, layers[:rapid.IntRange(1, len(layers)).Draw(t, "depth")]}
		rng := seeded(rapid.Uint64().Draw(t, "seed"))
		n, g := random(t, d, rng), &graph{ExprGraph: gorgonia.NewGraph(), batch: size("batch")}
		batch := noise(g.batch*d.Input.Size(), rng)
		var served []float32
		for x := range slices.Chunk(batch, d.Input.Size()) {
			served = n.Run(served, x)
		}

		y, _ := g.network(n, g.matrix(batch, d.Input.Channels))
		machine := gorgonia.NewTapeMachine(g.ExprGraph)
		defer machine.Close()
		if err := machine.RunAll(); err != nil {
			t.Fatal(err)
		}
		if trained := values(y.Value()); !near(served, trained, 1e-3) {
			t.Fatalf("gonum gives %v, gorgonia %v", served, trained)
		}
	})
}

// tones is a course on noisy sine waves of three pitches.
func tones(steps int, rng *rand.Rand) Course {
	return Course{Classes: 3, Batch: 8, Steps: steps, Rate: 0.02, Margin: 0.1, Sharpness: 8, Example: func(x []float32) int {
		class, phase := rng.IntN(3), 7*rng.Float64()
		for i := range x {
			x[i] = float32(math.Sin(phase+float64(i/2)*(0.2+float64(class))) + 0.1*rng.NormFloat64())
		}
		return class
	}}
}

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	n := random(t, small, seeded(1))
	l, err := n.lesson(tones(0, nil), seeded(2))
	if err != nil {
		t.Fatal(err)
	}
	defer l.machine.Close()
	loss := func() float64 {
		v, err := l.attempt(tones(0, seeded(3)))
		if err != nil {
			t.Fatal(err)
		}
		return float64(v)
	}
	loss()
	var gradients [][]float32
	for _, w := range l.weights {
		gradient, err := w.Grad()
		if err != nil {
			t.Fatal(err)
		}
		gradients = append(gradients, slices.Clone(values(gradient)))
	}
	const nudge = 5e-4
	for p, node := range l.weights {
		weights := values(node.Value())
		for i := 0; i < len(weights); i += 7 {
			was := weights[i]
			weights[i] = was + nudge
			above := loss()
			weights[i] = was - nudge
			want := (above - loss()) / (2 * nudge)
			weights[i] = was
			if got := float64(gradients[p][i]); math.Abs(got-want) > 0.01+0.03*math.Abs(want) {
				t.Errorf("parameter %d, weight %d: gradient %v, slope %v", p, i, got, want)
			}
		}
	}
}

func TestTrainingSeparatesClassesReproducibly(t *testing.T) {
	train := func() *Network {
		rng := seeded(1)
		n := random(t, small, rng)
		if err := n.Train(t.Context(), tones(120, rng), rng); err != nil {
			t.Fatal(err)
		}
		return n
	}
	n := train()
	if !bytes.Equal(n.Encode(), train().Encode()) {
		t.Error("one seed gave two networks")
	}
	example, x := tones(0, seeded(9)).Example, make([]float32, small.Input.Size())
	for range 30 {
		first, a := example(x), n.Run(nil, x)
		second, b := example(x), n.Run(nil, x)
		if alike := blas32.Implementation().Sdot(len(a), a, 1, b, 1) > 0.9; alike != (first == second) {
			t.Errorf("class %d gives %v, and class %d gives %v", first, a, second, b)
		}
	}
}

func TestRefusals(t *testing.T) {
	if _, err := New(Design{Shape{2, 2}, []Layer{Conv{3, 2}}}, seeded(1)); err == nil {
		t.Error("a convolution wider than its input was accepted")
	}
	n := random(t, small, seeded(1))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := n.Train(ctx, tones(1, seeded(1)), seeded(1)); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled training: %v", err)
	}
	if _, err := Decode(Design{small.Input, small.Layers[:9]}, n.Encode()); err == nil {
		t.Error("another design's weights were accepted")
	}
	damaged := n.Encode()
	damaged[20]++
	if _, err := Decode(small, damaged); err == nil {
		t.Error("damaged weights were accepted")
	}
}

func TestDecodedNetworkRunsAlikeFromManyGoroutines(t *testing.T) {
	n, x := random(t, small, seeded(1)), noise(small.Input.Size(), seeded(2))
	decoded, err := Decode(small, n.Encode())
	if err != nil {
		t.Fatal(err)
	}
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			for range 50 {
				if got, want := decoded.Run(nil, x), n.Run(nil, x); !near(got, want, 0.005) {
					t.Errorf("got %v, want %v", got, want)
				}
			}
		})
	}
	group.Wait()
}

func FuzzDecode(f *testing.F) {
	d := Design{Shape{2, 2}, []Layer{Dense{2}}}
	valid := random(f, d, seeded(1)).Encode()
	f.Add(valid[:len(valid)-crc32.Size])
	f.Add([]byte{})
	f.Fuzz(func(t *testing.T, body []byte) {
		for _, data := range [][]byte{body, binary.LittleEndian.AppendUint32(slices.Clip(body), crc32.ChecksumIEEE(body))} {
			if n, err := Decode(d, data); err == nil && (!bytes.Equal(n.Encode(), data) || !finite(n.Run(nil, []float32{1, 2, 3, 4})[0])) {
				t.Errorf("%x does not survive decoding", data)
			}
		}
	})
}
