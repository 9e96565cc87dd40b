package swipes

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/stat"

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
	owned, err := gather(own)
	if err != nil {
		return signal.Match{}, err
	}
	if len(owned) == 0 {
		return signal.Match{}, errors.New("there is no swipes sample to compare with")
	}
	n, mean, means := counts{probe: p.strokes()}, p.overall(), overalls(owned)
	for _, s := range owned {
		n.own += s.strokes()
	}
	match := signal.Match{Kind: probe.Kind, Scale: plainScale, Detail: n, Features: []float64{
		n.confidence() * onScreen.nearness(mean, means), n.confidence() * inHand.nearness(mean, means),
	}}
	if n.few() {
		match.Scale = fewScale
	}
	if n.few() || g.model == nil {
		return match, nil
	}
	cohort, _ := others.(*vector.Cohort)
	return g.addModel(match, g.norms.standardise(p)[0], g.norms.standardise(owned...), cohort)
}

// addModel adds the model's scores of standardised samples to a match.
func (g Signal) addModel(match signal.Match, probe sample, own []sample, cohort *vector.Cohort) (signal.Match, error) {
	s, err := g.model.Compare(probe.overall(), overalls(own), cohort)
	if err != nil {
		return match, err
	}
	alike, anyWay, err := g.byDirection(probe, total(own))
	a := s.Angles
	match.Scale = modelScale
	match.Features = append(match.Features, s.Judge, soften(s.Nearest), a.Mean, alike, anyWay, a.Mean*a.ProbeLength, a.Mean*a.OwnerLength)
	if cohort != nil {
		match.Scale, match.Features = cohortScale, append(match.Features, soften(s.ProbeCohort))
	}
	return match, err
}

// byDirection returns the mean cosine of the probe's strokes with the owner's in the same
// direction, and the cosine of the whole probe with all the owner's directions weighed alike.
func (g Signal) byDirection(probe, own sample) (alike, anyWay float64, err error) {
	// borrowed is the weight, in strokes, that a direction takes from its axis, and an axis from the rest.
	const borrowed = 8
	var probes, habits []vector.Vector
	var shares []float64
	var even average
	everything := average{borrowed, own.overall()}
	for d, a := range probe {
		axis := own[d].plus(own[opposite(d)]).plus(everything)
		habit := own[d].plus(average{borrowed, axis.mean}).mean
		if even = even.plus(average{1, habit}); a.strokes > 0 {
			probes, habits, shares = append(probes, a.mean), append(habits, habit), append(shares, float64(a.strokes))
		}
	}
	cosines, err := g.model.Cosines(append(probes, probe.overall()), append(habits, even.mean))
	if err != nil {
		return 0, 0, err
	}
	return stat.Mean(cosines[:len(shares)], shares), cosines[len(shares)], nil
}

// soften shortens the tails of PLDA's ratio, which takes another day for a stranger.
func soften(ratio float64) float64 {
	const linear = 10 // nats
	return math.Asinh(ratio / linear)
}

// nearness is 0 if the two sides share none of the yardstick's measurements.
func (y *yardstick) nearness(probe vector.Vector, own []vector.Vector) float64 {
	distance, compared := vector.Distance(probe, own, y.usual)
	if compared == 0 {
		return 0
	}
	return max(-mostNearness, min(mostNearness, y.neutral-distance))
}
