// Package tally names the daily counts behind the console's figures. They say
// nothing of any one user, so they outlast erasure.
package tally

import (
	"math"
	"strconv"
	"strings"

	"github.com/tacit/tacit/fusion"
)

// Counts maps a key to how often it happened. A key is words joined by spaces, and is stored.
type Counts map[string]int

// Add adds other counts to these.
func (c Counts) Add(other Counts) {
	for key, n := range other {
		if c[key] += n; c[key] == 0 {
			delete(c, key)
		}
	}
}

// The first words of the keys. Started (a first send), Completed and Sent have a country as their second.
const (
	Started   = "started"
	Completed = "completed"
	Sent      = "sent"
	// Delivery is followed by the country and a status that a send reached.
	Delivery = "delivery"
	// Signal is followed by a name, and a score's bin or "silent".
	Signal = "signal"
	// Login is followed by a Shape.
	Login = "login"
	// Shadow is followed by the version in shadow, the live outcome and its own.
	Shadow = "shadow"
)

// wordsAfter is how many words follow each first word.
var wordsAfter = map[string]int{Started: 1, Completed: 1, Sent: 1, Delivery: 2, Signal: 2, Login: 6, Shadow: 3}

// Key joins words.
func Key(words ...string) string { return strings.Join(words, " ") }

// Each calls see with the rest of the words of every key that starts with first.
// It passes over a damaged key that has too few.
func (c Counts) Each(first string, see func(rest []string, n int)) {
	for key, n := range c {
		if rest, ok := strings.CutPrefix(key, first+" "); ok {
			if words := strings.Fields(key); len(words) > wordsAfter[words[0]] {
				see(strings.Fields(rest), n)
			}
		}
	}
}

// Step is the width of a bin of scores, and so the step by which a threshold can be tried.
const Step = 0.25

// Bin returns the number of the bin that holds a score. Bin 0 starts at 0.
func Bin(score float64) int { return int(math.Floor(max(-20, min(20, score)) / Step)) }

// SignalKey returns the key that counts a signal's finding.
func SignalKey(f fusion.Finding) string {
	if f.Score == nil {
		return Key(Signal, f.Name, "silent")
	}
	return Key(Signal, f.Name, strconv.Itoa(Bin(*f.Score)))
}

// Shape is as much of a decided login as it takes to decide it again under other thresholds.
type Shape struct {
	Outcome         fusion.Outcome
	Profile         fusion.State
	Bin             int
	Gated, Deniable bool
	// Verdict is "none" until there is one.
	Verdict string
}

// ShapeOf returns a decision's shape.
func ShapeOf(d *fusion.Decision, verdict string) Shape {
	if verdict == "" {
		verdict = "none"
	}
	return Shape{d.Outcome, d.Profile, Bin(d.Score), len(d.Gates) > 0, d.Deniable, verdict}
}

// Key returns the key that counts logins of this shape.
func (s Shape) Key() string {
	return Key(Login, string(s.Outcome), string(s.Profile), strconv.Itoa(s.Bin), strconv.FormatBool(s.Gated), strconv.FormatBool(s.Deniable), s.Verdict)
}

// Shapes returns the count of each shape of login.
func (c Counts) Shapes() map[Shape]int {
	shapes := map[Shape]int{}
	c.Each(Login, func(w []string, n int) {
		bin, _ := strconv.Atoi(w[2])
		shapes[Shape{fusion.Outcome(w[0]), fusion.State(w[1]), bin, w[3] == "true", w[4] == "true", w[5]}] += n
	})
	return shapes
}

// Under returns the outcome that a policy would give, if its thresholds are multiples of Step.
func (s Shape) Under(policy fusion.Policy) fusion.Outcome {
	return policy.Outcome((float64(s.Bin)+0.5)*Step, s.Profile, s.Gated, s.Deniable)
}
