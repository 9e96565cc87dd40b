package scoring

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/signal"
)

// Window is what the continuous signals make of a few seconds of a session.
type Window struct {
	Findings []fusion.Finding
	// Score is nil if no signal compared anything. Unlike at a login, nothing
	// counts for being absent: an owner may sit still for as long as they like.
	// Decisive and Weak are its two parts.
	Score, Decisive, Weak *float64
	// Replay is set if the window repeats a login or an earlier window.
	Replay bool
	// Faults names the signals that failed.
	Faults       []string
	ModelVersion string
	observed     *Observation
}

// Watch judges a window of a session, and adds it to the session's memory.
func (e *Engine) Watch(p *Profile, recorded *evidence.Evidence, memory *Memory) *Window {
	continuous := &Engine{version: e.version, scorers: slices.DeleteFunc(slices.Clone(e.scorers), func(s *scorer) bool { return !s.continuous })}
	o := continuous.Observe(Login{Evidence: recorded})
	w, user := &Window{ModelVersion: e.version, observed: o}, p.history()
	// With no habits in the view, no missing sensor is held against the window.
	v := &view{user: user, device: user.of(o.device.ID), supply: o.supply}
	for i, s := range continuous.scorers {
		finding, repeats, err := s.watch(&o.readings[i], o, p, v, memory)
		if err != nil {
			w.Faults, finding = append(w.Faults, s.Name), fusion.Abstained(s.Name, fmt.Sprintf("The %s signal failed: %v.", s.Name, err))
		}
		w.Findings, w.Replay, w.Score = append(w.Findings, finding), w.Replay || repeats, plus(w.Score, finding.Score)
		if s.weak {
			w.Weak = plus(w.Weak, finding.Score)
		} else {
			w.Decisive = plus(w.Decisive, finding.Score)
		}
	}
	memory.note(o.prints())
	return w
}

// plus adds scores, of which nil is none.
func plus(sum, score *float64) *float64 {
	if score == nil {
		return sum
	}
	return new(*score + *cmp.Or(sum, new(0.0)))
}

// watch judges one signal's reading of a window, and reports whether it is a replay.
func (s *scorer) watch(r *reading, o *Observation, p *Profile, v *view, memory *Memory) (_ fusion.Finding, repeats bool, err error) {
	defer contain(&err)
	if pooler, ok := s.signal.(signal.Pooler); ok && len(r.samples) > 0 {
		r.samples = memory.pool(pooler, s.Name, o.device.ID, r.samples)
		r.absence = signal.Absence{Cause: "gathering", Reason: "There is too little to judge yet, so it is carried over to the next window."}
	}
	verdict, err := s.judge(*r, v)
	if err != nil {
		return verdict.Finding, false, err
	}
	var seen fusion.Case
	err = s.checkReplay(r.prints, o.key, p, &seen)
	return verdict.Finding, len(seen.Gates) > 0 || memory.repeats(s, r.prints), err
}

// teachingWindows is how many of a session's windows each signal learns from.
// Some must, since few logins are made on the move.
const teachingWindows = 3

// Extend adds a window's samples to what a login taught, so that they go if that
// login is disowned. It reports whether there were any to add, and such a login.
func (e *Engine) Extend(p *Profile, loginID string, w *Window, memory *Memory) bool {
	i := slices.IndexFunc(p.lessons, func(l lesson) bool { return l.key == keyOf(loginID) })
	more, _ := w.observed.lesson()
	more.notes = slices.DeleteFunc(more.notes, func(n note) bool {
		unlike := func(f fusion.Finding) bool { return f.Name == n.signal && f.Score != nil && *f.Score < 0 }
		return n.absent || memory.count(n.signal) >= teachingWindows || slices.ContainsFunc(w.Findings, unlike)
	})
	if i < 0 || len(more.notes) == 0 {
		return false
	}
	for _, s := range e.scorers {
		if slices.ContainsFunc(more.notes, func(n note) bool { return n.signal == s.Name }) {
			memory.Lessons = append(memory.Lessons, s.Name)
		}
	}
	p.lessons[i].notes, p.lessons[i].prints = append(p.lessons[i].notes, more.notes...), append(p.lessons[i].prints, more.prints...)
	p.trimLessons(e.scorers)
	return true
}
