package scoring

import (
	"slices"
	"time"

	"github.com/tacit/tacit/environment/device"
	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/evidence"
)

// Summary says what is enrolled, without any sample.
type Summary struct {
	State   fusion.State    `json:"state"`
	Devices []DeviceSummary `json:"devices"`
	Signals []SignalSummary `json:"signals"`
}

// DeviceSummary describes one device.
type DeviceSummary struct {
	ID        string        `json:"id"`
	Kind      evidence.Kind `json:"kind,omitzero"`
	Model     string        `json:"model,omitzero"`
	State     fusion.State  `json:"state"`
	FirstSeen time.Time     `json:"first_seen,omitzero"`
	LastSeen  time.Time     `json:"last_seen,omitzero"`
	// Logins counts the learnt logins that the profile still holds.
	Logins int `json:"logins"`
}

// SignalSummary describes one learnt signal. Revoked devices' samples are left out.
type SignalSummary struct {
	Name    string `json:"name"`
	Samples int    `json:"samples"`
	Ready   bool   `json:"ready"`
}

// Describe summarises a profile.
func (e *Engine) Describe(p *Profile) Summary {
	user := p.history()
	summary := Summary{State: e.state(p, user, ""), Devices: []DeviceSummary{}, Signals: []SignalSummary{}}
	for _, d := range p.devices {
		described := DeviceSummary{ID: d.id, Kind: d.kind, Model: d.model, State: fusion.Revoked, FirstSeen: d.firstSeen, LastSeen: d.firstSeen}
		if !d.revoked() {
			described.State = e.deviceState(user, d.id)
		}
		for _, l := range p.lessons {
			if l.device == d.id {
				described.Logins++
				described.LastSeen = l.time
			}
		}
		summary.Devices = append(summary.Devices, described)
	}
	for _, s := range e.scorers {
		described := SignalSummary{Name: s.Name}
		for n := range user.notes(s.Name) {
			if n.holds(s.Name) {
				described.Samples++
			}
		}
		described.Ready = slices.ContainsFunc(user, func(l *lesson) bool { return s.ready(user, user.of(l.device)) })
		summary.Signals = append(summary.Signals, described)
	}
	return summary
}

// state returns a known device's state, and otherwise that of the user, who is
// ready once any device is.
func (e *Engine) state(p *Profile, user history, deviceID string) fusion.State {
	switch {
	case !p.enrolled:
		return fusion.None
	case p.standing(deviceID) == device.Known:
		return e.deviceState(user, deviceID)
	case slices.ContainsFunc(p.devices, func(d install) bool { return e.deviceState(user, d.id) == fusion.Ready }):
		return fusion.Ready
	default:
		return e.deviceState(user, "")
	}
}

// deviceState is ready when each signal that the device gave in at least half of
// its recent logins has enough samples.
func (e *Engine) deviceState(user history, deviceID string) fusion.State {
	own := user.of(deviceID)
	recent := own.recent()
	lacking := func(s *scorer) bool { return 2*recent.sampled(s.Name) >= len(recent) && !s.ready(user, own) }
	if len(own) == 0 || slices.ContainsFunc(e.scorers, lacking) {
		return fusion.Learning
	}
	return fusion.Ready
}

func (s *scorer) ready(user, device history) bool {
	return s.scope(user, device).held(s.Name) >= s.Ready
}
