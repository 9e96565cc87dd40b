package demo

import (
	"bufio"
	"context"
	"io"
	"net"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/security"
	"github.com/chromedp/chromedp/kb"

	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/simulate"
	"github.com/tacit/tacit/internal/testbed/chromium"
)

// start runs the demo on loopback, and returns what it printed on becoming ready.
func start(t *testing.T, o Options) string {
	t.Parallel()
	printed, out := io.Pipe()
	ctx, stop := context.WithCancel(context.Background())
	stopped := make(chan error)
	o.Listen, o.Wait, o.Out = "127.0.0.1:0", true, out
	go func() {
		err := Run(ctx, o)
		_ = out.Close()
		stopped <- err
	}()
	t.Cleanup(func() {
		stop()
		if err := <-stopped; err != nil {
			t.Error(err)
		}
	})
	var text strings.Builder
	for lines := bufio.NewScanner(printed); lines.Scan() && !strings.Contains(lines.Text(), "Ctrl-C"); {
		text.WriteString(lines.Text() + "\n")
	}
	go func() { _, _ = io.Copy(io.Discard, printed) }()
	return text.String()
}

func link(t *testing.T, printed, pattern string) string {
	t.Helper()
	found := regexp.MustCompile(`(?m)^  (` + pattern + `)$`).FindStringSubmatch(printed)
	if found == nil {
		t.Fatalf("no %s in:\n%s", pattern, printed)
	}
	return found[1]
}

func TestThePretendBankLearnsFromFeedback(t *testing.T) {
	bank := link(t, start(t, Options{}), `http://\S+/bank`)
	tab := chromium.Desktop(t)
	tab.Go(bank)
	tab.Audit("home")
	tab.Press("button.primary")
	tab.See(".sms")
	tab.Press(`[name=scene][value="1"]`)
	tab.See(".outcome.step_up")
	tab.Audit("decision")
	tab.Press("[value=genuine]")
	tab.See("[value=genuine][aria-pressed=true]")
	tab.Press("[name=customer]")
	tab.Press(`[name=scene][value="1"]`)
	tab.See(".outcome.approved")
}

func TestAPhoneEnrolsOverHTTPS(t *testing.T) {
	printed := start(t, Options{Phone: true, PhoneListen: "127.0.0.1:0"})
	if !strings.Contains(printed, "█▀▀▀▀▀█") {
		t.Errorf("no QR code in:\n%s", printed)
	}
	tab := chromium.Phone(t, evidence.Accelerometer, evidence.Gyroscope)
	chromium.Call(tab, security.SetIgnoreCertificateErrors, security.SetIgnoreCertificateErrorsParams{Ignore: true})
	tab.Go(link(t, printed, `https://\S+/bank/you`))
	tab.Audit("visitor")
	tab.Screenshot("demo-visitor")
	tab.Press("[value=login]")

	const framed = `document.querySelector("iframe").contentDocument`
	showing := func(selector string) string { return framed + ".querySelector('" + selector + "')?.checkVisibility()" }
	tab.Until(showing("[data-ready]"))
	tab.Do(framed + `.querySelector("#begin").click()`)
	tab.Until(showing(`div[data-step="rest"]`))
	tab.LayFlat()
	tab.See("#sms")
	world := simulate.NewWorld(1)
	tab.Play(world.Login(simulate.Unhurried, nil, simulate.Place{}).Motion, showing("#code"))
	tab.Screenshot("demo-hosted")
	tab.Do(framed + `.querySelector("#code").focus()`)
	tab.Type(tab.Text("#sms span")[:6] + "\r")
	tab.See(".outcome.approved")
	tab.Screenshot("demo-decision")
	tab.Press("a.primary")
	tab.Until(`document.querySelector("main b")?.textContent === "1"`)
}

func TestTheConsoleHasAMonthToShow(t *testing.T) {
	signIn := link(t, start(t, Options{}), `http://\S+/console/\S+`)
	for size, tab := range map[string]*chromium.Tab{"desktop": chromium.Desktop(t), "phone": chromium.Phone(t)} {
		tab.Go(signIn)
		tab.See(".queue .badge.deny")
		tab.Screenshot("console-queue-" + size)
		tab.Press(".queue tr:has(.badge.deny) .user a")
		tab.Until(`location.pathname.includes("/logins/") && document.readyState === "complete"`)
		tab.Screenshot("console-case-" + size)
		tab.Press(`nav a[href$="/overview"]`)
		tab.See(".spreads")
		if text := tab.Text("main"); !strings.Contains(text, "SMS pumping") {
			t.Error(text)
		}
		tab.Screenshot("console-overview-" + size)
		tab.Press(`nav a[href$="/what-if"]`)
		tab.See("#result")
		tab.Do(`document.querySelector("[name=approve]").focus()`)
		tab.Type(strings.Repeat(kb.ArrowRight, 6))
		tab.Until(`document.querySelector("#result h2").textContent.includes("from 1.5")`)
		tab.Screenshot("console-what-if-" + size)
	}
}

func TestTheHomeNetworkIsPreferred(t *testing.T) {
	var own []net.Addr
	for _, ip := range []string{"127.0.0.1", "203.0.113.7", "172.17.0.1", "192.168.1.20", "10.8.0.2", "fd00::1"} {
		own = append(own, &net.IPNet{IP: net.ParseIP(ip)})
	}
	if all, none := localAddress(own), localAddress(own[:2]); all != "192.168.1.20:0" || none != "" {
		t.Errorf("got %q and %q", all, none)
	}
}
