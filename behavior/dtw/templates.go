package dtw

import "slices"

// Lanes is how many templates are compared side by side.
const Lanes = 8

// laneFrame is one frame of each of eight templates, channel by channel.
type laneFrame [Channels][Lanes]float32

// Templates is a list of series of one length, interleaved for [Warp.Distances].
// The zero value is empty. Any number of goroutines may compare with it at once.
type Templates struct {
	count, frames int
	lanes         []laneFrame // batch after batch, each of them frames long
}

// Len returns the number of templates.
func (t *Templates) Len() int { return t.count }

// Reset empties the list and keeps its memory.
func (t *Templates) Reset() { t.count, t.lanes = 0, t.lanes[:0] }

// Add appends a copy of a series, which must be as long as those before it.
func (t *Templates) Add(series []Frame) {
	if t.count == 0 {
		t.frames = len(series)
	}
	Warp{}.check(len(series), t.frames)
	lane := t.count % Lanes
	if lane == 0 {
		t.lanes = append(t.lanes, make([]laneFrame, t.frames)...)
	}
	batch := t.batch(t.count / Lanes)
	for i := range series {
		for c, v := range &series[i] {
			batch[i][c][lane] = v
		}
	}
	t.count++
}

func (t *Templates) batch(b int) []laneFrame { return t.lanes[b*t.frames:][:t.frames] }

// Distances appends to dst the probe's [Warp.Distance] from each template.
func (w Warp) Distances(dst []float32, probe []Frame, t *Templates) []float32 {
	if t.count == 0 {
		return dst
	}
	w.check(len(probe), t.frames)
	return w.distances(slices.Grow(dst, t.count), probe, t)
}

// oneByOne is Distances for processors without a kernel.
func (w Warp) oneByOne(dst []float32, probe []Frame, t *Templates) []float32 {
	series := append(make([]Frame, 0, stackFrames), probe...)
	for k := range t.count {
		batch := t.batch(k / Lanes)
		for i := range series {
			for c := range Channels {
				series[i][c] = batch[i][c][k%Lanes]
			}
		}
		dst = append(dst, w.Distance(probe, series))
	}
	return dst
}
