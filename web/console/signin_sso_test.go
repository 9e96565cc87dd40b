package console_test

import (
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/access"
	"github.com/tacit/tacit/internal/store"
)

// visitProvider returns the address at which the provider would send the browser back.
func (u *guest) visitProvider(claims map[string]any) string {
	u.T.Helper()
	u.provider.Claim(claims)
	return u.get("/sign-in/sso").sees(200).find(`id="allow" href="(.*?)"`)
}

func (u *guest) signOn(claims map[string]any) *guest { return u.get(u.visitProvider(claims)) }

func TestSingleSignOnRefreshesRolesAndNeverTakesALocalAccount(t *testing.T) {
	g := newGate(t, true)
	local := g.guest().signIn("dana", aPassword, g.code(g.add("dana", store.Reviewer)))
	dana := func(groups any) map[string]any {
		return map[string]any{"sub": "dana", "preferred_username": "dana", "groups": groups}
	}
	first := g.guest().signOn(dana([]string{"staff", "fraud-leads"})).sees(200, "dana (SSO)", "admin at acme")
	namesake := g.guest().signOn(map[string]any{"sub": "2", "preferred_username": "dana", "groups": "fraud-leads"})
	g.guest().signOn(dana("staff")).sees(200, "viewer at acme")
	first.get("/audit").sees(403)
	g.guest().signOn(dana([]string{"catering"})).sees(403, "no role here").isOut()
	first.isOut()
	local.isIn().sees(200, "analyst at acme")
	namesake.get("/audit").sees(200, "dana (SSO) from admin to viewer", "by single sign-on", "sign in failed")
	g.ok(g.accounts.Remove(t.Context(), "dana (SSO)", nil))
	namesake.isOut()
	local.isIn()
}

func TestSingleSignOnRefusesATokenThatIsNotForThisSignIn(t *testing.T) {
	g := newGate(t, true)
	for claim, value := range map[string]any{"nonce": "other", "aud": "other", "azp": "other", "iss": g.public, "exp": g.Now().Unix() - 1, "sub": ""} {
		claims := map[string]any{"sub": "1", "groups": "staff"}
		claims[claim] = value
		g.guest().signOn(claims).sees(502, "did not succeed").isOut()
	}
	if !strings.Contains(g.Log(), "nonce") {
		t.Errorf("the log lacks the cause: %s", g.Log())
	}
}

func TestSingleSignOnFinishesOnlyWhereAndWhenItBegan(t *testing.T) {
	g := newGate(t, true)
	staff := map[string]any{"sub": "1", "groups": "staff"}
	u, other := g.guest(), g.guest()
	back := u.visitProvider(staff)
	other.get(back).sees(403).isOut()
	late := other.visitProvider(staff)
	other.get(back).sees(403).isOut()
	copied := u.twin()
	u.get(back).isIn()
	copied.get(back).sees(502).isOut()
	g.Wait(access.TripLife)
	other.get(late).sees(403, "took too long").isOut()
	other.get(other.visitProvider(staff) + "&error=access_denied").sees(502).isOut()
}

func TestAProviderThatIsDownStopsNothingElse(t *testing.T) {
	g := newGate(t, true)
	secret := g.add("kim", store.Viewer)
	g.provider.SetDown(true)
	g.Restart()
	g.guest().get("/sign-in/sso").sees(502).signIn("kim", aPassword, g.code(secret)).isIn()
	g.provider.SetDown(false)
	g.guest().signOn(map[string]any{"sub": "1", "groups": "staff"}).isIn()
}
