package swipes

import (
	"math"
	"slices"
	"testing"

	"github.com/tacit/tacit/behavior/vector"
	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/signal"
)

func TestCleaning(t *testing.T) {
	k, ok := clean(&evidence.Swipe{
		T: evidence.Times{0, 10, 20, 21, 30, 70, 80, 90},
		X: evidence.Values{900, 10, 20, 25, 20, 20, 40, -900},
		Y: make(evidence.Values, 8),
	})
	if want := []point{{t: 10, x: 10}, {t: 20, x: 20}, {t: 80, x: 40}}; !ok || !slices.Equal(k.points, want) || k.pausedMS != 50 {
		t.Errorf("got %+v, %v", k, ok)
	}
}

func TestWhatIsNoStroke(t *testing.T) {
	for name, s := range map[string]evidence.Swipe{
		"empty":      {},
		"short":      {T: evidence.Times{0, 10, 20, 30}, X: evidence.Values{0, 30, 60, 90}},
		"a tap":      {T: evidence.Times{0, 10, 20, 30, 40}, X: evidence.Values{0, 1, 2, 3, 4}},
		"an instant": {T: evidence.Times{5, 5, 5, 5, 5}, X: evidence.Values{0, 30, 60, 90, 120}},
		"a rest":     {T: evidence.Times{0, 10, 20, 30, 60_000}, X: evidence.Values{0, 30, 60, 90, 120}},
	} {
		s.Y = s.X
		if samples, why := (Signal{}).Extract(&evidence.Evidence{Swipes: evidence.Swipes{s}}); samples != nil || why.Cause != "no_strokes" {
			t.Errorf("%s gave %v, %v", name, samples, why)
		}
	}
	if _, why := (Signal{}).Extract(&evidence.Evidence{}); why.Cause != "no_swipes" {
		t.Errorf("no swipes gave %v", why)
	}
}

func TestMeasuresOfASteadyLine(t *testing.T) {
	var s evidence.Swipe
	for i := range 11 {
		s.T, s.X, s.Y = append(s.T, float64(10*i)), append(s.X, 100), append(s.Y, float32(420-20*i))
		// A browser that has no pressure sends zeros.
		s.Pressure, s.Size = append(s.Pressure, 0), append(s.Size, 30)
	}
	k, _ := clean(&s)
	v := k.measure()
	for measure, want := range map[int]float64{
		startX: 10, startY: 20, length: math.Log(160), meanSpeed: math.Log(2), mostSpeed: math.Log(2), duration: math.Log(100),
		halfAt: 0.5, upright: 1, bow: 0, size + meanLevel: math.Log(30),
	} {
		if !(math.Abs(v[measure]-want) < 1e-5) {
			t.Errorf("measurement %d is %v, not %v", measure, v[measure], want)
		}
	}
	if k.direction() != upward || !math.IsNaN(v[pressure]) || !math.IsNaN(v[shaking]) || !math.IsNaN(v[gap]) {
		t.Errorf("it made up a measurement: %v", v)
	}
}

func TestPoolingWeighsEachStrokeAlike(t *testing.T) {
	of := func(direction, strokes int, x, wait float64) signal.Sample {
		var s sample
		s[direction] = average{strokes, vector.Missing(width)}
		s[direction].mean[startX], s[direction].mean[gap] = x, wait
		return signal.Sample{Kind: kind, Data: s.encode()}
	}
	var s Signal
	one, three := of(upward, 1, 8, math.NaN()), of(upward, 3, 4, 6)
	four := s.Pool(one, three)
	if !slices.Equal(four.Data, of(upward, 4, 5, 6).Data) || s.Enough(three) || !s.Enough(four) {
		t.Errorf("pooled %v", four)
	}
	got, err := gather([]signal.Sample{one, three, four, of(leftward, 1, 10, 6)})
	if err != nil || len(got) != 2 || got[1].strokes() != 5 || got[1][upward].mean[startX] != 5 || got[1].overall()[startX] != 6 {
		t.Errorf("gathered %v, %v", got, err)
	}
}
