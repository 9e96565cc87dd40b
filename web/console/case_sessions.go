package console

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/store"
)

// curveFloor is the trust at the foot of a curve: a locked session ignores its windows, so none falls much further.
const curveFloor = 0.6

// sessionCurve is a session with its trust drawn.
type sessionCurve struct {
	*store.Session
	// Chart is nil until the session has a reading. Windows are newest first.
	Chart   *trustChart
	Windows []windowRow
}

type windowRow struct {
	store.Reading
	Class, Outcome, ScoreText string
}

var effects = map[store.Effect]string{
	store.Silent: "Nothing to judge", store.Late: "Late, so it cannot raise trust", store.Replayed: "A replayed recording",
	store.Revoked: "From a revoked device", store.Resumed: "The lock was lifted",
}

func describeWindow(r store.Reading) windowRow {
	row, score := windowRow{Reading: r, Class: "none", Outcome: "Says nothing either way"}, *cmp.Or(r.Score, new(0.0))
	switch {
	case r.Effect == store.Resumed:
		row.Class = "ready"
	case score < 0, r.Effect == store.Replayed, r.Effect == store.Revoked:
		row.Class, row.Outcome = "deny", "Unlike the owner"
	case score > 0 && r.Effect == store.Judged:
		row.Class, row.Outcome = "approve", "Like the owner"
	}
	if row.Outcome = cmp.Or(effects[r.Effect], row.Outcome); r.Trust < fusion.SessionLock {
		row.Outcome += ": locked"
	}
	if r.Score != nil {
		row.ScoreText = signed(score)
	}
	return row
}

// Curves draws the page's sessions. On a lock's page, the window that caused it is ringed.
func (p *casePage) Curves() (curves []sessionCurve) {
	for _, session := range p.Sessions {
		curve := sessionCurve{Session: session}
		var points []trustPoint
		for _, r := range session.Curve {
			row := describeWindow(r)
			curve.Windows = append(curve.Windows, row)
			points = append(points, trustPoint{
				Level: r.Trust, Class: row.Class, When: r.At.UTC().Format(time.TimeOnly),
				This: r.Trust < fusion.SessionLock && r.At.UnixMilli() == p.Login.Created.UnixMilli(),
			})
		}
		slices.Reverse(curve.Windows)
		curve.Chart = drawTrust(points, curveFloor, fusion.SessionLock, "after each window", fmt.Sprintf("Locks below %.2f", fusion.SessionLock))
		curves = append(curves, curve)
	}
	return curves
}
