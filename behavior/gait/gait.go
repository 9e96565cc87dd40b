// Package gait tells the owner from an impostor by how they walk. It averages the
// strides in five seconds of a phone's, tablet's or watch's motion, and correlates
// that mean stride with earlier ones over every phase and heading.
package gait

import (
	"fmt"
	"strings"

	"github.com/tacit/tacit/behavior/gait/embedding"
	"github.com/tacit/tacit/behavior/gait/walk"
	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/signal"
)

// Name is the signal's name.
const Name = "gait"

const (
	readySamples = 3
	keptSamples  = 11
	// heldSway, in m/s², parts a device that an arm holds steady to be read from one
	// that swings with a leg or an arm. The two show different strides of one walk.
	heldSway = 1.2
	// neighbourSway is the ratio within which two sways may be one way of carrying.
	neighbourSway = 1.5
)

// The ways of carrying a device.
const (
	held    = "held"
	carried = "carried"
)

// sources lists the devices that are read, in the order of their samples.
var sources = [...]evidence.Kind{evidence.Phone, evidence.Tablet, evidence.Watch}

// Signal is the gait signal. The zero value has the template and no network.
type Signal struct{ network *embedding.Network }

var (
	_ signal.Signal   = Signal{}
	_ signal.Bordered = Signal{}
)

// Traits returns the signal's constants.
func (Signal) Traits() signal.Traits {
	return signal.Traits{
		Name:          Name,
		Occasional:    true,
		Ready:         readySamples,
		Keep:          keptSamples,
		Floor:         floor,
		LearningFloor: learningFloor,
		Ceiling:       ceiling,
		Priors:        addNetworkPriors(priors()),
	}
}

// Extract returns a sample for each source that was walking. Its kind is the source
// and the way of carrying it, as in "phone/carried" or "tablet/held".
func (g Signal) Extract(e *evidence.Evidence) ([]signal.Sample, signal.Absence) {
	var samples []signal.Sample
	absence := walk.NoMotion
	for _, source := range sources {
		if w, why := walk.Find(e, source); w != nil {
			s, way := encode(w), carried
			if source != evidence.Watch && s.sway() < heldSway {
				way = held
			}
			sample := g.Refresh(signal.Sample{Kind: string(source) + "/" + way, Data: s})
			sample.Motion = signal.Span{Source: source, FromMS: w.FromMS, ToMS: w.ToMS}
			samples = append(samples, sample)
		} else if absence == walk.NoMotion {
			absence = why
		}
	}
	if len(samples) > 0 {
		return samples, signal.Absence{}
	}
	return nil, absence
}

// Neighbours reports whether two samples of one source sway about as much,
// whichever side of the border between held and carried they fell.
func (Signal) Neighbours(probe, stored signal.Sample) bool {
	a, b := sample(probe.Data), sample(stored.Data)
	if sourceOf(probe.Kind) != sourceOf(stored.Kind) || a.check() != nil || b.check() != nil {
		return false
	}
	x, y := a.sway(), b.sway()
	return max(x, y) < neighbourSway*min(x, y)
}

func sourceOf(kind string) string {
	source, _, _ := strings.Cut(kind, "/")
	return source
}

// Explain says how the walk compares with the owner's earlier ones.
func (Signal) Explain(match signal.Match, score float64) string {
	earlier := "one earlier walk"
	if n, _ := match.Detail.(int); n > 1 {
		earlier = fmt.Sprintf("%d earlier walks", n)
	}
	return fmt.Sprintf("The stride that the %s felt %s the owner's %s.", sourceOf(match.Kind), signal.Likeness(score), earlier)
}
