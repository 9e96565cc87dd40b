package keys

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/tacit/tacit/behavior/vector"
)

// spot is a place on the screen, in the platform's units.
type spot [2]float64

func (s spot) squaredDistance(to spot) float64 {
	x, y := s[0]-to[0], s[1]-to[1]
	return x*x + y*y
}

// layout holds the centres of a keyboard's keys. Tacit's collector measures each
// touch from its own key's corner, which makes a layout of one key. Other clients
// measure from the screen's, and there the nearest centre takes the digit out.
type layout []spot

// keySize, in CSS pixels, is more than any key of a phone's keypad measures.
const keySize = 200

// keyboard is what the keys themselves add to anyone's presses.
type keyboard struct {
	Centres layout
	// Effects holds, for each key, the factor by which it changes each of the ratios:
	// one in a corner takes longer to reach, and is touched with more of the thumb.
	Effects [][len(ratios)]float64
}

// learnKeyboard measures each key's presses against the same person's others.
func learnKeyboard(people [][]*entry, random *rand.Rand) keyboard {
	// doubt is the number of presses at which half of a key's effect is believed.
	const doubt = 20
	k := keyboard{Centres: learnLayout(slices.Concat(people...), random)}
	k.Effects = make([][len(ratios)]float64, len(k.Centres))
	for r, c := range ratios {
		sums, counts := make([]float64, len(k.Centres)), make([]float64, len(k.Centres))
		for _, entries := range people {
			var all entry
			for _, e := range entries {
				all.presses = append(all.presses, e.presses...)
			}
			usual := stat.Mean(logs(all.column(c)), nil)
			for _, p := range all.presses {
				if !math.IsNaN(p[c] + p[touchX] + p[touchY]) {
					key, _, _ := k.Centres.nearest(spot{p[touchX], p[touchY]})
					sums[key], counts[key] = sums[key]+logarithm(p[c])-usual, counts[key]+1
				}
			}
		}
		for key := range k.Effects {
			k.Effects[key][r] = math.Exp(sums[key] / (counts[key] + doubt))
		}
	}
	return k
}

// centred returns an entry with each touch measured from its key, and the key's effects
// taken out. With no layout, touches are kept only if they are measured so already.
func (k keyboard) centred(e *entry) *entry {
	l := k.Centres
	c := *e
	c.presses = slices.Clone(e.presses)
	onScreen := slices.ContainsFunc(e.presses, func(p press) bool { return max(p[touchX], p[touchY]) > keySize })
	if len(l) > 1 {
		c.sides, c.depths = vector.Missing(len(c.presses)), vector.Missing(len(c.presses))
	}
	for i := range c.presses {
		switch p := &c.presses[i]; {
		case len(l) > 0 && !math.IsNaN(p[touchX]+p[touchY]):
			key, _, _ := l.nearest(spot{p[touchX], p[touchY]})
			p[touchX], p[touchY] = p[touchX]-l[key][0], p[touchY]-l[key][1]
			if len(l) > 1 {
				c.sides[i], c.depths[i] = l.place(key)
			}
			for r, column := range ratios {
				p[column] /= k.Effects[key][r]
			}
		case onScreen:
			blank(p[touchX : touchY+1])
		}
	}
	return &c
}

// place returns how far across and down a key is, in widths of the keyboard.
func (l layout) place(key int) (side, depth float64) {
	left, right := l[key][0], l[key][0]
	for _, centre := range l {
		left, right = min(left, centre[0]), max(right, centre[0])
	}
	return (l[key][0] - left) / (right - left), l[key][1] / (right - left)
}

// nearest returns the nearest key, and the squared distances to it and to the next.
func (l layout) nearest(s spot) (key int, first, second float64) {
	first, second = math.Inf(1), math.Inf(1)
	for i, centre := range l {
		if d := s.squaredDistance(centre); d < first {
			key, first, second = i, d, first
		} else if d < second {
			second = d
		}
	}
	return key, first, second
}

const (
	mostKeys    = 32
	mostTouches = 3000
	// leastPitch is in deviations of a touch from its key. The halves of one key are about 2 apart.
	leastPitch = 3
)

// learnLayout clusters touches by k-means, into as many keys as stay distinct.
// It returns nil if there are none.
func learnLayout(entries []*entry, random *rand.Rand) layout {
	var touches []spot
	for _, e := range entries {
		for _, p := range e.presses {
			if !math.IsNaN(p[touchX] + p[touchY]) {
				touches = append(touches, spot{p[touchX], p[touchY]})
			}
		}
	}
	if len(touches) == 0 {
		return nil
	}
	random.Shuffle(len(touches), func(i, j int) { touches[i], touches[j] = touches[j], touches[i] })
	touches = touches[:min(len(touches), mostTouches)]
	onScreen := 0
	for _, touch := range touches {
		if max(touch[0], touch[1]) > keySize {
			onScreen++
		}
	}
	l := layout{touches[0]}
	l.settle(touches)
	best := slices.Clone(l)
	if 10*onScreen < len(touches) {
		return best
	}
	for len(l) < min(mostKeys, len(touches)/fewestPresses) {
		l = append(l, l.neediest(touches))
		if l.settle(touches); l.distinct(touches) {
			best = slices.Clone(l)
		}
	}
	return best
}

// neediest returns the touch, of the first hundred, where a new key would help most.
func (l layout) neediest(touches []spot) (best spot) {
	candidates := touches[:min(100, len(touches))]
	gains := make([]float64, len(candidates))
	for _, touch := range touches {
		_, now, _ := l.nearest(touch)
		for i, candidate := range candidates {
			gains[i] += max(0, now-touch.squaredDistance(candidate))
		}
	}
	return candidates[slices.Index(gains, slices.Max(gains))]
}

// settle moves each key to the mean of its touches, a few times over.
func (l layout) settle(touches []spot) {
	for range 8 {
		sums, counts := make([]spot, len(l)), make([]float64, len(l))
		for _, touch := range touches {
			key, _, _ := l.nearest(touch)
			sums[key], counts[key] = spot{sums[key][0] + touch[0], sums[key][1] + touch[1]}, counts[key]+1
		}
		for key, n := range counts {
			if n > 0 {
				l[key] = spot{sums[key][0] / n, sums[key][1] / n}
			}
		}
	}
}

// distinct reports whether every two keys are further apart than the halves of one would be.
func (l layout) distinct(touches []spot) bool {
	var variance float64
	for _, touch := range touches {
		_, squared, _ := l.nearest(touch)
		variance += squared / float64(2*len(touches))
	}
	return !slices.ContainsFunc(l, func(centre spot) bool {
		_, _, next := l.nearest(centre)
		return next <= leastPitch*leastPitch*variance
	})
}
