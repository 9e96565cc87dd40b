package api_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/tacit/tacit/api/wire"
	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/simulate"
	"github.com/tacit/tacit/internal/testbed"
)

var owner, thief = simulate.Stroller, simulate.Strider

// stroll is a simulated customer in a session.
type stroll struct {
	*testbed.Bed
	*testbed.Customer
	wire.Session
	login *wire.Verification
	clock float64
}

// strolling enrols a customer with some logins made while walking, and opens a session.
func strolling(b *testbed.Bed, logins int) *stroll {
	s := &stroll{Bed: b, Customer: b.Customer(0)}
	for range logins {
		s.Login(b.World.Walk(owner, s.Phone, 0), approved)
	}
	return s.again()
}

func open(b *testbed.Bed, verification string) testbed.Reply {
	return b.Call(http.MethodPost, "/v1/sessions", JSON{"verification_id": verification, "token": true})
}

// again logs in anew, and opens a session.
func (s *stroll) again() *stroll {
	next := &stroll{Bed: s.Bed, Customer: s.Customer, login: s.Login(s.World.Walk(owner, s.Phone, 0), approved)}
	next.Session = testbed.Decode[wire.Session](open(s.Bed, next.login.ID).Is(201))
	return next
}

func (s *stroll) window(walker simulate.Walker) *evidence.Evidence {
	s.clock += 5000
	return s.World.Walk(walker, s.Phone, s.clock)
}

func (s *stroll) send(window *evidence.Evidence) wire.Session {
	s.T.Helper()
	s.Wait(5 * time.Second)
	return testbed.Decode[wire.Session](s.Call(http.MethodPost, "/v1/sessions/"+s.ID+"/evidence", window).Is(200))
}

func (s *stroll) is(want wire.SessionStatus) wire.Session {
	s.T.Helper()
	reply := s.Call(http.MethodGet, "/v1/sessions/"+s.ID, nil).Is(200)
	if got := testbed.Decode[wire.Session](reply); got.Status == want {
		return got
	}
	s.T.Fatalf("want %s: %s", want, reply.Body)
	return wire.Session{}
}

// snatch lets a thief walk off with the phone, and returns the lock's record.
func (s *stroll) snatch() *wire.Verification {
	s.T.Helper()
	s.send(s.window(thief))
	return &wire.Verification{ID: s.send(s.window(thief)).LockID}
}

func TestASnatchedPhoneLocksWithinTwoWindowsAndStaysLocked(t *testing.T) {
	b, events := withEvents(t)
	s := strolling(b, 5)
	if s.send(s.window(thief)); s.is("active").Trust >= fusion.SessionStart {
		t.Error("one bad window should cost trust, and no more")
	}
	for range 12 {
		s.send(s.window(owner))
	}
	if trust := s.is("active").Trust; trust != 1 {
		t.Fatalf("the owner's trust is %g", trust)
	}
	lock := s.snatch()
	for range 3 {
		s.send(s.window(owner))
	}
	s.is("locked")
	open(b, s.login.ID).Refused(409, "cannot-open-session")
	open(b, lock.ID).Refused(409, "cannot-open-session")
	record := b.Call(http.MethodGet, "/v1/verifications/"+lock.ID, nil).Verification(stepUp)
	locks := events.of("session.locked")
	if wantGate(t, &record, fusion.GateSessionLocked); record.Case == "" || len(locks) != 1 || locks[0].Data.SessionID != s.ID || locks[0].Data.VerificationID != lock.ID {
		t.Errorf("%+v\n%+v", record, locks)
	}
}

func TestWhatLiftsALock(t *testing.T) {
	b := testbed.New(t)
	s := strolling(b, 5)
	s.snatch()
	s.Feedback(s.login, wire.VerdictGenuine) // the login was the owner's, which says nothing of who has the phone now
	s.is("locked")
	s.again().is("active")
	s.is("active")

	lock := s.snatch()
	tablet := b.World.Phone()
	s.Feedback(s.Login(b.World.Walk(owner, tablet, 0), stepUp), wire.VerdictGenuine)
	elsewhere := s.Login(b.World.Walk(owner, tablet, 0), approved)
	open(b, elsewhere.ID).Is(201)
	s.is("locked")
	s.Feedback(lock, wire.VerdictGenuine)
	s.is("active")
	open(b, s.login.ID).Is(201)
	s.Feedback(lock, wire.VerdictFraud)
	s.is("ended")
	if devices := s.Enrolled().Devices; devices[0].State == fusion.Revoked {
		t.Error("a lock's verdict revoked the owner's phone")
	}
}

func TestOnlyFreshWindowsRaiseTrust(t *testing.T) {
	b := testbed.New(t)
	s := strolling(b, 5)
	held, used := s.window(owner), s.window(owner)
	s.send(used)
	bad := s.window(thief)
	low := s.send(bad).Trust
	for name, window := range map[string]*evidence.Evidence{
		"repeated": used, "a bad one retried": bad, "late": held, "still": lyingStill(s.window(owner)), "empty": {},
	} {
		if got := s.send(window); got.Trust != low || got.Status != "active" {
			t.Errorf("%s: trust went from %g to %g", name, low, got.Trust)
		}
	}
	for range 30 {
		s.send(lyingStill(s.window(owner)))
	}
	s.is("active")

	next := s.again()
	if got := next.send(b.World.Replay(used)); got.Trust >= next.Trust || next.is("active").Windows[0].Effect != "replayed" {
		t.Errorf("an earlier session's window, disguised: %+v", got)
	}
}

func TestTrustCarriesOverToAnotherDevice(t *testing.T) {
	s := strolling(testbed.New(t), 5)
	low := s.send(s.window(thief)).Trust
	s.Phone = &evidence.Device{ID: "a tablet", Kind: evidence.Tablet}
	if got := s.send(lyingStill(s.window(owner))); got.Trust != low {
		t.Errorf("trust went from %g to %g", low, got.Trust)
	}
	s.Phone = s.World.Phone()
	s.send(s.window(thief))
	s.is("locked")
}

func TestASessionsFirstWindowsTeachUntilItsLoginIsDisowned(t *testing.T) {
	b := testbed.New(t)
	c := b.Customer(3)
	s := &stroll{Bed: b, Customer: c, login: c.Login(c.AtHome(), approved)}
	s.Session = testbed.Decode[wire.Session](open(b, s.login.ID).Is(201))
	for range 6 {
		s.send(s.window(owner))
	}
	if got := s.send(s.window(owner)); c.Samples("gait") == 0 || got.Signals[0].Score == nil {
		t.Fatalf("nothing was learnt: %+v", got)
	}
	c.Feedback(s.login, wire.VerdictFraud)
	if s.is("ended"); c.Samples("gait") != 0 {
		t.Error("the session's samples outlived a fraud verdict")
	}

	s.login = c.Login(c.AtHome(), approved)
	s.Session = testbed.Decode[wire.Session](open(b, s.login.ID).Is(201))
	b.Wait(2 * time.Minute)
	if s.send(s.window(thief)); c.Samples("gait") != 0 {
		t.Error("a window long after the login taught")
	}
}

func TestWhoMayOpenASessionAndForHowLong(t *testing.T) {
	b := testbed.New(t)
	s := strolling(b, 1)
	open(b, b.Start(nil).ID).Refused(409, "cannot-open-session")
	open(b, "nothing").Refused(404, "not-found")
	steppedUp := s.Login(nil, stepUp)
	open(b, steppedUp.ID).Refused(409, "cannot-open-session")
	s.Feedback(steppedUp, wire.VerdictGenuine)
	ended := testbed.Decode[wire.Session](open(b, steppedUp.ID).Is(201))
	b.Call(http.MethodPost, "/v1/sessions/"+ended.ID+"/end", nil).Is(200)
	b.Call(http.MethodPost, "/v1/sessions/"+ended.ID+"/evidence", JSON{}).Refused(409, "session-ended")

	other := b.NewKey("other", false)
	b.Request(other, http.MethodPost, "/v1/sessions", JSON{"verification_id": s.login.ID}).Is(404)
	for method, action := range map[string][]string{http.MethodGet: {""}, http.MethodPost: {"/evidence", "/end"}} {
		for _, path := range action {
			b.Request(other, method, "/v1/sessions/"+s.ID+path, JSON{}).Is(404)
		}
	}
	if export := testbed.Decode[wire.Export](b.Call(http.MethodGet, "/v1/users/u1/export", nil)); len(export.Sessions) != 2 {
		t.Errorf("%d sessions were exported", len(export.Sessions))
	}
	b.Call(http.MethodDelete, "/v1/users/u1/profile", nil).Is(204)
	b.Call(http.MethodPost, "/v1/sessions/"+s.ID+"/evidence", JSON{}).Refused(403, "no-consent")
	b.Wait(12 * time.Hour)
	s.is("ended")
	open(b, s.login.ID).Refused(409, "cannot-open-session")
	b.Call(http.MethodDelete, "/v1/users/u1", nil).Is(204)
	b.Call(http.MethodGet, "/v1/sessions/"+s.ID, nil).Is(404)
}

func TestADeviceReportsDirectlyAndLearnsNothing(t *testing.T) {
	b := testbed.New(t)
	s := strolling(b, 5)
	for range 3 {
		b.Request(s.SessionToken, http.MethodPost, "/v1/device/window", s.window(thief)).Is(204)
	}
	s.is("locked")
	b.Request(s.SessionToken, http.MethodGet, "/v1/device/status", nil).Is(401)
	b.Request(s.SessionToken, http.MethodGet, "/v1/sessions/"+s.ID, nil).Is(401)
	b.Request(b.Start(nil).DeviceToken, http.MethodPost, "/v1/device/window", JSON{}).Is(401)
	if strings.Contains(string(b.Call(http.MethodGet, "/v1/sessions/"+s.ID, nil).Body), s.SessionToken) {
		t.Error("the token can be read again")
	}
}

func TestObserveModeRecordsALockButKeepsTheSessionActive(t *testing.T) {
	s := strolling(testbed.New(t, func(b *testbed.Bed) { b.Options.Config.Defaults.Policy.Observe = true }), 5)
	if lock := s.snatch(); lock.ID == "" || s.is("active").LockID != lock.ID {
		t.Error("the lock left no record")
	}
}

func TestAThiefCannotLiftALockBySittingDownAndLoggingIn(t *testing.T) {
	b := testbed.New(t)
	s := strolling(b, 5)
	sibling := &stroll{Bed: b, Session: testbed.Decode[wire.Session](open(b, s.login.ID).Is(201))}
	s.snatch()
	seated := s.Login(lyingStill(b.World.Walk(thief, s.Phone, 0)), stepUp)
	wantGate(t, seated, fusion.GateAfterLock)
	s.is("locked")
	sibling.is("locked")
	s.Feedback(seated, wire.VerdictGenuine)
	s.is("active")
	sibling.is("active")
	s.Feedback(s.snatch(), wire.VerdictFraud)
	sibling.is("ended")
}

func TestRevokingADeviceEndsItsSessions(t *testing.T) {
	b := testbed.New(t)
	s := strolling(b, 1)
	b.Call(http.MethodDelete, "/v1/users/u1/devices/"+s.Enrolled().Devices[0].ID, nil).Is(204)
	s.is("ended")
	open(b, s.login.ID).Refused(409, "cannot-open-session")
}
