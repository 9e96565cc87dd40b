package scoring

import (
	"fmt"
	"strings"
	"time"

	"github.com/tacit/tacit/environment/device"
	"github.com/tacit/tacit/environment/travel"
	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/signal"
)

// Login is one login whose code was right.
type Login struct {
	// ID is unique among the user's logins.
	ID string
	// Time may be zero; travel and trust then abstain.
	Time time.Time
	// Evidence is nil or has been validated.
	Evidence *evidence.Evidence
	// Gates and Findings come from outside, such as from the carrier.
	Gates    []fusion.Gate
	Findings []fusion.Finding
	// Doubts are gates that fall away if behaviour speaks for the owner.
	Doubts []fusion.Gate
}

// Observation is a login reduced to what the signals need. It depends on no
// profile, so one can be judged against many, concurrently.
type Observation struct {
	engine   *Engine
	key      loginKey
	time     time.Time
	device   evidence.Device
	supply   device.Supply
	fix      travel.Fix
	readings []reading // one for each of the engine's scorers
	gates    []fusion.Gate
	doubts   []fusion.Gate
	findings []fusion.Finding
}

// reading is what one signal took from the evidence.
type reading struct {
	samples []signal.Sample
	absence signal.Absence
	prints  [][]byte
	fault   error
}

// maxModelRunes bounds the one free text that a profile keeps for display.
const maxModelRunes = 32

// Observe extracts every signal's samples from a login.
func (e *Engine) Observe(l Login) *Observation {
	o := &Observation{
		engine:   e,
		key:      keyOf(l.ID),
		time:     l.Time,
		supply:   device.SupplyOf(l.Evidence),
		fix:      travel.FixOf(l.Evidence),
		readings: make([]reading, len(e.scorers)),
		gates:    l.Gates,
		doubts:   l.Doubts,
		findings: l.Findings,
	}
	if l.Evidence != nil && l.Evidence.Device != nil {
		o.device = *l.Evidence.Device
		if runes := []rune(o.device.Model); len(runes) > maxModelRunes {
			o.device.Model = strings.TrimSpace(string(runes[:maxModelRunes]))
		}
	}
	for i, s := range e.scorers {
		o.readings[i] = s.read(l.Evidence)
	}
	return o
}

func (s *scorer) read(e *evidence.Evidence) (r reading) {
	if e == nil {
		r.absence = signal.Absence{Cause: "no_evidence", Reason: "The login came with no evidence."}
		return r
	}
	defer contain(&r.fault)
	if both, ok := s.signal.(signal.OnePass); ok {
		r.samples, r.absence, r.prints = both.ExtractAndFingerprint(e)
		return r
	}
	samples, absence := s.signal.Extract(e)
	if f, ok := s.signal.(signal.Fingerprinter); ok {
		r.prints = f.Fingerprint(e)
	}
	r.samples, r.absence = samples, absence
	return r
}

// contain, when deferred, turns a signal's panic into an error.
func contain(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("panic: %v", cause)
	}
}

// prints returns the fingerprints of all signals.
func (o *Observation) prints() []fingerprint {
	var prints []fingerprint
	for i, r := range o.readings {
		for _, data := range r.prints {
			prints = append(prints, fingerprint{o.engine.scorers[i].Name, data})
		}
	}
	return prints
}

// lesson returns what the login would teach, and whether that is anything.
func (o *Observation) lesson() (lesson, bool) {
	l := lesson{key: o.key, time: o.time, device: o.device.ID, supply: o.supply, fix: o.fix, prints: o.prints()}
	teaches := o.device.ID != ""
	for i, r := range o.readings {
		name := o.engine.scorers[i].Name
		for _, sample := range r.samples {
			l.notes = append(l.notes, note{signal: name, kind: sample.Kind, data: sample.Data})
			teaches = true
		}
		if len(r.samples) == 0 && r.fault == nil && !o.engine.scorers[i].Occasional {
			l.notes = append(l.notes, note{signal: name, kind: r.absence.Cause, absent: true})
		}
	}
	return l, teaches
}
