package embedding

import (
	"context"
	"math/rand/v2"

	"github.com/tacit/tacit/internal/nn"
)

// These were chosen by the error rate on people left out of training.
const (
	// trainedFrames is a little over two strides.
	trainedFrames = 56
	batch         = 32
	learningRate  = 0.01
	weightDecay   = 0.006
	margin        = 0.1
	sharpness     = 12
	// passes is how often each walk is seen, until mostSteps bounds the time.
	passes    = 50
	mostSteps = 2400
)

// fewestWalkers is the least that can be told apart.
const fewestWalkers = 2

// Train returns the weights of a network that tells walkers apart, given at least
// one walk of each, or nil if there are too few. It reports the share that is done.
func Train(ctx context.Context, walkers [][]Walk, seed uint64, progress func(share float64)) ([]byte, error) {
	if len(walkers) < fewestWalkers {
		return nil, nil
	}
	walks := 0
	for _, own := range walkers {
		walks += len(own)
	}
	steps := min(walks*passes/batch, mostSteps)
	rng := rand.New(rand.NewPCG(seed, 0))
	net, err := nn.New(design(trainedFrames), rng)
	if err != nil {
		return nil, err
	}
	err = net.Train(ctx, nn.Course{
		Classes: len(walkers), Batch: batch, Steps: steps,
		Rate: learningRate, Decay: weightDecay, Margin: margin, Sharpness: sharpness,
		Example: func(x []float32) int {
			walker := rng.IntN(len(walkers))
			augment(x, walkers[walker][rng.IntN(len(walkers[walker]))], rng)
			return walker
		},
		Progress: func(done int) { progress(float64(done) / float64(steps)) },
	}, rng)
	if err != nil {
		return nil, err
	}
	return net.Encode(), nil
}
