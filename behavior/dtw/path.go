package dtw

import "slices"

// Path returns the alignment whose cost [Warp.Distance] gives, as pairs of
// indexes into a and b, from the first frames to the last.
func (w Warp) Path(a, b []Frame) [][2]int {
	n := len(a)
	w.check(n, len(b))
	type cell struct {
		cost float32
		from [2]int
	}
	best := map[[2]int]cell{{-1, -1}: {}}
	for i := range a {
		for j := max(0, i-w.Band); j <= min(n-1, i+w.Band); j++ {
			here, cost := cell{cost: unreachable}, euclidean(&a[i], &b[j])
			for _, step := range []cell{{cost, [2]int{i - 1, j - 1}}, {cost + w.Penalty, [2]int{i - 1, j}}, {cost + w.Penalty, [2]int{i, j - 1}}} {
				if before, ok := best[step.from]; ok && before.cost+step.cost <= here.cost {
					here = cell{before.cost + step.cost, step.from}
				}
			}
			best[[2]int{i, j}] = here
		}
	}
	var path [][2]int
	for at := [2]int{n - 1, n - 1}; at[0] >= 0; at = best[at].from {
		path = append(path, at)
	}
	slices.Reverse(path)
	return path
}
