package console_test

import (
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/tacit/tacit/api/wire"
	"github.com/tacit/tacit/internal/simulate"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/testbed"
	"github.com/tacit/tacit/internal/testbed/chromium"
	"github.com/tacit/tacit/otp/message"
	"github.com/tacit/tacit/web/console"
)

// atConsole signs a tab in as an admin, and returns the console's address.
func atConsole(b *testbed.Bed, tab *chromium.Tab) string {
	chromium.Call(tab, network.SetCookie, network.SetCookieParams{Name: console.CookiesOf(b.Store).Session, Value: b.Analyst("first", "acme", store.Admin).Token, URL: b.Bank.URL})
	return b.Bank.URL + console.Path
}

func TestACaseIsWorkedByKeyboard(t *testing.T) {
	const markup = `<img src=x id=m>`
	b, tab := testbed.New(t), chromium.Desktop(t)
	c := b.Customer(0)
	c.Start.UserID, c.Start.Transaction = "u"+markup, &message.Transaction{Amount: "5", Currency: "GBP", Payee: "p" + markup}
	c.Login(c.AtHome(), wire.StatusApproved)
	c.Phone = b.World.Phone()
	c.Phone.Model = "d" + markup
	c.Login(c.AtHome(), wire.StatusStepUp)
	v := c.Login(c.AtHome(), wire.StatusStepUp)

	tab.Go(atConsole(b, tab))
	tab.Type("j\r")
	tab.See("#verdict")
	tab.Type("nn</textarea>" + markup)
	tab.Press("#reveal")
	tab.Until(`document.readyState === "complete" && document.body.innerText.includes("` + testbed.Number(1) + `")`)
	tab.Type("gar" + kb.ArrowDown + "\t")
	chromium.Run(tab, chromedp.KeyEvent("\r", chromedp.KeyModifiers(kb.ModifierCtrl)))
	tab.See(".notice.good")

	text := tab.Text("main")
	for _, want := range []string{"u" + markup, "p" + markup, "d" + markup, "n</textarea>" + markup, "Closed", "The customer confirmed it"} {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in: %s", want, text)
		}
	}
	if tab.Holds(`document.querySelector("#m") || document.querySelector("textarea").value`) {
		t.Error("markup became an element, or the saved note stayed in the form")
	}
	b.Call(http.MethodGet, "/v1/verifications/"+v.ID, nil).Verification(wire.StatusStepUp)
	c.Login(c.AtHome(), wire.StatusApproved)
}

func TestExportSendsTheFiltersAsTheyAreChosen(t *testing.T) {
	b, tab := testbed.New(t), chromium.Desktop(t)
	tab.Go(atConsole(b, tab))
	if !tab.Holds(`(() => {
		const button = document.querySelector("#export");
		button.form.outcome.value = "deny";
		const sent = new FormData(button.form, button);
		return sent.get("outcome") === "deny" && sent.has("csrf") && !new FormData(button.form).has("csrf")
	})()`) {
		t.Error("the export lacks the filter or the token, or Apply would send the token")
	}
}

func TestTheConsoleIsAccessible(t *testing.T) {
	b := testbed.New(t)
	c := b.Customer(10)
	recorded := c.AtHome()
	c.Login(recorded, wire.StatusApproved)
	travelling := c.Login(b.World.Login(simulate.Unhurried, c.Phone, b.World.Place(51.75, -1.26)), wire.StatusStepUp)
	replay := c.Login(b.World.Replay(recorded), wire.StatusStepUp)
	c.Start.Transaction = &message.Transaction{Amount: "1840.00", Currency: "GBP", Payee: "Example Traders"}
	thief := c.Login(b.World.Login(simulate.Hasty, c.Phone, b.World.Place(51.53, -0.05)), wire.StatusDenied)
	rule(b.Analyst("second", "acme", store.Reviewer), replay.ID, "unsure", "note", "No answer.\nTry again after five.").Is(200)
	walker := b.Customer(0)
	walker.Start.UserID, walker.Start.Phone = "u2", testbed.Number(2)
	_, lock := snatched(b, walker)
	b.Work()

	pages := map[string]string{"lock": pathOf(lock), "confirm": "", "thief": pathOf(thief.ID), "queue": "", "overview": "/overview", "what-if": "/what-if", "search": ""}
	if os.Getenv("TACIT_SCREENSHOTS") != "" {
		pages["travelling"], pages["replay"] = pathOf(travelling.ID), pathOf(replay.ID)
	}
	for width, tab := range map[string]*chromium.Tab{"desktop": chromium.Desktop(t), "phone": chromium.Phone(t)} {
		address := atConsole(b, tab)
		for name, path := range pages {
			switch tab.Go(address + path); name {
			case "confirm":
				tab.Type("jxjx")
				tab.Press("button.genuine")
				tab.Until(`document.readyState === "complete" && document.title.startsWith("Confirm")`)
			case "search":
				tab.Type("/u1\r")
				tab.Until(`document.readyState === "complete" && document.title.startsWith("Search")`)
			}
			for _, scheme := range []string{"light", "dark"} {
				tab.Scheme(scheme)
				tab.Screenshot(name + "-" + width + "-" + scheme)
				tab.Audit(name + " " + width + " " + scheme)
			}
		}
	}
}
