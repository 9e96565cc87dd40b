//go:build !amd64 || purego

package dtw

func (w Warp) distances(dst []float32, probe []Frame, t *Templates) []float32 {
	return w.oneByOne(dst, probe, t)
}
