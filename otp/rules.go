package otp

import "time"

// Rules are the limits on a code.
type Rules struct {
	// Digits is the code's length. NIST SP 800-63B-4 §3.1.3.2 asks for six or more.
	Digits int
	// Life is how long a code works once sent. The same section allows ten minutes.
	Life time.Duration
	// ResendAfter is the wait between two sends of one code.
	ResendAfter time.Duration
	// Failures is how many wrong codes in a row block a user. PSD2 RTS article
	// 4(3)(b) allows five.
	Failures int
	// Block is how long the first block lasts.
	Block time.Duration
	// PerNumber limits the SMS to one number.
	PerNumber Quota
}

// DefaultRules returns rules that meet the standards above.
func DefaultRules() Rules {
	return Rules{
		Digits:      6,
		Life:        5 * time.Minute,
		ResendAfter: 30 * time.Second,
		Failures:    5,
		Block:       15 * time.Minute,
		PerNumber:   Quota{Unanswered: 5, Window: 10 * time.Minute, Daily: 50},
	}
}
