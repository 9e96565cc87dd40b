package scoring

import (
	"fmt"
	"slices"
	"time"

	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/signal"
)

// Illustrate returns the signals' pictures of a login beside the profile as it
// is, without the login's own samples. A signal that fails gives a caption alone.
func (e *Engine) Illustrate(p *Profile, l Login) (pictures []signal.Picture) {
	o := e.Observe(l)
	user := slices.DeleteFunc(p.history(), func(l *lesson) bool { return l.key == o.key })
	for i, s := range e.scorers {
		for _, probe := range o.readings[i].samples {
			some, err := s.illustrate(l, probe, s.scope(user, user.of(o.device.ID)))
			if err != nil {
				some = []signal.Picture{{Title: s.Name, Caption: fmt.Sprintf("This could not be drawn: %v.", err)}}
			}
			pictures = append(pictures, some...)
		}
	}
	return pictures
}

func (s *scorer) illustrate(l Login, probe signal.Sample, scope history) (_ []signal.Picture, err error) {
	illustrator, ok := s.signal.(signal.Illustrator)
	if !ok {
		return nil, nil
	}
	defer contain(&err)
	return illustrator.Illustrate(l.Evidence, probe, s.templates(probe, scope))
}

// Trust returns what the trust signal would make of a login at some time.
func (p *Profile) Trust(at time.Time) fusion.Finding {
	finding, _ := (&Observation{time: at}).trust(p, len(p.history()))
	return finding
}

// Learnt reports whether the profile holds what a login taught.
func (p *Profile) Learnt(loginID string) bool { return p.learnt(keyOf(loginID)) }
