package console_test

import (
	"encoding/csv"
	"fmt"
	"html"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/tacit/tacit/api/wire"
	"github.com/tacit/tacit/internal/simulate"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/testbed"
	"github.com/tacit/tacit/otp/message"
)

const aReason = "The evidence alone"

var ticks = regexp.MustCompile(`name="case" value="(\d+\.\d+)"`)

// listed returns the id and version of each case that a filter shows.
func listed(a *testbed.Analyst, query string) (cases []string) {
	for _, match := range ticks.FindAllStringSubmatch(string(a.Get("?"+query).Is(200).Body), -1) {
		cases = append(cases, match[1])
	}
	return cases
}

// says fails the test unless the page's text, with markup and spacing dropped, holds each phrase.
func says(t *testing.T, reply testbed.Reply, phrases ...string) {
	t.Helper()
	text := strings.Join(strings.Fields(html.UnescapeString(regexp.MustCompile(`<[^>]*>`).ReplaceAllString(string(reply.Body), " "))), " ")
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("%q is not in: %s", phrase, text)
		}
	}
}

// steppedUp enrols a user, and returns them with a login from a new phone.
func steppedUp(b *testbed.Bed, n int, user string) (*testbed.Customer, *wire.Verification) {
	c := b.Customer(0)
	c.Start.UserID, c.Start.Phone = user, testbed.Number(n)
	c.Login(c.AtHome(), wire.StatusApproved)
	c.Phone = b.World.Phone()
	return c, c.Login(c.AtHome(), wire.StatusStepUp)
}

func TestTheQueueGroupsAndFilters(t *testing.T) {
	b := testbed.New(t)
	a := b.Analyst("first", "acme", store.Reviewer)
	says(t, a.Get(""), "Nothing is waiting")
	c, _ := steppedUp(b, 1, "u1")
	b.Wait(3 * 24 * time.Hour)
	c.Start.Transaction = &message.Transaction{Amount: "1250.5", Currency: "GBP", Payee: "Shop"}
	c.Login(nil, wire.StatusStepUp)
	steppedUp(b, 2, "u2")
	b.Options.Config.Defaults.SampleApprovals = 1
	b.Start(testbed.JSON{"user_id": "u3", "phone": testbed.Number(3)}).Right().Is(200)

	a = b.Analyst("first", "acme", store.Reviewer)
	says(t, a.Get(""), "u1 Case 1 · 2 logins Step-up Missing device", "1,250.50 GBP", "Random sample")
	a.Post("/cases", "case", listed(a, "")[1], "action", "assign", "assignee", "me").Is(200)
	for query, want := range map[string]string{
		"": "3 2 1", "outcome=approve": "3", "reason=missing_device": "1", "reason=unknown_device&order=oldest": "1 2", "age=hour": "3 2",
		"age=over-a-day": "1", "amount=1000": "1", "assignee=me": "2", "assignee=0": "3 1", "state=closed": "", "page=2": "",
	} {
		if got := regexp.MustCompile(`\.\d+`).ReplaceAllString(strings.Join(listed(a, query), " "), ""); got != want {
			t.Errorf("%q: got %q, want %q", query, got, want)
		}
	}
	for _, query := range []string{"reason=%25", "amount=NaN", "assignee=you"} {
		a.Get("?" + query).Is(422)
	}
	b.NewKey("other", false)
	if outsider := b.Analyst("outsider", "other", store.Admin); len(listed(outsider, "")) > 0 {
		t.Error("another tenant sees the cases")
	} else {
		outsider.Post("/cases", "case", listed(a, "")[0], "verdict", "fraud", "reason", aReason, "confirm", "yes").Is(404)
	}
}

func TestTwoAnalystsCannotOverwriteEachOther(t *testing.T) {
	b := testbed.New(t)
	c, _ := steppedUp(b, 1, "u1")
	other, _ := steppedUp(b, 2, "u2")
	first, second := b.Analyst("first", "acme", store.Reviewer), b.Analyst("second", "acme", store.Reviewer)
	seen := listed(first, "order=oldest")
	says(t, first.Post("/cases", "case", seen[0], "verdict", "genuine", "confirm", "yes").Is(422), "needs one of the listed reasons")
	says(t, first.Post("/cases", "case", seen[0], "verdict", "genuine", "reason", aReason, "confirm", "yes").Is(200), "The verdict is saved")
	says(t, second.Post("/cases", "case", seen[0], "case", seen[1], "verdict", "fraud", "reason", aReason, "confirm", "yes").Is(409), "Case 1 was left alone", "saved on 1 case.")
	c.Login(c.AtHome(), wire.StatusApproved)
	if devices := other.Enrolled().Devices; len(listed(first, "state=closed")) != 2 || devices[len(devices)-1].State != "revoked" {
		t.Errorf("the other case was not acted on: %+v", devices)
	}

	other.Login(nil, wire.StatusStepUp)
	seen = listed(first, "")
	other.Login(nil, wire.StatusStepUp)
	first.Post("/cases", "case", seen[0], "verdict", "genuine", "reason", aReason, "confirm", "yes").Is(409) // it would cover a login that nobody saw
}

func TestTheBanksFeedbackClosesACase(t *testing.T) {
	b := testbed.New(t)
	c, v := steppedUp(b, 1, "u1")
	again := c.Login(c.AtHome(), wire.StatusStepUp)
	a := b.Analyst("first", "acme", store.Reviewer)
	if c.Feedback(v, wire.VerdictGenuine); len(listed(a, "")) != 1 {
		t.Error("the case closed with a login left")
	}
	if c.Feedback(again, wire.VerdictGenuine); len(listed(a, "")) != 0 {
		t.Error("the case stayed open")
	}
	c.Login(c.AtHome(), wire.StatusApproved)
	c.Feedback(v, wire.VerdictFraud)
	says(t, a.Get(""), "Case 2 Approved Revoked device")
	b.Call(http.MethodDelete, "/v1/users/u1", nil).Is(204)
	says(t, a.Get("?state=closed"), "An erased user Case 2", "An erased user Case 1")
}

func TestSearchAndExportKeepTextAsText(t *testing.T) {
	b := testbed.New(t)
	const user = `=cmd|'<img src=x>'!A1,"é"`
	_, v := steppedUp(b, 1, user)
	a := b.Analyst("first", "acme", store.Reviewer)
	for _, text := range []string{user, " +44 7400 000001 "} {
		found := a.Post("/search", "text", text).Is(200)
		if says(t, found, user, v.ID, "+44 ••••••••01"); strings.Contains(string(found.Body), "<img src=x") || strings.Contains(string(found.Body), "7400000001") {
			t.Errorf("%s", found.Body)
		}
	}
	says(t, a.Post("/search", "text", "+44 7400"), "Nothing was found")

	table := testbed.Must(csv.NewReader(strings.NewReader(string(a.Post("/export").Is(200).Body))).ReadAll())
	if len(table) != 2 || table[1][3] != "'"+user || table[1][10] != v.ID {
		t.Errorf("%q", table)
	}
	lacks(t, a.Post("/export", "outcome", "deny").Is(200), v.ID)
	viewer := b.Analyst("viewer", "acme", store.Viewer)
	viewer.Post("/export").Is(403)
	a.Post("/export", "csrf", viewer.CSRF).Is(403)
}

func TestTheFiguresAddUp(t *testing.T) {
	b := testbed.New(t)
	c := b.Customer(10)
	away := c.Login(b.World.Login(simulate.Unhurried, c.Phone, b.World.Place(51.6, 0)), wire.StatusStepUp)
	c.Feedback(away, wire.VerdictFraud)
	b.Work()
	c.Feedback(away, wire.VerdictGenuine)
	b.Start(testbed.JSON{"user_id": "u2", "phone": "+12015550123"})
	a := b.Analyst("first", "acme", store.Viewer)
	for range 2 { // before the last counts are folded in, and after
		says(t, a.Get("/overview").Is(200), "Verifications 12 91.7% completed", "Stepped up 9.1% 1 login Denied", "genuine 100.0% 1 of 1", "GB 11 no reports 0 0 100.0%", "US 1", "Pickup 100.0% coverage")
		says(t, a.Get("/overview?days=1"), "Verifications 2 ")
		b.Work()
	}
	says(t, a.Get("/what-if").Is(200), "Approved of 11 10 90.9% 10 90.9% no change")
	says(t, a.Get("/what-if?approve=-5&deny=-9"), "Approved of 11 10 90.9% 11 100.0% +1", "Judged genuine, stepped up of 1 1 100.0% 0 0.0% −1")
	says(t, a.Get(fmt.Sprint("/what-if?approve=", 6)), "Approved of 11 10 90.9% 1 9.1% −9") // the first login had no profile
	a.Get("/what-if?approve=0.1").Is(422)
}

func TestABulkVerdictIsConfirmedAndCounted(t *testing.T) {
	b := testbed.New(t)
	c, _ := steppedUp(b, 1, "u1")
	c.Login(c.AtHome(), wire.StatusStepUp)
	steppedUp(b, 2, "u2")
	changed, _ := steppedUp(b, 3, "u3")
	a := b.Analyst("first", "acme", store.Admin)
	ticked := listed(a, "order=oldest")
	changed.Login(nil, wire.StatusStepUp)
	form := []string{"case", ticked[0], "case", ticked[1], "verdict", "genuine", "note", "Rang both."}
	says(t, a.Post("/cases", append(form, "case", ticked[2], "reason", aReason)...).Is(200),
		"Mark 2 cases as genuine?", "3 waiting logins", "u1 Case 1", "Unknown device", "Case 3 is left out")
	says(t, a.Post("/cases", append(form, "confirm", "yes", "reason", "The customer denied it")...).Is(422), "contradicts", "Rang both.")
	if len(listed(a, "")) != 3 {
		t.Error("a case closed without a sound confirmation")
	}
	says(t, a.Post("/cases", append(form, "confirm", "yes", "reason", aReason)...).Is(200), "saved on 2 cases", "Queue 1")
	if !strings.Contains(string(a.Get("/audit").Body), `href="/console/cases/2"`) {
		t.Error("the audit log does not link to the case")
	}
	says(t, a.Get("/cases/2").Is(200), "u2 Step-up Genuine", "Rang both.")
	a.Get("/cases/9").Is(404)
}

func TestSearchFindsACaseByItsNumber(t *testing.T) {
	b := testbed.New(t)
	_, v := steppedUp(b, 1, "u1")
	steppedUp(b, 2, "1")
	a := b.Analyst("first", "acme", store.Admin)
	says(t, a.Post("/search", "text", "Case 1"), "Case 1 / "+v.ID)
	says(t, a.Post("/search", "text", "1"), "Started u1 Case 1", "1 Case 2")
	says(t, a.Post("/search", "text", "U1"), "Nothing was found", "case-sensitive")
	lacks(t, a.Get("/audit"), "0 more")
	b.NewKey("other", false)
	says(t, b.Analyst("outsider", "other", store.Admin).Post("/search", "text", "Case 1"), "Nothing was found")
}
