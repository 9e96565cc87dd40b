package otp

import (
	"math"
	"time"
)

// Guard bounds SMS pumping, in which someone has codes sent to numbers that earn
// them a fee. It watches how many codes to new numbers are entered, so traffic
// that completes is never held back, however heavy.
type Guard struct {
	// Completion is the share of entered codes below which traffic uses up the allowances.
	Completion float64
	// Allowance is for codes that have gone unentered for over two minutes.
	Allowance int
	// Burst is for all unentered codes, however new.
	Burst int
}

// Traffic is the recent sends to new numbers under one prefix, or one tenant.
type Traffic struct {
	// Minute is the Unix minute of Fresh[0].
	Minute int64
	// Fresh counts the unentered codes of this minute and the two before.
	Fresh [3]int
	// Ignored counts older unentered codes, and Answered entered ones. Both fade.
	Ignored, Answered float64
}

// trafficHalfLife, in minutes, lets a pumped prefix reopen in an hour or two.
const trafficHalfLife = 60

func unixMinute(t time.Time) int64 { return t.Unix() / 60 }

// advance ages the counts. A clock that is behind leaves them as they are.
func (t *Traffic) advance(now time.Time) {
	passed := max(0, unixMinute(now)-t.Minute)
	for range min(passed, int64(len(t.Fresh))) {
		t.Ignored += float64(t.Fresh[2])
		t.Fresh = [3]int{0, t.Fresh[0], t.Fresh[1]}
	}
	fade := math.Exp2(-float64(passed) / trafficHalfLife)
	t.Minute, t.Ignored, t.Answered = t.Minute+passed, t.Ignored*fade, t.Answered*fade
}

// PausedUntil returns the zero time if the guard allows a send. Otherwise it
// returns when it will if nothing changes; codes that are entered bring that forward.
func (t *Traffic) PausedUntil(guard Guard, now time.Time) time.Time {
	t.advance(now)
	excess := t.Ignored - t.Answered*(1-guard.Completion)/guard.Completion
	withFresh := excess + float64(t.Fresh[0]+t.Fresh[1]+t.Fresh[2])
	if excess < float64(guard.Allowance) && withFresh < float64(guard.Burst) {
		return time.Time{}
	}
	minutes := float64(len(t.Fresh)) + trafficHalfLife*math.Log2(withFresh/float64(guard.Allowance))
	return now.Add(time.Duration(math.Ceil(minutes)) * time.Minute)
}

// Add records a send.
func (t *Traffic) Add(now time.Time) {
	t.advance(now)
	t.Fresh[0]++
}

// Answer records that the code of an earlier send was entered.
func (t *Traffic) Answer(sent, now time.Time) {
	t.Refund(sent, now)
	t.Answered++
}

// Refund takes back an earlier send.
func (t *Traffic) Refund(sent, now time.Time) {
	t.advance(now)
	if age := max(0, t.Minute-unixMinute(sent)); age < int64(len(t.Fresh)) {
		t.Fresh[age] = max(0, t.Fresh[age]-1)
	} else {
		t.Ignored = max(0, t.Ignored-1)
	}
}
