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
	// Block is how long the first block lasts, and LongestBlock how long any does.
	Block, LongestBlock time.Duration
	// HardStop is how many wrong codes in a row lock a user until the bank unlocks
	// them. NIST SP 800-63B-4 §3.2.2 allows 100.
	HardStop int
	// PerNumber and PerUser limit the SMS to one recipient.
	PerNumber, PerUser Quota
	// PerPrefix and PerTenant guard against SMS pumping.
	PerPrefix, PerTenant Guard
	// TenantDaily is the most SMS in a day by UTC, or 0 for no limit.
	TenantDaily int
}

// LongestLife is the most that Rules.Life may be.
const LongestLife = 10 * time.Minute

// DefaultRules returns rules that meet the standards above.
func DefaultRules() Rules {
	return Rules{
		Digits:       6,
		Life:         5 * time.Minute,
		ResendAfter:  30 * time.Second,
		Failures:     5,
		Block:        15 * time.Minute,
		LongestBlock: 24 * time.Hour,
		HardStop:     100,
		PerNumber:    Quota{Unanswered: 5, Window: 10 * time.Minute, Daily: 50},
		PerUser:      Quota{Unanswered: 10, Window: 10 * time.Minute, Daily: 100},
		PerPrefix:    Guard{Completion: 0.3, Allowance: 60, Burst: 150},
		// The burst lets a tenant start cold at 500 logins a second, with customers who take 40 s.
		PerTenant: Guard{Completion: 0.3, Allowance: 500, Burst: 20_000},
	}
}
