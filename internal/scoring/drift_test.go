package scoring

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/capture"
	"github.com/tacit/tacit/internal/capture/capturetest"
)

// Half of the library's access points vanish in its twelfth month. Nine logins are
// confirmed, and after that only approvals teach: nobody sends feedback. After each
// login a thief tries with the owner's phone, from the same spot on the other floor.
func TestPlaceFollowsARealNetworkAndNeverLearnsAThief(t *testing.T) {
	spots, engine := capturetest.Corpus(t, "place-uji-library"), Shipped()
	logins, rejected := map[string]int{}, map[string]int{}
	var tries, approved, learnt int
	for n, spot := range spots {
		var p Profile
		play := func(id string, c *capture.Capture) fusion.Decision {
			recorded := *c.Evidence
			recorded.Device = spot.Recordings[0].Evidence.Device
			a := engine.Assess(&p, Login{ID: id, Evidence: &recorded}, fusion.DefaultPolicy())
			p.Record(a, true)
			return a.Decision
		}
		otherFloor := spots[(n+len(spots)/2)%len(spots)]
		for i, c := range spot.Recordings {
			if i < 9 {
				p.Enrol(engine.Observe(Login{ID: c.ID, Evidence: c.Evidence}))
				continue
			}
			month, thief := fmt.Sprint(c.Labels["month"]), otherFloor.Recordings[i]
			if logins[month]++; play(c.ID, c).Outcome != fusion.Approve {
				rejected[month]++
			}
			if thief.Labels["floor"] == c.Labels["floor"] {
				t.Fatal("the thief is on the owner's floor")
			}
			if play(thief.ID, thief).Outcome == fusion.Approve {
				approved++
			}
			if tries++; p.Learnt(thief.ID) {
				learnt++
			}
		}
	}
	for _, month := range slices.Sorted(maps.Keys(logins)) {
		if t.Logf("month %s: %d of %d owners' logins were not approved", month, rejected[month], logins[month]); 20*rejected[month] >= logins[month] {
			t.Fail()
		}
	}
	if t.Logf("of %d thieves' tries, %d were approved and %d learnt", tries, approved, learnt); learnt > 0 {
		t.Fail()
	}
}
