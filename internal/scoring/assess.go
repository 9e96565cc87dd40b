package scoring

import (
	"fmt"
	"slices"

	"github.com/tacit/tacit/environment/device"
	"github.com/tacit/tacit/environment/travel"
	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/signal"
)

// Assessment is a decision with the samples that Record may learn from it.
type Assessment struct {
	Decision fusion.Decision
	// Faults names the signals that failed.
	Faults   []string
	observed *Observation
	// doubted names the signals whose samples only a verdict may teach.
	doubted []string
}

// vouchingConduct is the score at which behaviour answers for a doubtful sample: nearly three to one.
const vouchingConduct = 1

const noProfile = "Nothing has been learnt about this user yet."

// Assess decides a login. It changes nothing. A signal that fails or panics
// becomes a gate.
func (e *Engine) Assess(p *Profile, l Login, policy fusion.Policy) *Assessment {
	return e.Observe(l).Assess(p, policy)
}

// Assess decides the observed login as that of the profile's user.
func (o *Observation) Assess(p *Profile, policy fusion.Policy) *Assessment {
	e := o.engine
	user := p.history()
	v := &view{user: user, device: user.of(o.device.ID), supply: o.supply}
	v.habits = v.device.recent().habits()
	c := fusion.Case{Profile: e.state(p, user, o.device.ID), ModelVersion: e.version}
	const unlisted = 3 // device, travel and trust
	c.Findings = make([]fusion.Finding, 0, len(e.scorers)+unlisted+len(o.findings))
	add := func(f fusion.Finding, gates []fusion.Gate) {
		c.Findings, c.Gates = append(c.Findings, f), append(c.Gates, gates...)
	}

	var weak, favour float64
	var doubted, faults []string
	for i, s := range e.scorers {
		verdict, err := s.judge(o.readings[i], v)
		if err == nil {
			err = s.checkReplay(o.readings[i].prints, o.key, p, &c)
		}
		if err != nil {
			reason := fmt.Sprintf("The %s signal failed: %v.", s.Name, err)
			add(fusion.Abstained(s.Name, reason), []fusion.Gate{{Name: fusion.GateSignalFault, Reason: reason}})
			faults = append(faults, s.Name)
			continue
		}
		add(verdict.Finding, nil)
		if s.conduct {
			c.Conduct += verdict.compared
		}
		if verdict.doubtful {
			doubted = append(doubted, s.Name)
		}
		if s.weak {
			weak += verdict.compared
		} else {
			favour += max(0, verdict.compared)
		}
	}
	if standing := p.standing(o.device.ID); p.enrolled || standing == device.Revoked {
		add(device.Judge(standing, fusion.Allowance(weak, favour)))
	} else {
		add(fusion.Abstained(device.Name, noProfile), nil)
	}
	add(travel.Judge(user.lastSighting(), travel.Sighting{Fix: o.fix, Time: o.time}), nil)
	add(o.trust(p, len(user)))
	c.Findings = append(c.Findings, o.findings...)
	c.Gates = slices.Concat(c.Gates, v.habits.Withheld(o.supply), o.gates)
	if c.Conduct <= 0 {
		c.Gates = append(c.Gates, o.doubts...)
	}

	if c.Conduct >= vouchingConduct {
		doubted = nil
	}

	if e.only != "" {
		c.Findings = slices.DeleteFunc(c.Findings, func(f fusion.Finding) bool { return f.Name != e.only })
		c.Gates = slices.DeleteFunc(c.Gates, func(g fusion.Gate) bool { return g.Name != fusion.GateSignalFault })
	}
	return &Assessment{Decision: policy.Decide(c), Faults: faults, observed: o, doubted: doubted}
}

func (o *Observation) trust(p *Profile, learnt int) (fusion.Finding, []fusion.Gate) {
	switch {
	case o.time.IsZero():
		return fusion.Abstained(fusion.TrustName, "The login has no time."), nil
	case !p.enrolled && len(p.strikes) == 0:
		return fusion.Abstained(fusion.TrustName, noProfile), nil
	}
	var penalty float64
	for _, s := range p.strikes {
		penalty += s.Penalty(o.time)
	}
	return fusion.Trust(learnt, penalty)
}

// checkReplay adds a gate to the case if a fingerprint repeats that of another
// login, learnt or not, from any device, revoked or not.
func (s *scorer) checkReplay(prints [][]byte, self loginKey, p *Profile, c *fusion.Case) (err error) {
	defer contain(&err)
	for _, probe := range prints {
		for key, stored := range p.fingerprints {
			if key != self && stored.signal == s.Name && s.signal.(signal.Fingerprinter).Replays(probe, stored.data) {
				c.Gates = append(c.Gates, fusion.Gate{
					Name:   fusion.GateReplay,
					Reason: fmt.Sprintf("The %s recording repeats the fine detail of an earlier login's.", s.Name),
				})
				return nil
			}
		}
	}
	return nil
}

// fingerprints yields every remembered fingerprint with its login.
func (p *Profile) fingerprints(yield func(loginKey, fingerprint) bool) {
	for i := range p.lessons {
		for _, f := range p.lessons[i].prints {
			if !yield(p.lessons[i].key, f) {
				return
			}
		}
	}
	for _, s := range p.unlearnt {
		if !yield(s.key, s.fingerprint) {
			return
		}
	}
}
