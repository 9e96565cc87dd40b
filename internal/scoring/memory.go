package scoring

import (
	"slices"

	"github.com/tacit/tacit/internal/signal"
)

// Memory is what the signals carry from one window of a session to the next. It is stored.
type Memory struct {
	// Prints are those of the latest windows, remembered against replay.
	Prints []Print
	// Pools are samples that are still too small to judge.
	Pools []Pool `cbor:",omitempty"`
	// Lessons names a signal once for each window that it has learnt from.
	Lessons []string `cbor:",omitempty"`
}

// Print is the fingerprint of a window.
type Print struct {
	Signal string
	Data   []byte
}

// Pool is what one device has given so far toward a sample of one kind.
type Pool struct {
	Signal, Device, Kind string
	Data                 []byte
}

const (
	// keptPrints is four minutes of windows, at one every five seconds.
	keptPrints = 48
	keptPools  = 8
)

func (m *Memory) note(prints []fingerprint) {
	for _, f := range prints {
		m.Prints = append(m.Prints, Print{f.signal, f.data})
	}
	m.Prints = m.Prints[max(0, len(m.Prints)-keptPrints):]
}

func (m *Memory) repeats(s *scorer, prints [][]byte) bool {
	return slices.ContainsFunc(m.Prints, func(stored Print) bool {
		return stored.Signal == s.Name && slices.ContainsFunc(prints, func(probe []byte) bool {
			return s.signal.(signal.Fingerprinter).Replays(probe, stored.Data)
		})
	})
}

// pool adds samples to those that were waiting, and returns the ones that are now enough to judge.
func (m *Memory) pool(pooler signal.Pooler, signalName, device string, samples []signal.Sample) (enough []signal.Sample) {
	for _, sample := range samples {
		i := slices.IndexFunc(m.Pools, func(p Pool) bool { return p.Signal == signalName && p.Device == device && p.Kind == sample.Kind })
		if i >= 0 {
			motion := sample.Motion
			sample = pooler.Pool(signal.Sample{Kind: sample.Kind, Data: m.Pools[i].Data}, sample)
			sample.Motion, m.Pools = motion, slices.Delete(m.Pools, i, i+1)
		}
		if pooler.Enough(sample) {
			enough = append(enough, sample)
		} else {
			m.Pools = append(m.Pools[max(0, len(m.Pools)+1-keptPools):], Pool{signalName, device, sample.Kind, sample.Data})
		}
	}
	return enough
}

func (m *Memory) count(signalName string) (lessons int) {
	for _, name := range m.Lessons {
		if name == signalName {
			lessons++
		}
	}
	return lessons
}
