package console_test

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tacit/tacit/internal/access"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/testbed"
)

const totpStep = 30 * time.Second

func TestSignInNeedsBothFactorsAndSaysNothingOfWhichWasWrong(t *testing.T) {
	g := newGate(t, false)
	g.guest().get("").sees(200, "No accounts yet", "tacit analyst add")
	secret := g.add("dana", store.Admin)
	g.invite("lee", store.Viewer)
	u, answers := g.guest(), map[string]bool{}
	for _, try := range [][3]string{
		{"dana", "not the password", g.code(secret)}, {"dana", aPassword, ""}, {"dana", aPassword, "12345x"},
		{"nobody", aPassword, g.code(secret)}, {"lee", "", ""},
	} {
		answers[strings.ReplaceAll(u.signIn(try[0], try[1], try[2]).sees(403).body, `"`+try[0]+`"`, "")] = true
		u.isOut()
	}
	if len(answers) != 1 {
		t.Errorf("there are %d different refusals", len(answers))
	}
	u.signIn(" Dana", aPassword, g.code(secret)).isIn()
	u.get("/audit").sees(200, "sign in failed", "wrong name or password, from 127.0.0.1", "right password but wrong or reused code", "account added", "The operator")
}

func TestATOTPCodeWorksOnceEvenInParallel(t *testing.T) {
	g := newGate(t, false)
	code := g.code(g.add("dana", store.Viewer))
	statuses := make([]int, 4)
	var all sync.WaitGroup
	for i := range statuses {
		all.Go(func() { statuses[i] = g.guest().signIn("dana", aPassword, code).status })
	}
	all.Wait()
	g.Wait(totpStep)
	statuses = append(statuses, g.guest().signIn("dana", aPassword, code).status)
	if strings.Count(fmt.Sprint(statuses), "200") != 1 {
		t.Errorf("got %v, want one success", statuses)
	}
}

func TestSignInIsThrottledByNameWhetherKnownOrNot(t *testing.T) {
	g := newGate(t, false)
	secret, u := g.add("dana", store.Admin), g.guest()
	for _, name := range []string{"dana", "nobody"} {
		for range 5 {
			u.signIn(name, "wrong", "").sees(403)
		}
		g.Restart()
		u.signIn(strings.ToUpper(name), aPassword, g.code(secret)).sees(429, "try again in 15 min")
	}
	g.Wait(15 * time.Minute)
	u.signIn("dana", aPassword, g.code(secret)).isIn()
	if n := strings.Count(u.get("/audit").sees(200, "this name, after 5 failures").body, "sign in blocked"); n != 1 {
		t.Errorf("the block is logged %d times", n)
	}
}

func TestSignInIsThrottledBySource(t *testing.T) {
	g := newGate(t, false)
	secret, u := g.add("dana", store.Viewer), g.guest()
	for i := range 30 { // one /64, behind a hop that the client made up
		u.header.Set("X-Forwarded-For", fmt.Sprintf("192.0.2.%d, 2001:db8::%[1]d", i))
		u.signIn(fmt.Sprint("name", i), "wrong", "").sees(403)
	}
	u.signIn("dana", aPassword, g.code(secret)).sees(429)
	g.guest().signIn("dana", aPassword, g.code(secret)).isIn()
}

func TestSessionsEnd(t *testing.T) {
	g := newGate(t, false)
	secret, u := g.add("dana", store.Admin), g.guest()
	enter := func() *guest {
		g.Wait(totpStep)
		return u.signIn("dana", aPassword, g.code(secret)).isIn()
	}
	enter().Wait(30 * time.Minute)
	u.isOut()

	enter()
	for range 35 {
		g.Wait(20 * time.Minute)
		u.isIn()
	}
	g.Wait(20 * time.Minute)
	u.isOut()

	earlier := enter().twin().isIn()
	copied := enter().twin().isIn()
	earlier.isOut()
	u.post("/sign-out", "csrf", "wrong").sees(403).isIn().post("/sign-out").sees(200, "You have signed out")
	copied.isOut()

	enter().get("/audit").sees(200, "sign out")
	g.ok(g.accounts.SetRole(t.Context(), "dana", g.tenant("acme"), store.Viewer))
	u.get("/audit").sees(403)
	g.ok(g.accounts.Remove(t.Context(), "dana", nil))
	g.Wait(totpStep)
	g.guest().get("/sign-in").sees(200, "No accounts yet").signIn("dana", aPassword, g.code(secret)).sees(403)
	secret = g.add("dana", store.Viewer)
	u.isOut()

	enter()
	testbed.Must(g.accounts.Reset(t.Context(), "dana", nil))
	u.isOut()
	g.Wait(totpStep)
	u.signIn("dana", aPassword, g.code(secret)).sees(403)
}

func TestSignInRefusesAFormFromElsewhere(t *testing.T) {
	g := newGate(t, false)
	fields := []string{"name", "dana", "password", aPassword, "code", g.code(g.add("dana", store.Viewer))}
	u := g.guest()
	u.body = g.guest().get("/sign-in").body
	u.post("/sign-in", fields...).sees(403, "reload the page").isOut()
	u.header.Set("Sec-Fetch-Site", "same-site")
	u.post("/sign-in", fields...).sees(403, "reload the page").isOut()
	u.header.Set("Sec-Fetch-Site", "same-origin")
	u.post("/sign-in", fields...).isIn()
}

func TestSignInReturnsOnlyToTheConsole(t *testing.T) {
	g := newGate(t, false)
	secret, u := g.add("dana", store.Admin), g.guest()
	const asked = "/audit?text=a+b%26c&from=2027-01-01"
	if u.get(asked).post("/sign-in", "name", "dana", "password", aPassword, "code", g.code(secret)); u.at != g.home+asked {
		t.Errorf("came back to %s", u.at)
	}
	elsewhere := g.Serve(func(http.ResponseWriter, *http.Request) { t.Error("the browser was sent elsewhere") })
	for _, next := range []string{elsewhere.String(), "//" + elsewhere.Host, "/../docs", "/%2e%2e/docs", `/\docs`, "*", "-x", "/sign-in/demo/X"} {
		g.Wait(totpStep)
		if u.get("/sign-in").post("/sign-in", "name", "dana", "password", aPassword, "code", g.code(secret), "next", next); u.at != g.home {
			t.Errorf("%s led to %s", next, u.at)
		}
	}
}

func TestCookiesAreGuarded(t *testing.T) {
	b := testbed.New(t, func(b *testbed.Bed) { b.Options.PublicURL.Path = "/otp" })
	b.Bank.Client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	dana := b.Analyst("dana", "acme", store.Viewer)
	link := testbed.Must((&access.Service{Store: b.Store, Now: b.Now}).SignInLink(t.Context(), dana.Analyst, dana.Tenant, time.Hour))
	cookies := b.Request("", http.MethodGet, link, nil).Is(303).Header.Values("Set-Cookie")
	if strings.Count(fmt.Sprint(cookies), "; Path=/otp/console; HttpOnly; Secure; SameSite=Lax") != 2 {
		t.Errorf("got %q", cookies)
	}
}

func TestTheDemosLinkLastsItsLifeAndOpensNoRealAccount(t *testing.T) {
	g := newGate(t, false)
	demo := g.Analyst("demo", "acme", store.Admin)
	link := g.public + testbed.Must(g.accounts.SignInLink(t.Context(), demo.Analyst, demo.Tenant, time.Hour))
	g.guest().get(link).isIn()
	g.guest().get(link).isIn()
	g.guest().get(strings.Replace(link, access.DemoPath, access.SetUpPath, 1)).sees(404)
	g.Wait(time.Hour)
	g.guest().get(link).sees(404).isOut()

	g.guest().get(strings.Replace(g.invite("dana", store.Admin), access.SetUpPath, access.DemoPath, 1)).sees(404)
	if _, err := g.accounts.SignInLink(t.Context(), g.Analyst("dana", "acme", store.Admin).Analyst, demo.Tenant, time.Hour); err == nil {
		t.Error("a real account got a link")
	}
}

func TestASetUpLinkWorksOnce(t *testing.T) {
	g := newGate(t, false)
	link, late := g.invite("dana", store.Viewer), g.invite("lee", store.Viewer)
	secretAt := func(u *guest) string {
		return regexp.MustCompile(`</?span>`).ReplaceAllString(u.get(link).sees(200).find(`id="secret">(.*?)</code>`), "")
	}
	u := g.guest()
	secret, carriers := secretAt(u), secretAt(g.guest())
	u.post(link, "password", aPassword, "again", "other", "code", g.code(secret)).sees(422, "differ")
	u.post(link, "password", "short", "again", "short", "code", g.code(secret)).sees(422, "12 to 256")
	u.post(link, "password", aPassword, "again", aPassword, "code", g.code(carriers)).sees(422, "code is wrong")
	u.post(link, "password", aPassword+"\u00e9", "again", aPassword+"\u00e9", "code", g.code(secret)).isIn()
	u.get(link).sees(404, "has been used")
	g.guest().signIn("dana", aPassword+"\u00e9", g.code(secret)).sees(403)
	g.Wait(access.SetUpLife)
	g.guest().signIn("dana", aPassword+"e\u0301", g.code(secret)).isIn()
	g.guest().get(late).sees(404)
}

func TestSwitchingTenant(t *testing.T) {
	g := newGate(t, false)
	g.NewKey("other", false)
	u, other := g.guest().signIn("dana", aPassword, g.code(g.add("dana", store.Admin))), g.tenant("other")
	u.post("/tenant", "tenant", fmt.Sprint(other.ID)).sees(403)
	g.ok(g.accounts.SetRole(t.Context(), "dana", other, store.Viewer))
	oldTab := u.twin().isIn().sees(200, "admin at acme", "Switch to other")
	u.post("/tenant", "tenant", fmt.Sprint(other.ID)).sees(200, "viewer at other").get("/audit").sees(403)
	oldTab.post("/search", "text", "ann").sees(403, "reload the page")
	g.ok(g.accounts.Remove(t.Context(), "dana", other))
	u.isOut()
}

func TestTwoConsolesOnOneHostKeepTheirSessions(t *testing.T) {
	g, other := newGate(t, false), newGate(t, false)
	u, same := g.guest(), other.guest()
	same.client = u.client
	u.signIn("dana", aPassword, g.code(g.add("dana", store.Viewer)))
	same.signIn("lee", aPassword, other.code(other.add("lee", store.Viewer))).isIn()
	u.isIn()
}

func TestTheSignedOutDemoPointsToItsLink(t *testing.T) {
	g := newGate(t, false)
	g.Analyst("demo", "acme", store.Admin)
	g.guest().get("").sees(200, "This is the demo")
}
