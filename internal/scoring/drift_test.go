package scoring

import (
	"strconv"
	"testing"

	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/capture/capturetest"
)

// Half of the library's access points vanish in its twelfth month. Nine logins
// are confirmed, and after that only approvals teach.
func TestPlaceFollowsARealNetwork(t *testing.T) {
	spots := capturetest.Corpus(t, "place-uji-library")
	engine, err := Shipped().Only("place")
	if err != nil {
		t.Fatal(err)
	}
	logins, rejected := 0, 0
	for _, spot := range spots {
		var p Profile
		for i, c := range spot.Recordings {
			o := engine.Observe(Login{ID: strconv.Itoa(i), Evidence: c.Evidence})
			if i < 9 {
				p.Enrol(o)
				continue
			}
			a := o.Assess(&p, fusion.DefaultPolicy())
			p.Record(a, true)
			if logins++; a.Decision.Outcome != fusion.Approve {
				rejected++
			}
		}
	}
	if t.Logf("%d of %d logins were not approved", rejected, logins); rejected > logins/100 {
		t.Fail()
	}
}
