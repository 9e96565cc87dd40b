package pickup

import (
	"math/rand/v2"
	"testing"

	"github.com/tacit/tacit/behavior/motion"
	"github.com/tacit/tacit/internal/evidence"
)

// disguise alters a recording. Gain and slower are shares; offset and noise are
// in m/s², and a third as many rad/s.
type disguise struct {
	laterMS, cropMS, slower float64
	gain, offset, noise     float32
}

var disguises = map[string]disguise{
	"shifted":             {laterMS: 137},
	"cropped":             {cropMS: 90},
	"rescaled and offset": {gain: 0.1, offset: 0.3},
	"slowed":              {slower: 0.03},
	"hurried":             {slower: -0.03},
	"noisy":               {noise: 0.1},
	"all at once":         {laterMS: 137, cropMS: 50, slower: 0.02, gain: -0.05, offset: 0.1, noise: 0.05},
}

func (d disguise) apply(e *evidence.Evidence, rng *rand.Rand) *evidence.Evidence {
	return edit(e, func(s *evidence.Stream, ms *float64, v *motion.Vec) bool {
		keep := *ms >= s.T[0]+d.cropMS && *ms <= s.T[len(s.T)-1]-d.cropMS
		*ms = *ms*(1+d.slower) + d.laterMS
		for axis := range v {
			added := d.offset + d.noise*float32(rng.NormFloat64())
			if s.Sensor == evidence.Gyroscope {
				added /= 3
			}
			v[axis] = v[axis]*(1+d.gain) + added
		}
		return keep
	})
}

// checkReplays takes groups of recordings of one movement by one person. No two
// may match, and of the disguised copies that would be scored, the given
// percentage must be caught.
func checkReplays(t *testing.T, groups [][]*evidence.Evidence, percent int) {
	var s Signal
	caught, tried, pairs := map[string]int{}, map[string]int{}, 0
	for g, group := range groups {
		var earlier [][]byte
		for i, e := range group {
			if samples, _ := s.Extract(e); len(samples) == 0 {
				continue
			}
			original := s.Fingerprint(e)[0]
			for _, stored := range earlier {
				if pairs++; s.Replays(original, stored) {
					t.Errorf("recording %d of group %d is taken for a replay", i, g)
				}
			}
			earlier = append(earlier, original)
			for name, d := range disguises {
				replay := d.apply(e, rand.New(rand.NewPCG(uint64(g), uint64(i))))
				if prints := s.Fingerprint(replay); len(prints) > 0 && s.Replays(prints[0], original) {
					caught[name]++
				} else if samples, _ := s.Extract(replay); len(samples) == 0 {
					continue
				}
				tried[name]++
			}
		}
	}
	t.Logf("%d pairs of different recordings", pairs)
	for name := range disguises {
		t.Logf("%s: %d of %d caught", name, caught[name], tried[name])
		if tried[name] == 0 || 100*caught[name] < percent*tried[name] {
			t.Errorf("%s: under %d%% caught", name, percent)
		}
	}
}

func TestReplaysOfSimulatedPickups(t *testing.T) {
	groups := make([][]*evidence.Evidence, 5)
	for person := range groups {
		for take := range uint64(8) {
			groups[person] = append(groups[person], scene{person: uint64(person), take: take}.record())
		}
	}
	checkReplays(t, groups, 100)
}

func TestDroppingTheGyroscopeDoesNotHideAReplay(t *testing.T) {
	var s Signal
	if !s.Replays(s.Fingerprint(scene{noGyro: true}.record())[0], s.Fingerprint(scene{}.record())[0]) {
		t.Error("the replay passes")
	}
}
