package scoring

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/signal"
)

// Print is the fingerprint of a window, which its session remembers against replay.
type Print struct {
	Signal string
	Data   []byte
}

// Window is what the continuous signals make of a few seconds of a session.
type Window struct {
	Findings []fusion.Finding
	// Score is nil if no signal compared anything. Unlike at a login, nothing
	// counts for being absent: an owner may sit still for as long as they like.
	Score *float64
	// Replay is set if the window repeats a login or an earlier window, and Fault if a signal failed.
	Replay, Fault bool
	Prints        []Print
	ModelVersion  string
	observed      *Observation
}

// Watch judges a window of a session. It changes nothing.
func (e *Engine) Watch(p *Profile, recorded *evidence.Evidence, earlier []Print) *Window {
	continuous := &Engine{version: e.version, scorers: slices.DeleteFunc(slices.Clone(e.scorers), func(s *scorer) bool { return !s.continuous })}
	o := continuous.Observe(Login{Evidence: recorded})
	w, user := &Window{ModelVersion: e.version, observed: o}, p.history()
	for i, s := range continuous.scorers {
		var seen fusion.Case
		// With no device history in the view, no habit is held against the window.
		verdict, err := s.judge(o.readings[i], view{user: user, supply: o.supply})
		if err == nil {
			err = s.checkReplay(o.readings[i].prints, o.key, p, &seen)
		}
		repeats := len(seen.Gates) > 0
		if err == nil && !repeats {
			repeats, err = s.repeats(o.readings[i].prints, earlier)
		}
		if err != nil {
			w.Fault, verdict.Finding = true, fusion.Abstained(s.Name, fmt.Sprintf("The %s signal failed: %v.", s.Name, err))
		}
		if w.Findings, w.Replay = append(w.Findings, verdict.Finding), w.Replay || repeats; verdict.Score != nil {
			w.Score = new(*verdict.Score + *cmp.Or(w.Score, new(0.0)))
		}
	}
	for _, f := range o.prints() {
		w.Prints = append(w.Prints, Print{f.signal, f.data})
	}
	return w
}

func (s *scorer) repeats(prints [][]byte, earlier []Print) (found bool, err error) {
	defer contain(&err)
	return slices.ContainsFunc(earlier, func(stored Print) bool {
		return stored.Signal == s.Name && slices.ContainsFunc(prints, func(probe []byte) bool {
			return s.signal.(signal.Fingerprinter).Replays(probe, stored.Data)
		})
	}), nil
}

// Extend adds a window's samples to what a login taught, so that they go if that
// login is disowned. It reports whether there were any, and such a login.
func (e *Engine) Extend(p *Profile, loginID string, w *Window) bool {
	i := slices.IndexFunc(p.lessons, func(l lesson) bool { return l.key == keyOf(loginID) })
	more, _ := w.observed.lesson()
	if more.notes = slices.DeleteFunc(more.notes, func(n note) bool { return n.absent }); i < 0 || len(more.notes) == 0 {
		return false
	}
	p.lessons[i].notes, p.lessons[i].prints = append(p.lessons[i].notes, more.notes...), append(p.lessons[i].prints, more.prints...)
	p.trimLessons(e.scorers)
	return true
}
