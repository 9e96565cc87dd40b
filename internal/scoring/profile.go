package scoring

import (
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"time"

	"github.com/tacit/tacit/environment/device"
	"github.com/tacit/tacit/environment/travel"
	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/evidence"
)

// Profile is what is remembered of one user. Each entry is tied to the login
// that made it, so a verdict can take it back; places, habits, the last position
// and trust are derived when needed. The zero value is "no profile".
//
// Any number of goroutines may assess against a profile that none is changing.
type Profile struct {
	// enrolled is set by the first lesson and outlives it, so that removing a
	// thief's samples does not let the next thief enrol.
	enrolled bool
	lessons  []lesson // in login order
	devices  []install
	strikes  []strike
	// unlearnt holds the fingerprints of logins that taught nothing, oldest
	// first, apart from the lessons so that a flood of them displaces none.
	unlearnt []sighted
}

// loginKey stands for a login's id in a fixed eight bytes. It is never zero.
type loginKey uint64

func keyOf(id string) loginKey {
	sum := sha256.Sum256([]byte(id))
	return loginKey(binary.BigEndian.Uint64(sum[:]) | 1)
}

// lesson is what one login taught.
type lesson struct {
	key    loginKey
	time   time.Time
	device string // empty for the unnamed device
	supply device.Supply
	fix    travel.Fix
	notes  []note
	prints []fingerprint
}

// note is a sample, or a signal's absence with its cause in place of a kind. A
// sample that has been evicted keeps its note, without data, as a habit.
type note struct {
	signal string
	kind   string
	absent bool
	data   []byte
}

func (n *note) holds(signalName string) bool { return len(n.data) > 0 && n.signal == signalName }

type fingerprint struct {
	signal string
	data   []byte
}

// sighted is a fingerprint of a login that is not a lesson.
type sighted struct {
	key loginKey
	fingerprint
}

// install is a named device that has been learnt or revoked.
type install struct {
	id        string
	kind      evidence.Kind
	model     string
	firstSeen time.Time
	// introducer is the login that the device's standing rests on.
	introducer loginKey
	// disowned is set while the introducer is judged a fraud or its readmission
	// is taken back, and banned by Revoke. Either revokes the device.
	disowned, banned bool
}

func (d *install) revoked() bool { return d != nil && (d.disowned || d.banned) }

type strike struct {
	key loginKey
	fusion.Strike
}

// Empty reports whether the profile holds nothing worth storing.
func (p *Profile) Empty() bool {
	return !p.enrolled && len(p.devices)+len(p.strikes)+len(p.unlearnt) == 0
}

// Revoke makes a device a gate and sets its samples aside, until a login from
// it is confirmed. It reports whether the profile knows the device.
func (p *Profile) Revoke(deviceID string) bool {
	d := p.install(deviceID)
	if d != nil {
		d.banned = true
	}
	return d != nil
}

// Revoked reports whether a device is revoked, by Revoke or by a fraud verdict.
func (p *Profile) Revoked(deviceID string) bool { return p.install(deviceID).revoked() }

func (p *Profile) install(id string) *install {
	for i := range p.devices {
		if p.devices[i].id == id {
			return &p.devices[i]
		}
	}
	return nil
}

func (p *Profile) standing(deviceID string) device.Standing {
	switch d := p.install(deviceID); {
	case deviceID == "":
		return device.Missing
	case d == nil:
		return device.Unknown
	case d.revoked():
		return device.Revoked
	default:
		return device.Known
	}
}

func (p *Profile) learnt(key loginKey) bool {
	return slices.ContainsFunc(p.lessons, func(l lesson) bool { return l.key == key })
}

// history is a selection of lessons, in login order.
type history []*lesson

// history returns the lessons that count: those of no revoked device.
func (p *Profile) history() history {
	h := make(history, 0, len(p.lessons))
	for i := range p.lessons {
		if l := &p.lessons[i]; !p.Revoked(l.device) {
			h = append(h, l)
		}
	}
	return h
}

func (h history) of(deviceID string) history {
	return slices.DeleteFunc(slices.Clone(h), func(l *lesson) bool { return l.device != deviceID })
}

// habitWindow is how many of a device's logins its habits are counted over.
const habitWindow = 20

func (h history) recent() history { return h[max(0, len(h)-habitWindow):] }

func (h history) habits() device.Habits {
	habits := make(device.Habits, len(h))
	for i, l := range h {
		habits[i] = l.supply
	}
	return habits
}

// notes yields one signal's notes.
func (h history) notes(signalName string) func(func(*note) bool) {
	return func(yield func(*note) bool) {
		for _, l := range h {
			for i := range l.notes {
				if n := &l.notes[i]; n.signal == signalName && !yield(n) {
					return
				}
			}
		}
	}
}

// count returns how many lessons have a note that matches.
func (h history) count(match func(*note) bool) (n int) {
	for _, l := range h {
		for i := range l.notes {
			if match(&l.notes[i]) {
				n++
				break
			}
		}
	}
	return n
}

// held returns how many lessons hold a sample of a signal.
func (h history) held(signalName string) int {
	return h.count(func(n *note) bool { return n.holds(signalName) })
}

// sampled returns how many lessons gave a sample of a signal, evicted or not.
func (h history) sampled(signalName string) int {
	return h.count(func(n *note) bool { return n.signal == signalName && !n.absent })
}

func (h history) lastSighting() travel.Sighting {
	for _, l := range slices.Backward(h) {
		if l.fix.Known() && !l.time.IsZero() {
			return travel.Sighting{Fix: l.fix, Time: l.time}
		}
	}
	return travel.Sighting{}
}
