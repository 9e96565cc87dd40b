package console_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/tacit/tacit/api/wire"
	"github.com/tacit/tacit/internal/simulate"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/testbed"
)

func openSession(b *testbed.Bed, login string) string {
	return testbed.Decode[wire.Session](b.Call(http.MethodPost, "/v1/sessions", testbed.JSON{"verification_id": login}).Is(201)).ID
}

// snatched has a customer log in and walk, until a thief walks on with the phone.
func snatched(b *testbed.Bed, c *testbed.Customer) (login, lock string) {
	login = c.Login(c.AtHome(), wire.StatusApproved).ID
	session := openSession(b, login)
	for i := range 12 {
		walker := simulate.Stroller
		if i >= 7 {
			walker = simulate.Strider
		}
		b.Wait(5 * time.Second)
		b.Call(http.MethodPost, "/v1/sessions/"+session+"/evidence", b.World.Walk(walker, c.Phone, float64(5000*i))).Is(200)
	}
	if err := b.Store.Read(b.T.Context(), func(tx *store.Tx) error {
		stored, err := tx.Session(session)
		if err == nil {
			lock = stored.Lock
		}
		return err
	}); err != nil || lock == "" {
		b.T.Fatalf("the session did not lock: %v", err)
	}
	return login, lock
}

func TestALockIsShownAndJudgedAsALock(t *testing.T) {
	b := testbed.New(t)
	steppedUp(b, 2, "u2")
	login, lock := snatched(b, b.Customer(3))
	a := b.Analyst("first", "acme", store.Reviewer)
	says(t, a.Get("?outcome=locked"), "Queue 1", "u1 Case 2 Locked")
	says(t, a.Post("/search", "text", "u1"), lock+" Locked")
	says(t, a.Get(pathOf(login)), "A session after this login", "See its latest lock", "Locks below 0.80", "Session lock · same device Locked")

	page := a.Get(pathOf(lock)).Is(200)
	says(t, page, "u1 ’s session Locked", "A locked session", "Genuine lifts the lock", "Phone Like the owner", "Phone Unlike the owner: locked", "now Locked")
	lacks(t, page, "SMS", "Right code", "Approval needs", "ZgotmplZ", "NaN")
	if body := string(page.Body); !strings.Contains(body, login+`">an earlier login`) || strings.Count(body, `<circle class="this"`) != 1 {
		t.Errorf("no link to the login, or not one ringed window: %s", body)
	}
	says(t, rule(a, lock, "genuine").Is(200), "now Active", "The lock was lifted")
	says(t, rule(a, lock, "unsure").Is(200), "now Locked")
	says(t, rule(a, lock, "fraud").Is(200), "now Ended")

	b.Wait(32 * 24 * time.Hour)
	b.Work()
	a = b.Analyst("first", "acme", store.Reviewer)
	says(t, a.Get(pathOf(lock)).Is(200), "A locked session", "The session is no longer kept")
	b.Call(http.MethodDelete, "/v1/users/u1", nil).Is(204)
	page = a.Get(pathOf(lock)).Is(200)
	says(t, page, "An erased user ’s session Locked")
	lacks(t, page, "SMS")
}

func TestALoginShowsOnlyItsLatestSessions(t *testing.T) {
	b := testbed.New(t)
	c := b.Customer(0)
	v := c.Login(c.AtHome(), wire.StatusApproved)
	for range 5 {
		openSession(b, v.ID)
	}
	says(t, b.Analyst("first", "acme", store.Viewer).Get(pathOf(v.ID)), "No window has arrived", "latest 3 sessions")
}
