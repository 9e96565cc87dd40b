package motion

import "testing"

func TestPlace(t *testing.T) {
	for name, c := range map[string]struct {
		accel Series
		want  Placement
	}{
		"face up":               {Series{{0.2, 0.1, 9.8}}, Table},
		"face down":             {Series{{0.2, -0.3, -9.8}}, Table},
		"lift under way":        {Series{{1, -1, 12}, {2, 0, 15}, {-2, 1, 11}, {-3, 3, 6}}, Table},
		"read while sitting":    {Series{{0.3, 5, 8.4}}, Hand},
		"read on its side":      {Series{{6, 0.2, 7.7}}, Hand},
		"top down in a pocket":  {Series{{0.5, -9.7, 1}}, Pocket},
		"upright in a pocket":   {Series{{0.5, 9.7, 0.3}}, Pocket},
		"on a seated thigh":     {Series{{3, -3.5, 8.6}}, Pocket},
		"jolted by each stride": {Series{{0, 6, 3}, {0, 14, 5}, {0, 5, 2}}, Pocket},
	} {
		if got := Place(c.accel); got != c.want {
			t.Errorf("%s: %s, want %s", name, got, c.want)
		}
	}
}
