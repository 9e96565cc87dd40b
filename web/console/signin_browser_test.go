package console_test

import (
	"testing"

	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/testbed/chromium"
)

// inspectGate checks a page with axe-core in both colour schemes.
func inspectGate(tab *chromium.Tab, name string) {
	for _, scheme := range []string{"dark", "light"} {
		tab.Scheme(scheme)
		tab.Audit(scheme + " " + name)
	}
	tab.Screenshot(name)
}

func TestSigningInWithChromium(t *testing.T) {
	for device, open := range map[string]func(testing.TB) *chromium.Tab{
		"desktop": chromium.Desktop, "phone": func(t testing.TB) *chromium.Tab { return chromium.Phone(t) },
	} {
		t.Run(device, func(t *testing.T) {
			tab := open(t)
			tab.Go(newGate(t, false).home)
			inspectGate(tab, device+"-no-accounts")

			g := newGate(t, true)
			g.NewKey("Beta Bank", false)
			tab.Go(g.invite("dana", store.Admin))
			inspectGate(tab, device+"-set-up")
			secret := tab.Text("#secret")
			tab.Press("[name=password]")
			tab.Type(aPassword + "\t" + aPassword + "\t\t" + g.code(secret) + "\r")
			tab.Press(".account > button")
			tab.Press("#account [formaction]")
			tab.See(".gate [role=status]")

			g.Wait(totpStep)
			tab.Go(g.home + "/overview")
			tab.Press("[name=name]")
			tab.Type("dana\twrong\t" + g.code(secret) + "\r")
			tab.See("[role=alert]")
			inspectGate(tab, device+"-sign-in")
			tab.Press("[name=password]")
			tab.Type(aPassword + "\t" + g.code(secret) + "\r")
			tab.Until(`location.pathname === "/otp/console/overview"`)
			tab.Press(".account > button")
			tab.Press("#account [formaction]")
			tab.See(".gate [role=status]")

			g.provider.Claim(map[string]any{"sub": "7", "email": "<b>lee</b>@bank.example", "groups": []string{"fraud-leads"}})
			tab.Go(g.home + "/audit")
			tab.Press("#sso")
			tab.Press("#allow")
			tab.See("table.audit")
			if name := tab.Text(".account bdi"); name != "<b>lee</b>@bank.example (SSO)" {
				t.Errorf("signed in as %q", name)
			}
			g.logViews(1)
			tab.Press(".account > button")
			tab.Press("#account [name=tenant]")
			tab.Until(`document.querySelector(".account .soft").innerText === "admin at acme"`)
			tab.Press("nav a[href$=audit]")
			tab.See("table.audit")
			tab.Press(".account > button")
			tab.See("#account")
			inspectGate(tab, device+"-audit")
		})
	}
}
