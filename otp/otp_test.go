package otp_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/tacit/tacit/internal/refusal"
	_ "github.com/tacit/tacit/internal/testbed/seeded"
	"github.com/tacit/tacit/otp"
)

var (
	rules = otp.DefaultRules()
	noon  = time.Date(2027, 1, 4, 12, 0, 0, 0, time.UTC)
)

func at(seconds int) time.Time { return noon.Add(time.Duration(seconds) * time.Second) }

// sent returns the code 012345, sent at the given second.
func sent(t *testing.T, second int) *otp.Challenge {
	t.Helper()
	c, err := otp.Issue(rules, bytes.NewReader([]byte{0x00, 0x30, 0x39}), at(second))
	if err = errors.Join(err, c.Send(rules, at(second))); err != nil || c.Code != "012345" {
		t.Fatalf("code %s, %v", string(c.Code), err)
	}
	return &c
}

func TestWhatCountsAsTheCode(t *testing.T) {
	for guess, want := range map[string]bool{
		"012345": true, "012 345": true, " 012-345\n": true, "٠١٢٣٤٥": true, "०१२३४५": true, "０１２３４５": true, "𝟘𝟙𝟚𝟛𝟜𝟝": true,
		"12345": false, "0123456": false, "012346": false, "a012345": false, "": false,
	} {
		if right, err := sent(t, 0).Check(rules, &otp.Guesses{}, guess, at(1)); err != nil || right != want {
			t.Errorf("%q: right = %t, %v", guess, right, err)
		}
	}
}

func TestAResendRepeatsTheCodeWithinItsLife(t *testing.T) {
	c := sent(t, 0)
	if err := c.Send(rules, at(5)); !refusal.Is(err, refusal.TooSoon) || c.Sends != 1 {
		t.Errorf("resend at 5 s: %v", err)
	}
	if err := c.Send(rules, at(29)); err != nil {
		t.Errorf("resend at 30 s by a clock that is 1 s ahead: %v", err)
	}
	if c.Code != "012345" || !c.Expires.Equal(at(300)) {
		t.Errorf("the code or its life changed: %+v", c)
	}
}

func TestLifeStartsAtTheFirstSend(t *testing.T) {
	c, _ := otp.Issue(rules, rand.NewChaCha8([32]byte{}), noon)
	if _, err := c.Check(rules, &otp.Guesses{}, string(c.Code), at(1)); !refusal.Is(err, refusal.NotSent) {
		t.Errorf("before the send: %v", err)
	}
	if err := c.Send(rules, at(200)); err != nil || c.StatusAt(at(499)) != otp.Pending || c.StatusAt(at(500)) != otp.Expired {
		t.Errorf("expires %v, %v", c.Expires, err)
	}
}

func TestFailuresCarryOverToANewCode(t *testing.T) {
	var guesses otp.Guesses
	first, second := sent(t, 0), sent(t, 0)
	for i, c := range []*otp.Challenge{first, first, first, second, second} {
		if right, err := c.Check(rules, &guesses, "999999", at(1)); right || err != nil || guesses.Left(rules, at(1)) != 4-i {
			t.Fatalf("guess %d: %t, %v, %+v", i, right, err, guesses)
		}
	}
	for _, c := range []*otp.Challenge{first, second} {
		_, err := c.Check(rules, &guesses, "012345", at(2))
		if refused, _ := errors.AsType[*refusal.Error](err); !refusal.Is(err, refusal.Blocked) || !refused.Until.Equal(at(901)) {
			t.Errorf("the right code while blocked: %v", err)
		}
	}
	if right, err := sent(t, 901).Check(rules, &guesses, "012345", at(901)); !right || guesses != (otp.Guesses{}) {
		t.Errorf("after the block: %v, %+v", err, guesses)
	}
}

func TestOnlyUnansweredSendsFillTheWindow(t *testing.T) {
	var sends otp.Sends
	for i := range 45 {
		sends.Add(rules.PerNumber, "answered", at(i))
		sends.Answered("answered")
	}
	for i := range 5 {
		if err := sends.Allow(rules.PerNumber, "number", at(100+i)); err != nil {
			t.Fatal(err)
		}
		sends.Add(rules.PerNumber, "ignored", at(100+i))
	}
	sends.Answered("ignored")
	if err := sends.Allow(rules.PerNumber, "number", at(86399)); !refusal.Is(err, refusal.TooManySends) {
		t.Errorf("the 51st of the day: %v", err)
	}
	for i := range 5 {
		sends.Add(rules.PerNumber, "ignored", at(86400+i))
	}
	if sends.Allow(rules.PerNumber, "number", at(86999)) == nil || sends.Allow(rules.PerNumber, "number", at(87000)) != nil {
		t.Error("the sixth unanswered send should wait for the first to leave the window")
	}
}

func TestNoSequenceGivesASixthGuessOrASecondAcceptance(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		var (
			guesses  otp.Guesses
			wrong    []time.Time
			now      = 0
			c        = sent(t, 0)
			accepted = false
		)
		r.Repeat(map[string]func(*rapid.T){
			"wait":   func(r *rapid.T) { now += rapid.IntRange(1, 400).Draw(r, "seconds") },
			"resend": func(*rapid.T) { _ = c.Send(rules, at(now)) },
			"cancel": func(*rapid.T) { _ = c.Cancel(at(now)) },
			"new":    func(*rapid.T) { c, accepted = sent(t, now), false },
			"check": func(r *rapid.T) {
				right, err := c.Check(rules, &guesses, rapid.SampledFrom([]string{"012345", "", "1", "2", "3", "4"}).Draw(r, "guess"), at(now))
				switch {
				case right && (accepted || !at(now).Before(c.Expires)):
					r.Fatal("accepted twice, or late")
				case right:
					accepted, wrong = true, nil
				case err == nil:
					if wrong = append(wrong, at(now)); len(wrong) > 5 && at(now).Sub(wrong[len(wrong)-6]) < rules.Block {
						r.Fatal("a sixth guess")
					}
				}
			},
		})
	})
}

func TestACodePrintsHidden(t *testing.T) {
	if text := fmt.Sprintf("%+v", sent(t, 0)); strings.Contains(text, "012345") {
		t.Error(text)
	}
}
