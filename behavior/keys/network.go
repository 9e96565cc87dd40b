package keys

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/tacit/tacit/internal/nn"
)

// embeddingSize is the length of an embedding.
const embeddingSize = 16

// embedding is a direction, as an int8 for each dimension, that is alike for one typist.
type embedding [embeddingSize]byte

// design is the paper's two channels, keystrokes and motion, each of two convolutions
// and an LSTM, joined by a dense layer. A step is a press.
func design() nn.Design {
	channel := func(from, to int) []nn.Layer {
		return []nn.Layer{
			nn.Channels{From: from, To: to},
			nn.Conv{Width: 1, Filters: 24}, nn.ReLU{}, nn.Conv{Width: 2, Filters: 24}, nn.ReLU{},
			nn.Skip{nn.LSTM{Units: 8}}, nn.Mean{},
		}
	}
	return nn.Design{Input: nn.Shape{Steps: steps, Channels: columns}, Layers: []nn.Layer{
		nn.Beside{channel(gap, tiltX), channel(tiltX, columns)}, nn.Dense{Units: embeddingSize}, nn.Normalise{},
	}}
}

// steps is the usual length of a code. A shorter one is repeated, and a longer one cut.
const steps = 6

// scales standardises the columns of a press. A deviation of 0 marks one that the population lacked.
type scales struct{ Mean, Deviation press }

// ratios lists the columns that vary by a factor rather than by an amount.
var ratios = [...]int{gap, hold, pressure, size}

// linear returns a press with logarithms for its ratios.
func (p press) linear() press {
	for _, c := range ratios {
		p[c] = logarithm(p[c])
	}
	return p
}

func fitScales(entries []*entry) (s scales) {
	var values [columns][]float64
	for _, e := range entries {
		for _, p := range e.presses {
			for c, v := range p.linear() {
				if !math.IsNaN(v) {
					values[c] = append(values[c], v)
				}
			}
		}
	}
	for c := range values {
		if len(values[c]) > 1 {
			s.Mean[c], s.Deviation[c] = stat.MeanStdDev(values[c], nil)
		}
	}
	return s
}

// render fills the network's input from centred presses. What is missing is 0, the population's mean.
func (s *scales) render(x []float32, presses []press) {
	const reach, leastDeviation = 4, 1e-6
	clear(x)
	for step := range steps {
		for c, v := range presses[step%len(presses)].linear() {
			if s.Deviation[c] > leastDeviation && !math.IsNaN(v) {
				x[step*columns+c] = float32(max(-reach, min(reach, (v-s.Mean[c])/s.Deviation[c])))
			}
		}
	}
}

// These were chosen by the error rate on people left out of training.
const (
	batch        = 48
	learningRate = 0.01
	weightDecay  = 0.003
	margin       = 0.1
	sharpness    = 10
	// passes is how often each entry is seen, until mostSteps bounds the time.
	passes    = 20
	mostSteps = 700
	// drift is the deviation, in the population's, by which each column is shifted, as on another day.
	drift = 0.1
	// motionless is the share of examples that are shown without their motion.
	motionless = 0.25
)

// trainNetwork returns the weights of a network that tells people apart by their centred entries.
func trainNetwork(ctx context.Context, people [][]*entry, s *scales, random *rand.Rand, progress func(float64)) ([]byte, error) {
	network, err := nn.New(design(), random)
	if err != nil {
		return nil, err
	}
	entries := 0
	for _, own := range people {
		entries += len(own)
	}
	total := min(entries*passes/batch, mostSteps)
	err = network.Train(ctx, nn.Course{
		Classes: len(people), Batch: batch, Steps: total,
		Rate: learningRate, Decay: weightDecay, Margin: margin, Sharpness: sharpness,
		Example: func(x []float32) int {
			person := random.IntN(len(people))
			s.render(x, s.vary(people[person][random.IntN(len(people[person]))], random))
			return person
		},
		Progress: func(done int) { progress(float64(done) / float64(total)) },
	}, random)
	return network.Encode(), err
}

// vary returns an entry's presses as they might be for another code on another day.
func (s *scales) vary(e *entry, random *rand.Rand) []press {
	if random.Float64() < motionless {
		e = e.withoutMotion()
	}
	presses := slices.Clone(e.presses)
	rest := presses[1:] // the first press has no gap
	random.Shuffle(len(rest), func(i, j int) { rest[i], rest[j] = rest[j], rest[i] })
	for c := range columns {
		shift := drift * s.Deviation[c] * random.NormFloat64()
		for i := range presses {
			if slices.Contains(ratios[:], c) {
				presses[i][c] *= math.Exp(shift)
			} else {
				presses[i][c] += shift
			}
		}
	}
	return presses
}

// embed returns the embedding of a centred entry.
func (m *model) embed(e *entry) (v embedding) {
	var x [steps * columns]float32
	var y [embeddingSize]float32
	m.scales.render(x[:], e.presses)
	for i, value := range m.network.Run(y[:0], x[:]) {
		v[i] = byte(int8(math.Round(float64(value) * math.MaxInt8)))
	}
	return v
}

// likeness is the cosine between an embedding and the mean of others.
func (v embedding) likeness(others ...embedding) float64 {
	var dot, own, theirs int
	for i := range v {
		x, sum := int(int8(v[i])), 0
		for j := range others {
			sum += int(int8(others[j][i]))
		}
		dot, own, theirs = dot+x*sum, own+x*x, theirs+sum*sum
	}
	return float64(dot) / math.Sqrt(float64(max(1, own))*float64(max(1, theirs)))
}
