package fusion

import "math"

// Cap bends a score so that it stays between floor (negative) and ceiling
// (positive). Half-way to a limit it takes off 1.5%, and it keeps the order of
// scores, where clipping would make ties.
func Cap(score, floor, ceiling float64) float64 {
	limit := ceiling
	if score < 0 {
		limit = floor
	}
	if score == 0 || limit == 0 {
		return 0
	}
	inverse := limit / score
	inverse *= inverse
	return limit / math.Sqrt(math.Sqrt(1+inverse*inverse))
}

const (
	// ordinaryShare is the share of an owner's logins from which an event counts
	// as a habit and costs nothing.
	ordinaryShare = 0.25
	// unseenCount is the pseudo-count that keeps a first occurrence finite. It
	// then costs 0.4 after one login, 1.3 after three and 3.0 after twenty.
	unseenCount = 0.25
)

// Rarity scores something that the owner did in times out of logins. It is
// never positive, since an impostor can always choose to show nothing.
func Rarity(times, logins int) float64 {
	share := (float64(times) + unseenCount) / (float64(logins) + 2*unseenCount)
	return min(0, math.Log(share/ordinaryShare))
}

// weakMargin, with a known device and ordinary trust, covers the typing of nine
// in ten real owners a week after they enrolled.
const weakMargin = 1.3

// Allowance is how much of the weak signals' sum against the owner is forgiven, given
// the sum of what other learnt signals scored in the owner's favour. Without it, three
// owners in ten would be stepped up on a device that gives nothing else.
func Allowance(weak, favour float64) float64 { return max(0, min(-weak, weakMargin-favour)) }
