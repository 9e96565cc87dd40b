package report_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/evaluate"
	"github.com/tacit/tacit/internal/report"
	"github.com/tacit/tacit/internal/testbed"
	"github.com/tacit/tacit/internal/testbed/chromium"
)

const oddPlatform = "<i>web</i>\x1b[2J\t"

// madeUp returns simulated results whose two sides are a distance apart.
func madeUp(apart float64) *evaluate.Results {
	r, random := &evaluate.Results{Protocol: evaluate.DefaultProtocol(), Signals: []string{"pickup", "place"}}, rand.New(rand.NewPCG(1, 0))
	for i := range 40 {
		r.People = append(r.People, fmt.Sprint(i))
		for n := range 30 {
			t := evaluate.Trial{Owner: i, Prober: i, Scenario: evaluate.Scenario(n % 3), Platform: []string{"android", oddPlatform}[i%2], Placement: "table"}
			t.Signals = []float64{apart + random.NormFloat64(), 2*apart + random.NormFloat64()}
			if t.Scenario != evaluate.Owner {
				t.Prober, t.Signals[0] = (i+2)%40, -t.Signals[0]
			}
			if t.Scenario == evaluate.ThiefElsewhere {
				t.Signals[1] = -t.Signals[1]
			}
			t.Total = t.Signals[0] + t.Signals[1]
			t.Outcome = r.Protocol.Policy.Outcome(t.Total, fusion.Ready, false, true)
			r.Trials = append(r.Trials, t)
		}
	}
	return r
}

func example(t *testing.T) *evaluate.Report {
	t.Helper()
	results := madeUp(1)
	results.Published = madeUp(0.5)
	r := testbed.Must(results.Report(t.Context(), 0.05))
	r.Source, r.Model = "<i>simulated</i>.jsonl", "priors-1"
	return r
}

func TestTableHoldsNoControlCodes(t *testing.T) {
	var out strings.Builder
	if err := report.Table(&out, example(t)); err != nil {
		t.Fatal(err)
	}
	if text := out.String(); strings.ContainsAny(text, "\x1b\t") || !strings.Contains(text, `With platform "<i>web</i>\x1b[2J\t"`) {
		t.Error(text)
	}
}

func TestPage(t *testing.T) {
	var page bytes.Buffer
	if err := report.HTML(&page, example(t)); err != nil {
		t.Fatal(err)
	}
	for _, unwanted := range []string{"<i>", "<script", "src=", "href=", "url(", "NaN", "%!", "ZgotmplZ"} {
		if strings.Contains(page.String(), unwanted) {
			t.Errorf("the page holds %q", unwanted)
		}
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(page.Bytes()) }))
	defer server.Close()
	for name, scheme := range map[string]string{"desktop": "light", "phone": "dark"} {
		t.Run(name, func(t *testing.T) {
			var tab *chromium.Tab
			if name == "phone" {
				tab = chromium.Phone(t)
			} else {
				tab = chromium.Desktop(t)
			}
			tab.Scheme(scheme)
			tab.Go(server.URL)
			if lines := chromium.Eval[int](tab, `[...document.querySelectorAll("polyline")].filter(l => l.getTotalLength() > 0).length`); lines < 14 {
				t.Errorf("%d lines are drawn", lines)
			}
			tab.Audit(name)
			tab.Screenshot("evaluation-" + name)
		})
	}
}
