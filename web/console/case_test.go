package console_test

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/tacit/tacit/api/wire"
	"github.com/tacit/tacit/internal/simulate"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/testbed"
)

func pathOf(id string) string { return "/logins/" + id }

// seen returns the case's id and version, as a login's page carries them.
func seen(a *testbed.Analyst, id string) string {
	return string(ticks.FindSubmatch(a.Get(pathOf(id)).Is(200).Body)[1])
}

func rule(a *testbed.Analyst, id, verdict string, more ...string) testbed.Reply {
	return a.Post(pathOf(id)+"/verdict", append(more, "case", seen(a, id), "verdict", verdict, "reason", aReason)...)
}

func lacks(t *testing.T, reply testbed.Reply, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if strings.Contains(string(reply.Body), phrase) {
			t.Errorf("%q is on the page", phrase)
		}
	}
}

func TestTheCasePageExplainsAThief(t *testing.T) {
	b := testbed.New(t)
	c := b.Customer(10)
	v := c.Login(b.World.Login(simulate.Hasty, c.Phone, b.World.Place(53.48, -2.24)), wire.StatusDenied)
	page := b.Analyst("first", "acme", store.Reviewer).Get(pathOf(v.ID)).Is(200)
	says(t, page, "u1 Denied", "Against: place, pickup. For: trust, device.", "is unlike the owner's 10 earlier pickups", "Onset", "Alignment with the nearest", "other logins: 0 of the",
		"km away, known ×10", "leaving out this login's own samples", "trust over time", "SMS 1: sent", "Right code entered", "This login's", "Approval needs 0.0")
	lacks(t, page, testbed.Number(1)[3:], "53.48", "ZgotmplZ", "NaN", "style=")
}

func TestVerdictsChangeTheProfileAndNeverTheStatus(t *testing.T) {
	var events atomic.Int32
	b := testbed.New(t, func(b *testbed.Bed) {
		b.Options.Config.Defaults.EventsURL = b.Serve(func(_ http.ResponseWriter, r *http.Request) {
			var event wire.Event
			if json.UnmarshalRead(r.Body, &event) == nil && event.Type == "verification.verdict" {
				events.Add(1)
			}
		})
	})
	c := b.Customer(3)
	v := c.Login(c.AtHome(), wire.StatusApproved)
	a := b.Analyst("first", "acme", store.Reviewer)
	says(t, a.Get(pathOf(v.ID)), "In no case", "This login is in it now", "the nearest of the owner's 3 took")
	for _, step := range []struct {
		verdict string
		samples int
	}{{"fraud", 3}, {"unsure", 4}, {"fraud", 3}, {"genuine", 4}} {
		says(t, rule(a, v.ID, step.verdict, "note", "Rang them.").Is(200), "The verdict is saved", "Correct the verdict", "Rang them. first", "Case 1 Closed")
		if got := c.Samples("pickup"); got != step.samples {
			t.Errorf("%d samples after %s", got, step.verdict)
		}
		b.Call(http.MethodGet, "/v1/verifications/"+v.ID, nil).Verification(wire.StatusApproved)
	}
	if b.Work(); events.Load() != 4 {
		t.Errorf("%d events", events.Load())
	}
}

func TestARefusedVerdictKeepsTheNote(t *testing.T) {
	b := testbed.New(t)
	c, first := steppedUp(b, 1, "u1")
	a := b.Analyst("first", "acme", store.Reviewer)
	stale := seen(a, first.ID)
	second, third := c.Login(c.AtHome(), wire.StatusStepUp), c.Login(c.AtHome(), wire.StatusStepUp)
	_, other := steppedUp(b, 2, "u2")
	const note = "Half an hour's work"
	says(t, a.Post(pathOf(first.ID)+"/verdict", "case", stale, "verdict", "fraud", "reason", aReason, "note", note).Is(409), "has changed", note, "3 to judge")
	says(t, rule(a, first.ID, "fraud", "note", note, "reason", "").Is(422), "listed reasons", note)
	says(t, rule(a, first.ID, "fraud", "note", note, "reason", "The customer confirmed it").Is(422), "Fraud contradicts", note)
	says(t, rule(a, first.ID, "genuine", "note", note, "reason", "The customer denied it").Is(422), "Genuine contradicts", note)
	says(t, rule(a, first.ID, "fraud", "note", " ", "reason", "Something else, in the note").Is(422), "needs a note")
	says(t, rule(a, first.ID, "fraud", "note", note, "covers", "ticked").Is(422), "at least one login", note)
	says(t, rule(a, first.ID, "fraud", "note", note, "covers", "ticked", "login", other.ID).Is(409), note)
	rule(a, first.ID, "fraud", "case", seen(a, other.ID), "covers", "unjudged").Is(422)

	says(t, rule(a, first.ID, "unsure", "covers", "ticked", "login", second.ID).Is(200), "2 to judge", "on another login")
	says(t, a.Post(pathOf(first.ID)+"/assign", "case", seen(a, first.ID), "assignee", "me").Is(200), "Assigned to first")
	says(t, rule(a, third.ID, "fraud", "covers", "unjudged").Is(200), "Case 1 Closed", "2 logins, including this one", "Next open case")
	says(t, a.Get(pathOf(second.ID)), "u1 Step-up Unsure")
}

func TestRolesAndTenantsBoundTheCasePage(t *testing.T) {
	b := testbed.New(t)
	c, v := steppedUp(b, 1, "u1")
	b.NewKey("other", false)
	path, device := pathOf(v.ID), c.Enrolled().Devices[0].ID
	viewer, analyst := b.Analyst("viewer", "acme", store.Viewer), b.Analyst("analyst", "acme", store.Reviewer)
	admin, stranger := b.Analyst("admin", "acme", store.Admin), b.Analyst("stranger", "other", store.Admin)

	lacks(t, viewer.Get(path).Is(200), `action="/console/logins`)
	lacks(t, analyst.Get(path), "/reset")
	stranger.Get(path).Is(404)
	admin.Get(pathOf("nothing")).Is(404)
	for _, action := range []string{"/reveal", "/verdict", "/assign", "/unlock", "/revoke", "/reset"} {
		viewer.Post(path + action).Is(403)
		stranger.Post(path + action).Is(404)
		admin.Post(path+action, "csrf", "stale").Is(403)
	}
	says(t, analyst.Post(path+"/reveal").Is(200), testbed.Number(1))
	lacks(t, analyst.Get(path), testbed.Number(1)[3:])

	analyst.Post(path+"/revoke", "device", device).Is(422)
	says(t, analyst.Post(path+"/revoke", "device", device, "confirm", "yes").Is(200), "The device is revoked", "Revoked")
	analyst.Post(path+"/reset", "confirm", "yes").Is(403)
	admin.Post(path + "/reset").Is(422)
	says(t, admin.Post(path+"/reset", "confirm", "yes").Is(200), "No device has been learnt", "evidence is no longer kept")
	says(t, admin.Get("/audit").Is(200), "view login "+v.ID, "reveal number "+v.ID, "revoke device "+v.ID, "reset profile "+v.ID)
}

func TestUnlockLiftsABlock(t *testing.T) {
	b := testbed.New(t)
	s := b.Start(nil)
	for strings.Contains(string(s.Get().Body), `"pending"`) {
		s.Wrong()
	}
	a := b.Analyst("first", "acme", store.Reviewer)
	says(t, a.Get(pathOf(s.ID)), "voided by wrong guesses", "Blocked until")
	says(t, a.Post(pathOf(s.ID)+"/unlock").Is(200), "Not blocked")
}

func TestEveryKindOfLoginSaysWhatItIs(t *testing.T) {
	b := testbed.New(t)
	show := func(id string, phrases ...string) testbed.Reply {
		t.Helper()
		page := b.Analyst("first", "acme", store.Admin).Get(pathOf(id)).Is(200)
		says(t, page, phrases...)
		return page
	}
	pending := b.Start(testbed.JSON{"user_id": "u9", "phone": testbed.Number(9)})
	lacks(t, show(pending.ID, "still pending"), "/verdict")
	sid := testbed.Decode[wire.TwilioVerification](b.Request("", http.MethodPost, "/v2/Services/VA"+strings.Repeat("0", 32)+"/Verifications",
		"Channel=sms&To="+url.QueryEscape(testbed.Number(8)), "Content-Type", "application/x-www-form-urlencoded",
		"Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte("AC"+strings.Repeat("0", 32)+":"+b.NewKey("acme", true)))).Is(201)).Sid
	show(sid, "A number alone", "code-only", "The number now")
	b.Analyst("first", "acme", store.Admin).Post(pathOf(sid) + "/unlock").Is(200)

	c, old := steppedUp(b, 1, "u1")
	show(c.Login(nil, wire.StatusStepUp).ID, "No evidence came", "Missing device", "Pickup Silent")
	b.Options.Config.Defaults.Policy.Observe = true
	show(c.Login(c.AtHome(), wire.StatusApproved).ID, "Observe mode let this login through", "would have been: Step-up")

	b.Wait(31 * 24 * time.Hour)
	show(pending.ID, "The code expired", "Code expired")
	lacks(t, show(old.ID, "evidence has expired", "only be closed as unsure"), `value="genuine"`, "Onset")
	b.Work()
	a := b.Analyst("first", "acme", store.Admin)
	says(t, rule(a, old.ID, "genuine", "note", "Too late").Is(409), "Too late")
	says(t, rule(a, old.ID, "unsure").Is(200), "evidence has expired", "too old for that to be corrected")

	b.Call(http.MethodDelete, "/v1/users/u1", nil).Is(204)
	lacks(t, show(old.ID, "An erased user", "This user was erased", "Unknown device"), `action="/console/logins`)
	says(t, a.Post(pathOf(old.ID)+"/verdict").Is(409), "has been erased")
}

func TestASharedDeviceListsSomeOfItsOtherUsers(t *testing.T) {
	b := testbed.New(t)
	c, a := b.Customer(0), b.Analyst("first", "acme", store.Viewer)
	v := c.Login(c.AtHome(), wire.StatusApproved)
	says(t, a.Get(pathOf(v.ID)), "Other users seen on this device None.")
	for n := 2; n <= 10; n++ {
		c.Start.UserID, c.Start.Phone = fmt.Sprint("mule", n), testbed.Number(n)
		c.Login(c.AtHome(), wire.StatusApproved)
		c.Login(c.AtHome(), wire.StatusApproved)
		if got := regexp.MustCompile(`<bdi>mule`).FindAll(a.Get(pathOf(v.ID)).Body, -1); len(got) != min(n-1, 8) {
			t.Errorf("%d of %d other users are listed", len(got), n-1)
		}
	}
	says(t, a.Get(pathOf(v.ID)), "more than these 8")
}

func TestThePageSaysWhichLoginReadmitsARevokedDevice(t *testing.T) {
	b := testbed.New(t)
	c := b.Customer(2)
	earlier, a := c.Login(c.AtHome(), wire.StatusApproved), b.Analyst("first", "acme", store.Reviewer)
	says(t, a.Post(pathOf(earlier.ID)+"/revoke", "device", c.Enrolled().Devices[0].ID, "confirm", "yes"), "does not readmit it", "is set aside")
	says(t, rule(a, earlier.ID, "genuine").Is(200), "does not readmit it", "is set aside")
	later := c.Login(c.AtHome(), wire.StatusStepUp)
	for range 2 { // looking changes nothing
		says(t, a.Get(pathOf(later.ID)), "Genuine here readmits it")
	}
	lacks(t, rule(a, later.ID, "genuine").Is(200), "is revoked")
	says(t, a.Get(pathOf(earlier.ID)), "This login is in it now")
}
