package evaluate

import (
	"hash/crc32"
	"maps"
	"slices"
	"sync"

	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/capture"
	"github.com/tacit/tacit/internal/published"
)

// paperPeople bounds the published recipe's cost: it keeps whole traces, and trains a network for each user.
const paperPeople = 300

// paperSample holds the published recipe's recordings of the subjects whose names
// hash lowest, which is the same random sample in whatever order they are read.
type paperSample struct {
	recipe published.Recipe
	mu     sync.Mutex
	kept   map[uint32][]paperRecording
	// limit is the lowest hash that has been dropped, or zero.
	limit uint32
}

// paperRecording points to a recording, or to nil once its subject has left the sample.
type paperRecording = **published.Recording

// keep returns nil if there is no sample, or the capture's subject is not in it.
func (s *paperSample) keep(c *capture.Capture) paperRecording {
	if s == nil {
		return nil
	}
	hash := crc32.Checksum([]byte(c.Subject), crc32.MakeTable(crc32.Castagnoli))
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.limit != 0 && hash >= s.limit {
		return nil
	}
	recording := new(new(s.recipe.Extract(c)))
	if s.kept[hash] = append(s.kept[hash], recording); len(s.kept) > paperPeople {
		s.limit = slices.Max(slices.Collect(maps.Keys(s.kept)))
		for _, dropped := range s.kept[s.limit] {
			*dropped = nil
		}
		delete(s.kept, s.limit)
	}
	return recording
}

// paperJudge is the published recipe, on the people of the sample.
func paperJudge(recipe published.Recipe, p person) (judge, error) {
	recordings := make([]published.Recording, len(p.enrolled))
	for i, l := range p.enrolled {
		recordings[i] = **l.paper
	}
	profile, err := recipe.Enrol(recordings)
	return func(s Scenario, probe, owners login) fusion.Decision {
		recording := **probe.paper
		if s == ThiefAtHome {
			recording = recording.At(**owners.paper)
		}
		return recipe.Judge(recording, profile)
	}, err
}

func outsideSample(p person) bool { return p.handset().paper == nil || *p.handset().paper == nil }
