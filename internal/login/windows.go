package login

import (
	"context"
	"encoding/binary"
	"math"
	"slices"
	"time"

	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/refusal"
	"github.com/tacit/tacit/internal/store"
)

// What a session remembers, in windows. At one every five seconds, that is ten
// minutes of curve and an hour of digests.
const (
	keptReadings = 120
	keptDigests  = 720
	keptClocks   = 10
)

// teachingTime is how long a session's windows may teach. They must come while
// whoever passed the login still has the device.
const teachingTime = 2 * time.Minute

// restartMS is how near zero a window must start to be taken for a new recording.
const restartMS = 1000

// AddWindow judges a few seconds of evidence, and moves the session's trust. A
// locked session ignores it: nothing that the holder does can lift a lock.
func (s *Service) AddWindow(ctx context.Context, c Caller, id string, upload Upload) (*SessionView, error) {
	var findings []fusion.Finding
	view, err := s.changeSession(ctx, c, id, func(st *step, session *store.Session) (err error) {
		if session.StatusAt(st.now) == store.Ended {
			return refusal.New(refusal.SessionEnded, "the session has ended")
		}
		if st.v, err = st.tx.Verification(session.Verification); err != nil {
			return err
		}
		st.v.User = session.User
		if err := st.mayCollect(upload.Evidence); err != nil || session.Status == store.Locked {
			return err
		}
		findings, err = st.watch(session, upload)
		return err
	})
	if err == nil {
		view.Findings = findings
	}
	return view, err
}

func (st *step) watch(session *store.Session, upload Upload) ([]fusion.Finding, error) {
	recorded := upload.Evidence.Pseudonymise(session.User.RadioHasher(), st.tenant.HashDevice)
	whole := store.DigestOf(recorded)
	digest := binary.BigEndian.Uint32(whole[:])
	if slices.Contains(session.Digests, digest) {
		return nil, nil // a retry counts neither for nor against
	}
	profile, err := st.tx.Profile(session.User)
	if err != nil {
		return nil, err
	}
	engines, err := st.running()
	if err != nil {
		return nil, err
	}
	window := engines.Live.Watch(profile, recorded, &session.Memory)
	st.faults = window.Faults
	reading := store.Reading{At: st.now, Kind: kindOf(recorded), Effect: store.Judged, Score: window.Score}
	pace, before := fusion.PaceOf(reading.Kind), session.Trust
	if window.Decisive != nil {
		session.Trust = pace.Move(before, *window.Decisive)
	}
	if window.Weak != nil && session.Trust >= before { // they neither excuse a fall nor double it
		session.Trust, session.Lean = pace.Lean(session.Trust, session.Lean, *window.Weak)
	}
	switch late := advanceClock(session, recorded); {
	case profile.Revoked(recorded.DeviceID()):
		reading.Effect, session.Trust = store.Revoked, pace.Move(before, math.Inf(-1))
	case late: // which an honest device's overlapping window is, though it repeats another's detail
		reading.Effect, session.Trust = store.Late, min(before, session.Trust)
	case window.Replay:
		reading.Effect, session.Trust = store.Replayed, pace.Move(before, math.Inf(-1))
	case len(window.Faults) > 0:
		session.Trust = min(before, session.Trust)
	case window.Score == nil:
		reading.Effect = store.Silent
	}
	session.Digests = latest(append(session.Digests, digest), keptDigests)
	note(session, reading)

	switch trusted := (reading.Effect == store.Silent || reading.Effect == store.Judged) && session.Trust >= before && session.Lean > fusion.DoubtfulLean && len(window.Faults) == 0; {
	case session.Trust < fusion.SessionLock:
		err = st.lock(session, window, recorded, reading.Effect, engines.Live.Describe(profile).State)
	case trusted && st.mayTeach(session, recorded, upload.Key) && engines.Live.Extend(profile, st.v.ID, window, &session.Memory):
		err = st.tx.SaveProfile(session.User, profile)
	}
	return window.Findings, err
}

func latest[T any](all []T, most int) []T { return all[max(0, len(all)-most):] }

// note adds to the curve. A run of windows with nothing to judge is kept as its two ends.
func note(session *store.Session, reading store.Reading) {
	n := len(session.Curve)
	if n >= 2 && reading.Effect == store.Silent && session.Curve[n-1].Effect == store.Silent && session.Curve[n-2].Effect == store.Silent {
		session.Curve = session.Curve[:n-1]
	}
	reading.Trust = session.Trust
	session.Curve = latest(append(session.Curve, reading), keptReadings)
}

// kindOf is the device that moved: a watch only if nothing else did.
func kindOf(recorded *evidence.Evidence) (kind evidence.Kind) {
	for _, s := range recorded.Motion {
		if kind == "" || kind == evidence.Watch {
			kind = s.Source
		}
	}
	return kind
}

// advanceClock notes where a device's window ends, and reports whether it is late:
// whether it starts before the last one ended, in the same recording.
func advanceClock(session *store.Session, recorded *evidence.Evidence) (late bool) {
	from, to := math.Inf(1), 0.0
	for _, s := range recorded.Motion {
		if len(s.T) > 0 {
			from, to = min(from, s.T[0]), max(to, s.T[len(s.T)-1])
		}
	}
	device := recorded.DeviceID() + " " + string(kindOf(recorded))
	const jitterMS = 250 // two sensors do not cut their windows at the same instant
	if late = from >= restartMS && from+jitterMS < session.Clocks[device]; late || to == 0 {
		return late
	}
	if session.Clocks == nil || len(session.Clocks) > keptClocks {
		session.Clocks = map[string]float64{}
	}
	session.Clocks[device] = to
	return false
}

func (st *step) mayTeach(session *store.Session, recorded *evidence.Evidence, key string) bool {
	known, keyed := session.User.DeviceKeys[st.v.Device]
	return st.now.Before(st.v.Decided.Add(teachingTime)) && session.Trust >= fusion.SessionStart &&
		recorded.DeviceID() == st.v.Device && (!keyed || known.Key == st.hashKey(key))
}
