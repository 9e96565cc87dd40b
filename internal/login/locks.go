package login

import (
	"cmp"
	"time"

	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/scoring"
	"github.com/tacit/tacit/internal/store"
)

// lockReasons completes a sentence that starts "The session locked".
var lockReasons = map[store.Effect]string{
	store.Replayed: "on a replayed recording.",
	store.Revoked:  "because a revoked device was reporting.",
}

// lock stops a session, and leaves a record of it for the bank and an analyst to judge.
func (st *step) lock(session *store.Session, window *scoring.Window, recorded *evidence.Evidence, effect store.Effect, state fusion.State) error {
	decision := &fusion.Decision{
		Outcome: fusion.StepUp, Score: *cmp.Or(window.Score, new(0.0)), Profile: state, PolicyVersion: st.settings.Policy.Version,
		ModelVersion: window.ModelVersion, Signals: window.Findings, Gates: []fusion.Gate{{
			Name: fusion.GateSessionLocked, Reason: "The session locked " + cmp.Or(lockReasons[effect], "because the holder kept behaving unlike the owner."),
		}},
	}
	if window.Replay {
		decision.Gates = append(decision.Gates, fusion.Gate{Name: fusion.GateReplay, Reason: "The last window repeats the fine detail of an earlier recording."})
	}
	login := st.v
	st.v = &store.Verification{
		ID: store.NewVerificationID(st.now), Tenant: st.tenant, User: session.User, NumberRef: login.NumberRef,
		Device: cmp.Or(recorded.DeviceID(), login.Device), Created: st.now, Decided: st.now, Decision: decision,
		Private: store.Private{Phone: login.Phone, LockOf: session.ID, Learn: login.Learn && recorded.DeviceID() == login.Device},
	}
	st.v.Message.Purpose, st.v.Challenge.Expires = purposeLock, st.now
	st.v.Challenge.End(statusOf[decision.Outcome])
	session.Status, session.Lock, session.User.SessionLocked = store.Locked, st.v.ID, st.now
	if err := st.lockSiblings(session); err != nil {
		return err
	}
	if err := st.tx.SaveVerification(st.v); err != nil {
		return err
	}
	if err := st.tx.SaveUploads(st.v, &store.Uploads{Bank: store.Layer{Evidence: recorded}}, st.now.Add(st.settings.KeepEvidence)); err != nil {
		return err
	}
	if err := st.file(st.v, CaseRejected); err != nil {
		return err
	}
	if err := st.save(); err != nil {
		return err
	}
	return st.announce(eventSessionLocked, eventData{Session: session.ID, Decision: decision})
}

// purposeLock is the purpose of a lock's record.
const purposeLock = "session_lock"

func (st *step) resume(session *store.Session) error {
	session.Status, session.Trust, session.Lean, session.Pools = store.Active, fusion.SessionStart, 0, nil
	note(session, store.Reading{At: st.now, Effect: store.Resumed})
	return st.tx.SaveSession(session, st.settings.KeepEvidence)
}

// mostSessions bounds how many of one user's sessions a change looks at, latest first.
const mostSessions = 100

// lockSiblings locks the login's other sessions, which whoever has the device has too.
func (st *step) lockSiblings(locked *store.Session) error {
	siblings, err := st.tx.SessionsOf(locked.User, store.Active, locked.Verification, mostSessions)
	for i := 0; i < len(siblings) && err == nil; i++ {
		if s := siblings[i]; s.ID != locked.ID {
			s.Status, s.Lock = store.Locked, locked.Lock
			err = st.tx.SaveSession(s, st.settings.KeepEvidence)
		}
	}
	return err
}

// lockedByDevice returns the sessions that the login's device had locked by the time of the login.
func (st *step) lockedByDevice() (found []*store.Session, err error) {
	if !st.now.Before(st.v.User.SessionLocked.Add(sessionLife)) {
		return nil, nil
	}
	locked, err := st.tx.SessionsOf(st.v.User, store.Locked, "", mostSessions)
	for i := 0; i < len(locked) && err == nil; i++ {
		var record *store.Verification
		if locked[i].StatusAt(st.now) != store.Locked {
			continue
		}
		if record, err = st.tx.Verification(locked[i].Lock); err == nil && record.Device == st.v.Device && !record.Decided.After(st.v.Decided) {
			found = append(found, locked[i])
		}
	}
	return found, err
}

// doubtsAfterLock keeps a thief from lifting a lock by sitting down and logging in again.
func (st *step) doubtsAfterLock() ([]fusion.Gate, error) {
	if locked, err := st.lockedByDevice(); err != nil || len(locked) == 0 {
		return nil, err
	}
	return []fusion.Gate{{Name: fusion.GateAfterLock, Reason: "A session on this device is locked, and nothing in this login's behaviour speaks for the owner."}}, nil
}

// resumeOnDevice lifts the locks that the device of an approved or confirmed login
// caused. A lock on another device stays, since the thief may still have that one.
func (st *step) resumeOnDevice() error {
	locked, err := st.lockedByDevice()
	for i := 0; i < len(locked) && err == nil; i++ {
		err = st.resume(locked[i])
	}
	return err
}

// judgeSessions follows a verdict. Fraud ends a login's sessions, or a lock's own;
// the owner's confirmation of a lock lifts it, and taking that back locks it again.
func (st *step) judgeSessions() error {
	v := st.v
	switch {
	case v.LockOf != "":
	case v.Verdict == store.Fraud:
		return st.tx.EndSessions(v.ID)
	case v.Verdict == store.Genuine:
		return st.resumeOnDevice()
	default:
		return nil
	}
	switch user := v.User; {
	case v.Verdict == store.Genuine && user.SessionLocked.Equal(v.Decided):
		user.SessionLocked = time.Time{}
	case v.Verdict != store.Genuine && v.Decided.After(user.SessionLocked):
		user.SessionLocked = v.Decided
	}
	sessions, err := st.tx.SessionsOf(v.User, "", "", mostSessions)
	for i := 0; i < len(sessions) && err == nil; i++ {
		err = st.judgeSession(sessions[i])
	}
	return err
}

func (st *step) judgeSession(session *store.Session) error {
	switch lock := st.v; {
	case session.StatusAt(st.now) == store.Ended, session.Lock != lock.ID && session.ID != lock.LockOf:
		return nil
	case lock.Verdict == store.Fraud:
		session.Status = store.Ended
	case session.Lock != lock.ID: // it has locked again since
		return nil
	case lock.Verdict == store.Genuine:
		return st.resume(session)
	default:
		session.Status = store.Locked
	}
	return st.tx.SaveSession(session, st.settings.KeepEvidence)
}
