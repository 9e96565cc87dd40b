// Package pickup tells the owner from an impostor by how a phone is lifted, or a
// wrist turned, to read a message. It finds that movement in a recording, keeps
// it as a small template, and measures later ones against the templates by
// dynamic time warping.
package pickup

import (
	"fmt"
	"iter"
	"strings"

	"github.com/tacit/tacit/behavior/motion"
	"github.com/tacit/tacit/behavior/vector"
	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/signal"
)

// Name is the signal's name.
const Name = "pickup"

const (
	readyTemplates = 3
	keptTemplates  = 16
	// neighbourDegrees is how far apart two starting poses can be and still lead
	// to much the same movement: about what one person's grip varies by.
	neighbourDegrees = 30
	// wrist is the placement of every watch.
	wrist motion.Placement = "wrist"
)

// sources lists the devices that are read, in the order of their samples.
var sources = [...]evidence.Kind{evidence.Phone, evidence.Tablet, evidence.Watch}

// recordings yields each place where the evidence may hold a pickup.
func recordings(e *evidence.Evidence) iter.Seq2[*evidence.Evidence, evidence.Kind] {
	return func(yield func(*evidence.Evidence, evidence.Kind) bool) {
		for take := range e.Takes() {
			for _, source := range sources {
				if !yield(take, source) {
					return
				}
			}
		}
	}
}

// Signal is the pickup signal.
type Signal struct {
	// models holds what a population taught about the measures of each kind.
	models map[string]*vector.Model
}

var (
	_ signal.Learner       = Signal{}
	_ signal.Bordered      = Signal{}
	_ signal.Fingerprinter = Signal{}
	_ signal.OnePass       = Signal{}
)

// Traits returns the signal's constants.
func (Signal) Traits() signal.Traits {
	return signal.Traits{
		Name:          Name,
		Ready:         readyTemplates,
		Keep:          keptTemplates,
		Floor:         floor,
		LearningFloor: learningFloor,
		Ceiling:       ceiling,
		Priors:        priors(),
	}
}

// Extract returns a template for each take and source that has a pickup. Its kind
// is the source, the capture mode and the placement, as in "phone/natural/table".
func (g Signal) Extract(e *evidence.Evidence) ([]signal.Sample, signal.Absence) {
	samples, absence, _ := g.ExtractAndFingerprint(e)
	return samples, absence
}

// Fingerprint returns the fine detail of each pickup that Extract finds.
func (g Signal) Fingerprint(e *evidence.Evidence) [][]byte {
	_, _, prints := g.ExtractAndFingerprint(e)
	return prints
}

// ExtractAndFingerprint locates each pickup once, for its template and its fingerprint.
func (Signal) ExtractAndFingerprint(e *evidence.Evidence) (samples []signal.Sample, absence signal.Absence, prints [][]byte) {
	absence = noMotion
	for take, source := range recordings(e) {
		l, why := locate(take, source)
		if l == nil {
			if absence == noMotion {
				absence = why
			}
			continue
		}
		samples = append(samples, signal.Sample{
			Kind: string(source) + "/" + string(e.Mode()) + "/" + string(l.placement(source)),
			Data: l.encode(), Motion: l.span(source),
		})
		if f := l.fingerprint(); f != nil {
			prints = append(prints, f[:])
		}
	}
	if len(samples) > 0 {
		absence = signal.Absence{}
	}
	return samples, absence, prints
}

// Neighbours reports whether two templates of one source and mode start from
// nearly the same pose, whichever placements they were given.
func (Signal) Neighbours(probe, stored signal.Sample) bool {
	family := func(kind string) string { return kind[:strings.LastIndexByte(kind, '/')+1] }
	if family(probe.Kind) != family(stored.Kind) {
		return false
	}
	a, b := template(probe.Data), template(stored.Data)
	return a.check() == nil && b.check() == nil && a.pose().Angle(b.pose()) < neighbourDegrees
}

// Explain says how the movement compares with the owner's earlier ones.
func (Signal) Explain(match signal.Match, score float64) string {
	source, rest, _ := strings.Cut(match.Kind, "/")
	_, placement, _ := strings.Cut(rest, "/")
	movement := "was lifted from a " + placement
	switch motion.Placement(placement) {
	case motion.Hand:
		movement = "was moved in the hand"
	case wrist:
		movement = "was raised"
	}
	earlier := "one earlier pickup"
	if n, _ := match.Detail.(int); n > 1 {
		earlier = fmt.Sprintf("%d earlier pickups", n)
	}
	return fmt.Sprintf("The way the %s %s %s the owner's %s of that kind.", source, movement, signal.Likeness(score), earlier)
}
