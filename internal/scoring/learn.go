package scoring

import (
	"slices"

	"github.com/tacit/tacit/fusion"
)

// Record notes a decision: a step-up or denial lowers trust, the recording is
// remembered against replay, and an approval teaches if mayTeach is set.
func (p *Profile) Record(a *Assessment, mayTeach bool) {
	o := a.observed
	switch a.Decision.Outcome {
	case fusion.StepUp:
		p.strike(o, fusion.SteppedUp)
	case fusion.Deny:
		p.strike(o, fusion.Denied)
	case fusion.Approve:
		if mayTeach {
			p.teach(o, a.doubted...)
		}
	}
	// A replay's original is remembered already.
	if !a.Decision.Gated(fusion.GateReplay) {
		p.remember(o)
	}
}

// Confirm applies a "genuine" verdict to a login that was decided as given. It
// withdraws the login's penalty and any fraud verdict, and teaches if mayTeach
// is set and the login was no replay. A device that was already revoked at the
// time of a login that teaches is readmitted. Confirming twice changes nothing.
func (e *Engine) Confirm(p *Profile, l Login, decided fusion.Decision, mayTeach bool) {
	p.confirm(e.Observe(l), decided, mayTeach)
}

// Enrol learns a login as if it had been assessed and then confirmed.
func (p *Profile) Enrol(o *Observation) {
	p.confirm(o, o.Assess(p, fusion.DefaultPolicy()).Decision, true)
}

func (p *Profile) confirm(o *Observation, decided fusion.Decision, mayTeach bool) {
	p.strikes = slices.DeleteFunc(p.strikes, func(s strike) bool { return s.key == o.key })
	teaches := mayTeach && !decided.Gated(fusion.GateReplay)
	switch d := p.install(o.device.ID); {
	case d == nil:
	case d.introducer == o.key && d.disowned:
		d.disowned = false
		if !teaches && !d.banned && !p.taughtBy(d.id) {
			// Only the verdict had put the device on the list.
			p.devices = slices.DeleteFunc(p.devices, func(other install) bool { return other.id == o.device.ID })
		}
	case d.revoked() && d.introducer != o.key && teaches && decided.Gated(fusion.GateRevokedDevice) && !p.learnt(o.key):
		d.introducer, d.disowned, d.banned = o.key, false, false
	}
	if teaches {
		p.restore(o)
		p.teach(o)
	}
}

// Disown applies a "fraud" verdict: it removes the login's samples, lowers trust
// and revokes a device that the login introduced, whose id it returns. The
// recording stays remembered against replay. Disowning twice changes nothing.
func (e *Engine) Disown(p *Profile, l Login) (revokedDevice string) {
	o := e.Observe(l)
	p.lessons = slices.DeleteFunc(p.lessons, func(l lesson) bool { return l.key == o.key })
	p.remember(o)
	p.strike(o, fusion.Fraud)
	if o.device.ID == "" {
		return ""
	}
	d := p.introduce(o)
	if d.introducer != o.key {
		return ""
	}
	d.disowned = true
	p.trimDevices(o.device.ID)
	return o.device.ID
}

// Reopen takes back a verdict of either kind, and leaves the login counting as its decision did.
func (e *Engine) Reopen(p *Profile, l Login, decided fusion.Decision, mayTeach bool) {
	o := e.Observe(l)
	p.lessons = slices.DeleteFunc(p.lessons, func(l lesson) bool { return l.key == o.key })
	p.strikes = slices.DeleteFunc(p.strikes, func(s strike) bool { return s.key == o.key })
	if d := p.install(o.device.ID); d != nil && d.introducer == o.key {
		p.release(d, decided.Gated(fusion.GateRevokedDevice))
	}
	again := o.Assess(p, fusion.DefaultPolicy())
	again.Decision = decided
	p.Record(again, mayTeach)
}

// release takes a device's introducer away. One that the introducer had
// readmitted is revoked again. Any other rests on its earliest lesson, and
// without one is unknown.
func (p *Profile) release(d *install, readmitted bool) {
	d.disowned = readmitted
	switch i := slices.IndexFunc(p.lessons, func(l lesson) bool { return l.device == d.id }); {
	case readmitted:
	case i >= 0:
		d.introducer, d.firstSeen = p.lessons[i].key, p.lessons[i].time
	case !d.banned:
		id := d.id
		p.devices = slices.DeleteFunc(p.devices, func(other install) bool { return other.id == id })
	}
}

// introduce returns the record of the login's device, which it makes if need be.
// Verdicts come in any order, so an earlier login takes over as the introducer
// of a device in good standing.
func (p *Profile) introduce(o *Observation) *install {
	d := p.install(o.device.ID)
	if d == nil {
		p.devices = append(p.devices, install{
			id: o.device.ID, kind: o.device.Kind, model: o.device.Model, firstSeen: o.time, introducer: o.key,
		})
		return &p.devices[len(p.devices)-1]
	}
	if !o.time.IsZero() && o.time.Before(d.firstSeen) && !d.disowned {
		d.firstSeen, d.introducer = o.time, o.key
	}
	return d
}

// teach adds the login's lesson at its place in time, unless it is there already.
// It leaves out the doubted signals' samples, and the whole lesson if there are no others.
func (p *Profile) teach(o *Observation, doubted ...string) {
	l, teaches := o.lesson()
	if len(doubted) > 0 {
		for i := range l.notes {
			if slices.Contains(doubted, l.notes[i].signal) {
				l.notes[i].data = nil
			}
		}
		teaches = slices.ContainsFunc(l.notes, func(n note) bool { return len(n.data) > 0 })
	}
	if !teaches || p.learnt(o.key) {
		return
	}
	at := len(p.lessons)
	for at > 0 && !l.time.IsZero() && p.lessons[at-1].time.After(l.time) {
		at--
	}
	p.enrolled = true
	p.lessons = slices.Insert(p.lessons, at, l)
	p.unlearnt = slices.DeleteFunc(p.unlearnt, func(s sighted) bool { return s.key == o.key })
	if l.device != "" {
		p.introduce(o)
		p.trimDevices(l.device)
	}
	p.trimLessons(o.engine.scorers)
}

// restore gives a login's lesson back the samples that it lacks, now that they are confirmed.
func (p *Profile) restore(o *Observation) {
	whole, _ := o.lesson()
	for i := range p.lessons {
		if l := &p.lessons[i]; l.key == o.key {
			for j, n := range whole.notes[:min(len(whole.notes), len(l.notes))] {
				if kept := &l.notes[j]; len(kept.data) == 0 && kept.signal == n.signal && kept.kind == n.kind {
					kept.data = n.data
				}
			}
			p.trimLessons(o.engine.scorers)
			return
		}
	}
}

func (p *Profile) taughtBy(deviceID string) bool {
	return slices.ContainsFunc(p.lessons, func(l lesson) bool { return l.device == deviceID })
}

// remember keeps the fingerprints of a login that is not a lesson.
func (p *Profile) remember(o *Observation) {
	if p.learnt(o.key) || slices.ContainsFunc(p.unlearnt, func(s sighted) bool { return s.key == o.key }) {
		return
	}
	for _, f := range o.prints() {
		p.unlearnt = append(p.unlearnt, sighted{o.key, f})
	}
	p.trimUnlearnt()
}

// strike gives the login its one strike, or raises the one that it has.
func (p *Profile) strike(o *Observation, offence fusion.Offence) {
	if o.time.IsZero() {
		return
	}
	if i := slices.IndexFunc(p.strikes, func(s strike) bool { return s.key == o.key }); i >= 0 {
		p.strikes[i].Offence = max(p.strikes[i].Offence, offence)
		return
	}
	p.strikes = append(p.strikes, strike{o.key, fusion.Strike{Time: o.time, Offence: offence}})
	p.trimStrikes(o.time)
}

// Unlearn removes everything that one signal has kept.
func (p *Profile) Unlearn(signalName string) {
	for i := range p.lessons {
		l := &p.lessons[i]
		l.notes = slices.DeleteFunc(l.notes, func(n note) bool { return n.signal == signalName })
		l.prints = slices.DeleteFunc(l.prints, func(f fingerprint) bool { return f.signal == signalName })
	}
	p.unlearnt = slices.DeleteFunc(p.unlearnt, func(s sighted) bool { return s.signal == signalName })
}
