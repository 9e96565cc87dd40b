package swipes

import (
	"errors"
	"math"

	"github.com/tacit/tacit/behavior/vector"
	"github.com/tacit/tacit/internal/signal"
)

// counts are the strokes on each side of a comparison.
type counts struct{ probe, own int }

const readyStrokes = readySamples * enoughStrokes

func (n counts) few() bool { return n.probe < enoughStrokes || n.own < readyStrokes }

// confidence rises to 1 as both sides come to have enough strokes.
func (n counts) confidence() float64 {
	return min(1, float64(n.probe)/enoughStrokes) * math.Sqrt(min(1, float64(n.own)/readyStrokes))
}

// Compare measures how much nearer than a neutral distance the probe is to the owner,
// on the screen and in the accelerometer. With enough strokes, a trained model adds its scores.
func (g Signal) Compare(probe signal.Sample, own []signal.Sample, others signal.Cohort) (signal.Match, error) {
	p, err := decode(probe.Data)
	if err != nil {
		return signal.Match{}, err
	}
	owned, strokes, err := gather(own)
	if err != nil {
		return signal.Match{}, err
	}
	if len(owned) == 0 {
		return signal.Match{}, errors.New("there is no swipes sample to compare with")
	}
	n := counts{p.strokes, strokes}
	match := signal.Match{Kind: probe.Kind, Scale: plainScale, Detail: n, Features: []float64{
		n.confidence() * onScreen.nearness(p, owned), n.confidence() * inHand.nearness(p, owned),
	}}
	if n.few() {
		match.Scale = fewScale
	}
	if n.few() || g.model == nil {
		return match, nil
	}
	cohort, _ := others.(*vector.Cohort)
	s, err := g.model.Compare(p.mean, owned, cohort)
	a := s.Angles
	match.Scale = modelScale
	match.Features = append(match.Features, s.Judge, soften(s.PLDA), soften(s.Nearest), a.Mean, a.Nearest, a.Mean*a.ProbeLength, a.Mean*a.OwnerLength)
	if cohort != nil {
		match.Scale, match.Features = cohortScale, append(match.Features, soften(s.ProbeCohort), soften(s.OwnerCohort), a.Standard)
	}
	return match, err
}

// soften shortens the tails of PLDA's ratio, which takes another day for a stranger.
func soften(ratio float64) float64 {
	const linear = 10 // nats
	return math.Asinh(ratio / linear)
}

// nearness is 0 if the two sides share none of the yardstick's measurements.
func (y *yardstick) nearness(probe sample, own []vector.Vector) float64 {
	distance, compared := vector.Distance(probe.mean, own, y.usual)
	if compared == 0 {
		return 0
	}
	return max(-mostNearness, min(mostNearness, y.neutral-distance))
}
