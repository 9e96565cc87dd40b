package page_test

import (
	"os"
	"strings"
	"testing"
	"time"
)

// look audits the page as it stands. axe-core is slow, so each state gets both
// schemes only when screenshots are wanted.
func (c *visit) look(name string, schemes ...string) {
	c.T.Helper()
	if os.Getenv("TACIT_SCREENSHOTS") != "" {
		schemes = []string{"light", "dark"}
	}
	for _, scheme := range schemes {
		c.Scheme(scheme)
		c.Screenshot(scheme + "-" + name)
		c.Audit(scheme + " " + name)
	}
}

func TestEveryStateIsAccessibleOnAPhone(t *testing.T) {
	for locale, scheme := range map[string]string{"en": "light", "ar": "dark"} {
		t.Run(locale, func(t *testing.T) {
			c := newSite(t).phone(bothSensors...)
			look := func(name string) { c.look(locale+"-"+name, scheme) }

			c.open(JSON{"locale": locale, "send": "on_ready", "transaction": payment})
			look("01-ask")
			c.open(JSON{"locale": locale, "return_url": c.bank})
			look("02-offer")
			c.Wait(5 * time.Minute)
			c.Do(`dispatchEvent(new Event("online"))`)
			c.See(`[data-stage="expired"]`)
			look("03-expired")

			c.open(JSON{"locale": locale, "send": "on_ready", "consent": true, "purpose": "enrol"})
			c.Press("summary")
			c.See("#terms")
			look("04-agreed")
			c.Press("#begin")
			c.See(`div[data-step="rest"]`)
			look("05-rest")
			c.LayFlat()
			c.See(`div[data-step="lift"]`)
			look("06-lift")

			c.open(JSON{"locale": locale, "send": "on_ready", "transaction": payment})
			c.Press("#begin")
			c.See(`div[data-step="buzz"]`)
			look("07-buzz")
			c.Do(`skip.click()`)
			c.See("#keypad")
			c.Do(`code.value = "4829"`)
			look("08-code")
			c.Do(`code.value = ""`)
			c.enter(wrongCode(c.v))
			c.See(`[data-notice="wrong"]`)
			look("09-wrong")
			c.v.Post("check", JSON{"code": c.v.Code(), "transaction": payment}).Is(200)
			c.Reload()
			look("10-finished")

			c.open(JSON{"locale": locale, "consent": false, "return_url": c.bank})
			c.Do(`dispatchEvent(new Event("offline"))`)
			c.See(`[data-notice="offline"]`)
			look("11-offline")
			for range 5 {
				c.v.Wrong()
			}
			c.Go(c.v.PageURL)
			look("12-blocked")
			c.Go(c.v.PageURL + "x")
			look("13-invalid")
		})
	}
}

func TestLongTextIsAccessible(t *testing.T) {
	c := newSite(t).phone()
	c.Options.Config.Defaults.Name, c.Options.Config.Defaults.Page.Colour = strings.Repeat("Genossenschaft", 4), "#ffdd00"
	c.open(JSON{"locale": "de", "send": "on_ready", "transaction": JSON{"amount": "999999999999.99", "currency": "IDR", "payee": strings.Repeat("W", 60)}})
	c.look("long", "light")
}

func TestADesktopIsAccessible(t *testing.T) {
	c := newSite(t).desktop()
	c.open(JSON{"send": "on_ready", "transaction": payment})
	c.Until(`document.querySelector("#handoff img").naturalWidth`)
	c.look("desktop-1-qr", "light")
	c.Press("#stay")
	c.See("#intro")
	c.look("desktop-2-stay", "dark")
	c.open(JSON{"consent": true, "locale": "ar"})
	c.look("desktop-3-sent", "dark")
}
