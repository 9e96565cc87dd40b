package api_test

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/tacit/tacit/api/wire"
	"github.com/tacit/tacit/internal/capture"
	"github.com/tacit/tacit/internal/capture/capturetest"
	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/scoring"
	"github.com/tacit/tacit/internal/testbed"
)

// walker is a real person's first ten windows of walking, and those of their later walks.
type walker struct {
	enrol, later []*evidence.Evidence
}

func walkers(people []capture.Subject[*capture.Capture]) (all []walker) {
	for _, person := range people {
		var w walker
		enrolled := map[string]bool{}
		for _, c := range person.Recordings {
			c.Evidence.Device = &evidence.Device{ID: "the owner's phone"}
			switch {
			case c.Labels["activity"] != "walking":
			case len(w.enrol) < 10:
				w.enrol, enrolled[c.Session] = append(w.enrol, c.Evidence), true
			case !enrolled[c.Session]:
				w.later = append(w.later, c.Evidence)
			}
		}
		if len(w.later) > 0 {
			all = append(all, w)
		}
	}
	return all
}

// locks counts owners' windows and takeovers, and those that locked.
type locks struct{ windows, ownersLocked, takeovers, caught int }

// trial sends one owner's later walks through sessions, and has each other person take one over at several points.
func (l *locks) trial(t *testing.T, engine *scoring.Engine, me int, people []walker) {
	b := testbed.New(t, func(b *testbed.Bed) { b.Options.Engine = engine })
	users := 0
	// begin enrols a user of their own each time, so that no trial remembers another's windows or locks.
	begin := func() *stroll {
		users++
		s := &stroll{Bed: b, Customer: b.Customer(0)}
		s.Customer.Start.UserID, s.Customer.Start.Phone = fmt.Sprint(users), testbed.Number(users)
		for _, e := range people[me].enrol {
			if s.login = testbed.Must(b.Bank.Login(t.Context(), s.Customer.Start, e)); s.login.Status != approved {
				s.Feedback(s.login, wire.VerdictGenuine)
			}
		}
		b.Wait(3 * time.Minute) // so that no window teaches
		s.Session = testbed.Decode[wire.Session](b.Call(http.MethodPost, "/v1/sessions", JSON{"verification_id": s.login.ID}).Is(201))
		return s
	}
	s := begin()
	for _, window := range people[me].later {
		if l.windows++; s.send(window).Status == "locked" {
			l.ownersLocked++
			s = begin()
		}
	}
	for other, person := range people {
		for third := 0; third < 3 && other != me; third++ {
			s, status := begin(), wire.SessionStatusActive
			for _, window := range people[me].later[:3] {
				status = s.send(window).Status
			}
			if status == "locked" {
				continue // counted above, as the owner's
			}
			for _, window := range person.later[third*len(person.later)/3:][:2] {
				status = s.send(window).Status
			}
			if l.takeovers++; status == "locked" {
				l.caught++
			}
		}
	}
}

func (l *locks) String() string {
	return fmt.Sprintf("%d of %d owners' windows locked (%.2f%%); %d of %d takeovers locked within two windows (%.1f%%)",
		l.ownersLocked, l.windows, 100*float64(l.ownersLocked)/float64(l.windows), l.caught, l.takeovers, 100*float64(l.caught)/float64(l.takeovers))
}

// TestMeasureSessions gives the figures of docs/sessions.md. It trains models, so it runs only when TACIT_MEASURE is set.
func TestMeasureSessions(t *testing.T) {
	if os.Getenv("TACIT_MEASURE") == "" {
		t.Skip("a measurement of several minutes; set TACIT_MEASURE=1")
	}
	measure := func(t *testing.T, total *locks, engine *scoring.Engine, people []capture.Subject[*capture.Capture]) {
		tested := walkers(people)
		for me := range tested {
			t.Run(fmt.Sprint(me), func(t *testing.T) { total.trial(t, engine, me, tested) })
		}
	}
	for name, run := range map[string]func(*testing.T, *locks){
		"same day": func(t *testing.T, total *locks) {
			people := capturetest.Corpus(t, "gait-motionsense")
			for fold := range 3 {
				var tested, others []capture.Subject[*capture.Capture]
				for i, person := range people {
					if i%3 == fold {
						tested = append(tested, person)
					} else {
						others = append(others, person)
					}
				}
				measure(t, total, trainedOn(t, others), tested)
			}
		},
		"next day": func(t *testing.T, total *locks) {
			measure(t, total, scoring.Shipped(), capturetest.Corpus(t, "gait-mcgill"))
		},
	} {
		t.Run(name, func(t *testing.T) {
			var total locks
			run(t, &total)
			if t.Log(total.String()); total.caught*total.windows <= total.ownersLocked*total.takeovers {
				t.Error("thieves are locked no more often than owners")
			}
		})
	}
}

// trainedOn runs `tacit train` on some people's walking.
func trainedOn(t *testing.T, people []capture.Subject[*capture.Capture]) *scoring.Engine {
	var lines []byte
	for _, person := range people {
		for _, c := range slices.DeleteFunc(slices.Clone(person.Recordings), func(c *capture.Capture) bool { return c.Labels["activity"] != "walking" }) {
			lines = append(append(lines, testbed.Must(json.Marshal(c))...), '\n')
		}
	}
	captures, model := filepath.Join(t.TempDir(), "captures"), filepath.Join(t.TempDir(), "model")
	if err := os.WriteFile(captures, lines, 0o600); err != nil {
		t.Fatal(err)
	}
	if out, err := exec.Command("go", "run", "../cmd/tacit", "train", captures, "--signal", "gait", "--scratch", "--out", model).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return testbed.Must(scoring.Load(model))
}
