//go:build !purego

package dtw

import "golang.org/x/sys/cpu"

//go:generate go run ./avogen -out kernel_amd64.s -stubs kernel_amd64.go -pkg dtw

var hasKernel = cpu.X86.HasAVX2 && cpu.X86.HasFMA

func (w Warp) distances(dst []float32, probe []Frame, t *Templates) []float32 {
	if !hasKernel {
		return w.oneByOne(dst, probe, t)
	}
	n := t.frames
	row := make([][Lanes]float32, stackFrames+1)
	if n > stackFrames {
		row = make([][Lanes]float32, n+1)
	}
	for done := 0; done < t.count; done += Lanes {
		alignAVX2(&probe[0][0], &t.batch(done / Lanes)[0][0][0], &row[0][0], n, min(w.Band, n), w.Penalty)
		for _, cost := range row[n][:min(Lanes, t.count-done)] {
			dst = append(dst, cost/float32(n))
		}
	}
	return dst
}
