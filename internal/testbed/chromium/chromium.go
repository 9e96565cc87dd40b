// Package chromium drives headless Chromium for tests. Its calls wait for
// conditions, and fail the test if one never holds.
package chromium

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/testbed"
	"github.com/tacit/tacit/internal/testbed/need"
)

const (
	// patience is how long anything may take on a busy machine.
	patience = 30 * time.Second
	poll     = 20 * time.Millisecond
)

// Tab is the one tab of a new browser, which lasts as long as the test. The test
// fails on any uncaught exception or breach of a content security policy.
type Tab struct {
	t   testing.TB
	ctx context.Context
	// readings is what each of a phone's sensors last gave.
	readings map[evidence.Sensor][3]float32
}

// Desktop starts a browser with a large window and a mouse.
func Desktop(t testing.TB) *Tab {
	t.Helper()
	// A headless browser otherwise claims to have no pointer. These are Blink's values for a mouse.
	return open(t, chromedp.Flag("blink-settings", "primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4"))
}

func open(t testing.TB, extra ...chromedp.ExecAllocatorOption) *Tab {
	t.Helper()
	if testing.Short() {
		t.Skip("a browser is slow")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(need.Program(t, "chromium")), chromedp.DisableGPU, chromedp.WindowSize(1280, 900),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))
	allocator, stopBrowser := chromedp.NewExecAllocator(context.Background(), append(options, extra...)...)
	ctx, closeTab := chromedp.NewContext(allocator)
	var watching sync.WaitGroup
	t.Cleanup(func() {
		closeTab()
		stopBrowser()
		watching.Wait()
	})
	if err := chromedp.Do(ctx); err != nil {
		t.Fatalf("starting Chromium: %v", err)
	}
	messages := chromedp.Console(ctx)
	watching.Go(func() {
		for m, err := range messages {
			if err != nil {
				return
			}
			if m.IsException() || strings.Contains(m.Text, "Content Security Policy") {
				t.Errorf("in the browser: %s", m.Text)
			}
		}
	})
	return &Tab{t: t, ctx: ctx}
}

func try[T any](tab *Tab, action chromedp.Action[T]) (T, error) {
	ctx, cancel := context.WithTimeout(tab.ctx, patience)
	defer cancel()
	return chromedp.Run(ctx, action)
}

// Run performs any chromedp action.
func Run[T any](tab *Tab, action chromedp.Action[T]) T {
	tab.t.Helper()
	result, err := try(tab, action)
	if err != nil {
		tab.t.Fatal(err)
	}
	return result
}

// Call sends any DevTools command.
func Call[P, R any](tab *Tab, name cdp.Command[P, R], params P) R {
	tab.t.Helper()
	return Run(tab, command(name, params))
}

func command[P, R any](name cdp.Command[P, R], params P) chromedp.Action[R] {
	return func(ctx context.Context, _ *chromedp.Target) (R, error) { return chromedp.Call(ctx, name, params) }
}

// Eval returns the value of a JavaScript expression, or of its promise.
func Eval[T any](tab *Tab, expression string) T {
	tab.t.Helper()
	return Run(tab, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}

// Do runs JavaScript in the page.
func (tab *Tab) Do(script string) {
	tab.t.Helper()
	Eval[chromedp.Void](tab, script)
}

// Prepare runs JavaScript in each page from now on, before the page's own.
func (tab *Tab) Prepare(script string) {
	tab.t.Helper()
	Call(tab, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: script})
}

// Go loads a page.
func (tab *Tab) Go(url string) {
	tab.t.Helper()
	Run(tab, chromedp.Navigate(url))
}

// Reload loads the page again.
func (tab *Tab) Reload() {
	tab.t.Helper()
	Run(tab, chromedp.Reload())
}

// Holds reports whether a JavaScript expression is truthy. It is not while a page is being replaced.
func (tab *Tab) Holds(condition string) bool {
	holds, err := try(tab, chromedp.Evaluate[bool]("Boolean("+condition+")"))
	return holds && err == nil
}

// Until waits for a JavaScript expression to be truthy, across any navigation.
func (tab *Tab) Until(condition string) {
	tab.t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(poll) {
		if tab.repeatReadings(); tab.Holds(condition) {
			return
		}
		if time.Now().After(deadline) {
			tab.t.Fatalf("never true: %s\nthe page says:\n%s", condition, tab.Text("body"))
		}
	}
}

func find(selector string) string { return "document.querySelector(" + strconv.Quote(selector) + ")" }

// Shows reports whether an element is visible now.
func (tab *Tab) Shows(selector string) bool { return tab.Holds(find(selector) + "?.checkVisibility()") }

// See waits for an element to be visible in a page that has loaded.
func (tab *Tab) See(selector string) {
	tab.t.Helper()
	tab.Until(`document.readyState === "complete" && ` + find(selector) + "?.checkVisibility()")
}

// Text returns an element's visible text.
func (tab *Tab) Text(selector string) string {
	tab.t.Helper()
	return Eval[string](tab, find(selector)+".innerText")
}

// Press waits for an element, and taps it on a phone or clicks it on a desktop.
func (tab *Tab) Press(selector string) {
	tab.t.Helper()
	tab.See(selector)
	at := Eval[[2]float64](tab, `(e => {
		e.scrollIntoView({block: "center"});
		const box = e.getBoundingClientRect();
		return [box.x + box.width / 2, box.y + box.height / 2];
	})(`+find(selector)+")")
	if tab.Holds("navigator.maxTouchPoints") {
		Run(tab, chromedp.TapXY(at[0], at[1]))
	} else {
		Run(tab, chromedp.MouseClickXY(at[0], at[1]))
	}
}

// Type presses keys, such as "\t" and "\r", wherever the focus is.
func (tab *Tab) Type(keys string) {
	tab.t.Helper()
	Run(tab, chromedp.KeyEvent(keys))
}

// Scheme sets the colour scheme, light or dark, and turns animation off.
func (tab *Tab) Scheme(name string) {
	tab.t.Helper()
	Call(tab, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{
		{Name: "prefers-color-scheme", Value: name}, {Name: "prefers-reduced-motion", Value: "reduce"},
	}})
}

// Audit fails the test if axe-core finds a violation, or the page scrolls sideways.
func (tab *Tab) Audit(name string) {
	tab.t.Helper()
	if !tab.Holds("window.axe") {
		tab.Do(string(testbed.Must(os.ReadFile(filepath.Join(need.Package(tab.t, "axe-core"), "axe.min.js")))))
	}
	// Without preload: false, axe fetches style sheets in a way that a strict policy may refuse.
	for _, violation := range Eval[[]string](tab, `axe.run({preload: false, resultTypes: ["violations"]}).then(({violations}) =>
		violations.flatMap(v => v.nodes.map(n => v.id + " at " + n.target + ": " + n.failureSummary)))`) {
		tab.t.Errorf("%s: %s", name, violation)
	}
	if tab.Holds("document.documentElement.scrollWidth > document.documentElement.clientWidth") {
		tab.t.Errorf("%s: the page scrolls sideways", name)
	}
}

// Screenshot saves the whole page as name.png, if TACIT_SCREENSHOTS names a folder.
func (tab *Tab) Screenshot(name string) {
	tab.t.Helper()
	if dir := os.Getenv("TACIT_SCREENSHOTS"); dir != "" {
		const png = 100 // any lower quality means JPEG
		if err := os.WriteFile(filepath.Join(dir, name+".png"), Run(tab, chromedp.FullScreenshot(png)), 0o600); err != nil {
			tab.t.Fatal(err)
		}
	}
}
