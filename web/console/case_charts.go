package console

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/store"
)

// percent is a place or a length in a drawing, as a share of its width or height.
type percent float64

func (p percent) String() string { return fmt.Sprintf("%.1f%%", float64(p)) }

// scale puts a value between two others.
func scale(value, least, most float64) percent {
	if least == most {
		return 50
	}
	return percent(100 * max(0, min(1, (value-least)/(most-least))))
}

// scoreBar runs from zero, which is in the middle. A silent signal has no Score.
type scoreBar struct {
	Name, Reason, Score, Class string
	X, Width                   percent
}

type scoreChart struct {
	Signals []scoreBar
	Total   scoreBar
	// Approve and Deny are where the thresholds lie, if the policy is known.
	Approve, Deny percent
}

// Scores returns a bar for each signal, worst first and the silent ones last.
func (p *casePage) Scores() (chart scoreChart) {
	d, policy := p.Login.Decision, cmp.Or(p.Policy, new(fusion.DefaultPolicy()))
	reach := max(math.Abs(d.Score), math.Abs(policy.Approve), math.Abs(policy.Deny))
	for _, f := range d.Signals {
		reach = max(reach, math.Abs(*cmp.Or(f.Score, new(0.0))))
	}
	at := func(score float64) percent { return scale(score, -1.05*reach, 1.05*reach) }
	bar := func(f fusion.Finding) scoreBar {
		b := scoreBar{Name: label(f.Name), Reason: f.Reason}
		if f.Score == nil {
			return b
		}
		b.Score, b.X, b.Width = signed(*f.Score), at(min(0, *f.Score)), at(math.Abs(*f.Score))-50
		if b.Score != signed(0) {
			b.Class = map[bool]string{true: "better", false: "worse"}[*f.Score > 0]
		}
		return b
	}
	silent := new(math.Inf(1))
	for _, f := range slices.SortedStableFunc(slices.Values(d.Signals), func(a, b fusion.Finding) int {
		return cmp.Compare(*cmp.Or(a.Score, silent), *cmp.Or(b.Score, silent))
	}) {
		chart.Signals = append(chart.Signals, bar(f))
	}
	chart.Total, chart.Approve, chart.Deny = bar(fusion.Scored("total", d.Score, "")), at(policy.Approve), at(policy.Deny)
	return chart
}

// Named lists the signals of one class of bar.
func (c scoreChart) Named(class string) string {
	var names []string
	for _, b := range c.Signals {
		if b.Class == class {
			names = append(names, strings.ToLower(b.Name))
		}
	}
	return cmp.Or(strings.Join(names, ", "), "no signal")
}

type trustChart struct {
	Points []trustPoint
	Line   string
	// Gate is the top of the shaded band, and Warning is written in it.
	Gate                         percent
	Subject, Warning, First, End string
}

type trustPoint struct {
	Level       float64
	Class, When string
	This        bool
	X, Y        percent
}

// Tip says when the point was, and its trust.
func (p trustPoint) Tip() string { return fmt.Sprintf("%s: %.2f", p.When, p.Level) }

// drawTrust spaces the points evenly, so that a burst can be told apart. It returns nil if there are none.
func drawTrust(points []trustPoint, floor, gate float64, subject, warning string) *trustChart {
	if len(points) == 0 {
		return nil
	}
	at := func(level float64) percent {
		const margin = 0.06 // of the range, so that a point at either end is whole
		return scale(level, 1+margin*(1-floor), floor-margin*(1-floor))
	}
	var line strings.Builder
	for i := range points {
		point := &points[i]
		point.X, point.Y = scale(float64(i), -0.5, float64(len(points))-0.5), at(point.Level)
		fmt.Fprintf(&line, "%.1f,%.1f ", point.X, point.Y)
	}
	return &trustChart{points, line.String(), at(gate), subject, warning, points[0].Tip(), points[len(points)-1].Tip()}
}

// TrustChart draws the user's trust at each login.
func (p *casePage) TrustChart() *trustChart {
	var points []trustPoint
	for _, t := range p.Trust {
		point := trustPoint{Level: t.Level, Class: "ready", When: "Now"}
		if t.Login != nil {
			point.Class, point.This = string(t.Login.Decision.Outcome), t.Login.ID == p.Login.ID
			point.When = t.Login.Decided.UTC().Format("2 Jan, 15:04")
		}
		points = append(points, point)
	}
	return drawTrust(points, 0, fusion.GateTrust, "at each login", "Low trust is a gate")
}

// moment is one line of the SMS timeline.
type moment struct {
	At                  time.Time
	Class, What, Detail string
	// After is the time since the login began.
	After time.Duration
}

// Timeline returns what happened to the login and its messages, in order.
func (p *casePage) Timeline() []moment {
	v := p.Login
	moments := []moment{{At: v.Created, What: "Login started"}}
	for i, d := range v.Deliveries {
		for _, e := range d.Events {
			moments = append(moments, moment{At: e.At, Class: string(e.Status), What: fmt.Sprintf("SMS %d: %s", i+1, e.Status), Detail: e.Detail})
		}
	}
	if !v.Decided.IsZero() {
		moments = append(moments, moment{At: v.Decided, Class: "delivered", What: "Right code entered"})
	} else if p.Status != v.Challenge.Status {
		moments = append(moments, moment{At: v.Challenge.Expires, Class: "failed", What: "Code expired"})
	}
	for i := range moments {
		moments[i].After = moments[i].At.Sub(v.Created).Round(time.Second)
	}
	slices.SortStableFunc(moments, func(a, b moment) int { return cmp.Compare(a.After, b.After) })
	return moments
}

// loginList is some logins, as seen from the one on the page.
type loginList struct {
	From   *store.Verification
	Logins []*store.Verification
}

// List prepares logins for the template that lists them.
func (p *casePage) List(logins []*store.Verification) loginList { return loginList{p.Login, logins} }
