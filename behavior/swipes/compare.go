package swipes

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/tacit/tacit/behavior/vector"
	"github.com/tacit/tacit/internal/signal"
)

// counts are the strokes on each side of a comparison.
type counts struct{ probe, own int }

const readyStrokes = readySamples * enoughStrokes

func (n counts) few() bool { return n.probe < enoughStrokes || n.own < readyStrokes }

// suffix ends the name of a scale for few strokes.
func (n counts) suffix() string {
	if n.probe == 1 {
		return oneSuffix
	}
	return fewSuffix
}

// confidence rises to 1 as both sides come to have enough strokes.
func (n counts) confidence() float64 {
	return min(1, float64(n.probe)/enoughStrokes) * math.Sqrt(min(1, float64(n.own)/readyStrokes))
}

// Compare measures how much nearer than a neutral distance the probe is to the owner, in the
// accelerometer and on the screen. A trained model's scores replace the second.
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
	match := signal.Match{Kind: probe.Kind, Scale: plainScale, Detail: n, Features: []float64{inHand.nearness(mean, means)}}
	if g.model == nil {
		match.Features = append(match.Features, onScreen.nearness(mean, means))
	} else if err := g.addModel(&match, g.norms.standardise(p)[0], g.norms.standardise(owned...), others, n.few()); err != nil {
		return match, err
	}
	if n.few() {
		match.Scale += n.suffix()
		floats.Scale(n.confidence(), match.Features)
	}
	return match, nil
}

// addModel adds the model's scores of standardised samples. Only the cosine suits few strokes.
func (g Signal) addModel(match *signal.Match, probe sample, own []sample, others signal.Cohort, few bool) error {
	cosine, err := g.byDirection(probe, total(own))
	match.Scale, match.Features = modelScale, append(match.Features, cosine-neutralCosine)
	if few || err != nil {
		return err
	}
	cohort, _ := others.(*vector.Cohort)
	s, err := g.model.Compare(probe.overall(), overalls(own), cohort)
	if match.Features = append(match.Features, s.Judge, soften(s.Nearest)); cohort != nil {
		match.Scale, match.Features = cohortScale, append(match.Features, soften(s.ProbeCohort))
	}
	return err
}

// byDirection returns the mean cosine of the probe's strokes with the owner's in the same direction.
func (g Signal) byDirection(probe, own sample) (float64, error) {
	// borrowed is the weight, in strokes, that a direction takes from its axis, and an axis from all strokes.
	const borrowed = 8
	var probes, habits []vector.Vector
	var strokes []float64
	everything := average{borrowed, own.overall()}
	for d, a := range probe {
		if a.strokes > 0 {
			axis := own[d].plus(own[opposite(d)]).plus(everything)
			habit := own[d].plus(average{borrowed, axis.mean})
			probes, habits, strokes = append(probes, a.mean), append(habits, habit.mean), append(strokes, float64(a.strokes))
		}
	}
	cosines, err := g.model.Cosines(probes, habits)
	if err != nil {
		return 0, err
	}
	return stat.Mean(cosines, strokes), nil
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
