package main

import (
	"encoding/json"
	"fmt"
	"math"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tacit/tacit/api/wire"
	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/capture"
	"github.com/tacit/tacit/internal/capture/capturetest"
	"github.com/tacit/tacit/internal/evaluate"
	"github.com/tacit/tacit/internal/scoring"
	"github.com/tacit/tacit/internal/testbed"
)

// agree compares a row with the independent harness that is kept beside the corpora, which prints two decimals.
func agree(t *testing.T, corpus, task string, row evaluate.Row) {
	t.Helper()
	harness := filepath.Join(filepath.Dir(corpus), "..", "..", "accuracy", "run")
	// It fails when a target is missed, and still prints its figures.
	out, err := exec.CommandContext(t.Context(), harness, "--program", "tacit", "--recipe", row.Recipe, task).CombinedOutput()
	found := regexp.MustCompile(fmt.Sprintf(`(?m)^%s +(\d+) owner trials +eer ([\d.]+).* cllr ([\d.]+)`, task)).FindStringSubmatch(string(out))
	if found == nil {
		t.Fatalf("%v: %s", err, out)
	}
	near := func(got float64, want string) bool {
		return math.Abs(got-testbed.Must(strconv.ParseFloat(want, 64))) < 0.0051
	}
	t.Logf("%s: eval has EER %.2f and Cllr %v; the harness has %s", row.Recipe, 100*row.EER.Value, row.Cllr, found[0])
	if !near(float64(row.OwnerTrials), found[1]) || !near(100*row.EER.Value, found[2]) || row.Cllr != nil && !near(row.Cllr.Value, found[3]) {
		t.Error("they differ")
	}
}

func TestEvalAgreesWithTheHarness(t *testing.T) {
	for _, c := range []struct{ task, corpus, flags string }{
		{"pickup-phone", "pickup-cmu", "--only quality=ok --probes 40"},
		{"pickup-wrist-fitted", "gesture-wrist", "--only activity=swipe_up --fit --scratch"},
	} {
		t.Run(c.task, func(t *testing.T) {
			corpus := capturetest.Path(t, c.corpus)
			flags := strings.Fields("--signal pickup --enrol 3 --rivals 0 --any-session --json - " + c.flags)
			var found evaluate.Report
			if err := json.Unmarshal(testbed.Must(exec.CommandContext(t.Context(), "tacit", append([]string{"eval", corpus}, flags...)...).Output()), &found); err != nil {
				t.Fatal(err)
			}
			for _, row := range found.Groups[0].Rows[:2] {
				agree(t, corpus, c.task, row)
			}
		})
	}
	// No flag keeps only the impostors from other floors, so their trials are picked here.
	t.Run("place-library", func(t *testing.T) {
		corpus, floors := capturetest.Path(t, "place-uji-library"), map[string]any{}
		for _, s := range capturetest.Corpus(t, "place-uji-library") {
			floors[s.Name] = s.Recordings[0].Labels["floor"]
		}
		protocol := evaluate.Protocol{Enrol: 9, Probes: 30, AnySession: true}
		r := testbed.Must(evaluate.Trials(t.Context(), testbed.Must(scoring.Shipped().Only("place")), capture.File(corpus), protocol))
		r.Trials = slices.DeleteFunc(r.Trials, func(trial evaluate.Trial) bool {
			return trial.Scenario != evaluate.Owner && floors[r.People[trial.Owner]] == floors[r.People[trial.Prober]]
		})
		agree(t, corpus, "place-library", testbed.Must(r.Report(t.Context(), 0)).Groups[0].Rows[0])
	})
}

func TestEvalReadsTheLiveDatabase(t *testing.T) {
	bed := testbed.New(t, testbed.OnSQLite)
	for i := range 3 {
		customer := bed.Customer(0)
		customer.Start.UserID, customer.Start.Phone = strconv.Itoa(i), testbed.Number(i)
		for range 5 {
			customer.Login(customer.AtHome(), wire.StatusApproved)
			bed.Wait(24 * time.Hour)
		}
		if i == 0 {
			customer.Feedback(customer.Login(customer.AtHome(), wire.StatusApproved), wire.VerdictFraud)
		}
	}
	found := testbed.Must((&evalCommand{liveFlags: liveFlags{storeFlags: storeFlags{Data: bed.Dir}, Tenant: "acme"}, Enrol: 3, Probes: 20}).evaluate(t.Context()))
	approved := func(s evaluate.Scenario) int { return found.Trials[s.String()][fusion.Approve] }
	if found.People != 3 || approved(evaluate.Owner) != 6 || approved(evaluate.RealFraud) != 1 || approved(evaluate.ThiefAtHome) == 0 {
		t.Errorf("%d people, with the trials %v", found.People, found.Trials)
	}
}
