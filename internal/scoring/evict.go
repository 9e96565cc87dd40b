package scoring

import (
	"cmp"
	"slices"
	"time"

	"github.com/tacit/tacit/internal/signal"
)

// These bounds keep an encoded profile under 32 kB. The two budgets count only
// samples and fingerprints, so that what is kept never depends on how long an id is.
const (
	maxLessons    = 56
	maxDevices    = 10
	maxStrikes    = 24
	lessonBytes   = 22_000
	unlearntBytes = 2_560
)

// trimStrikes drops the strike that costs least.
func (p *Profile) trimStrikes(now time.Time) {
	if len(p.strikes) > maxStrikes {
		least := slices.MinFunc(p.strikes, func(a, b strike) int { return cmp.Compare(a.Penalty(now), b.Penalty(now)) })
		p.strikes = slices.DeleteFunc(p.strikes, func(s strike) bool { return s.key == least.key })
	}
}

// trimUnlearnt drops the oldest fingerprints of logins that taught nothing.
func (p *Profile) trimUnlearnt() {
	const overhead = 12 // bytes that a fingerprint takes besides its data
	size := 0
	for i, s := range slices.Backward(p.unlearnt) {
		if size += len(s.data) + overhead; size > unlearntBytes {
			p.unlearnt = slices.Delete(p.unlearnt, 0, i+1)
			return
		}
	}
}

// trimDevices forgets the device that has gone longest without teaching, other
// than keep, and its lessons. A forgotten device is unknown, and so still a gate.
func (p *Profile) trimDevices(keep string) {
	if len(p.devices) <= maxDevices {
		return
	}
	lastLesson := map[string]int{keep: len(p.lessons) + 1}
	for i, l := range p.lessons {
		lastLesson[l.device] = max(lastLesson[l.device], i+1)
	}
	stalest := slices.MinFunc(p.devices, func(a, b install) int { return cmp.Compare(lastLesson[a.id], lastLesson[b.id]) }).id
	p.devices = slices.DeleteFunc(p.devices, func(d install) bool { return d.id == stalest })
	p.lessons = slices.DeleteFunc(p.lessons, func(l lesson) bool { return l.device == stalest })
}

// trimLessons restores the bounds on samples, lessons and bytes.
func (p *Profile) trimLessons(scorers []*scorer) {
	for _, s := range scorers {
		for held := p.holdings(s.Name); len(held) > s.Keep; held = p.holdings(s.Name) {
			s.leastMissed(held).data = nil
		}
	}
	for len(p.lessons) > maxLessons {
		i := p.spareLesson()
		p.lessons = slices.Delete(p.lessons, i, i+1)
	}
	for p.payload() > lessonBytes {
		if !p.dropSparePrints() && !p.dropBulkiestSample(scorers) {
			p.lessons = slices.Delete(p.lessons, 0, 1)
		}
	}
}

// holding is a sample in its lesson.
type holding struct {
	*note
	lesson *lesson
}

func (p *Profile) holdings(signalName string) []holding {
	held := make([]holding, 0, len(p.lessons))
	for i := range p.lessons {
		l := &p.lessons[i]
		for j := range l.notes {
			if n := &l.notes[j]; n.holds(signalName) {
				held = append(held, holding{n, l})
			}
		}
	}
	return held
}

// leastMissed picks the sample whose loss costs the least variety. It comes from
// the largest group (a kind on a device, or a place), and is the oldest there
// that shares its day with another. When no group has over a quarter of the
// samples it is simply the oldest, so that one-offs cannot crowd out a habit.
func (s *scorer) leastMissed(held []holding) *note {
	type group struct {
		device, kind string
		number       int
	}
	numbers := s.groupNumbers(held)
	groups := map[group][]holding{}
	var largest []holding
	for i, h := range held {
		g := group{kind: h.kind, number: numbers[i]}
		if s.PerDevice {
			g.device = h.lesson.device
		}
		if groups[g] = append(groups[g], h); len(groups[g]) > len(largest) {
			largest = groups[g]
		}
	}
	if 4*len(largest) <= len(held) {
		return held[0].note
	}
	for i, h := range largest[:len(largest)-1] {
		if largest[i+1].lesson.time.Sub(h.lesson.time) < sameDay {
			return h.note
		}
	}
	return largest[0].note
}

// sameDay is the gap below which two logins count as one day's.
const sameDay = 12 * time.Hour

// groupNumbers asks the signal to group its samples. They are all one group if
// it cannot, or fails: the next assessment reports a broken signal.
func (s *scorer) groupNumbers(held []holding) []int {
	numbers := make([]int, len(held))
	if grouper, ok := s.signal.(signal.Grouper); ok {
		samples := make([]signal.Sample, len(held))
		for i, h := range held {
			samples[i] = signal.Sample{Kind: h.kind, Data: h.data}
		}
		func() {
			defer contain(new(error))
			copy(numbers, grouper.Groups(samples))
		}()
	}
	return numbers
}

// spareLesson picks the oldest lesson without a sample on the device that has
// the most lessons, or failing that the oldest of all.
func (p *Profile) spareLesson() int {
	perDevice := map[string]int{}
	for _, l := range p.lessons {
		perDevice[l.device]++
	}
	spare, most := 0, 0
	for i, l := range p.lessons[:len(p.lessons)-1] {
		if perDevice[l.device] > most && !slices.ContainsFunc(l.notes, func(n note) bool { return len(n.data) > 0 }) {
			spare, most = i, perDevice[l.device]
		}
	}
	return spare
}

func (p *Profile) payload() (bytes int) {
	for i := range p.lessons {
		for _, n := range p.lessons[i].notes {
			bytes += len(n.data)
		}
		for _, f := range p.lessons[i].prints {
			bytes += len(f.data)
		}
	}
	return bytes
}

// dropSparePrints drops the oldest fingerprints that guard no template, since a
// template's own recording is the replay that would score best. The latest
// logins keep theirs.
func (p *Profile) dropSparePrints() bool {
	const latest = 4
	for i := range len(p.lessons) - latest {
		l := &p.lessons[i]
		before := len(l.prints)
		l.prints = slices.DeleteFunc(l.prints, func(f fingerprint) bool { return history{l}.held(f.signal) == 0 })
		if len(l.prints) < before {
			return true
		}
	}
	return false
}

// dropBulkiestSample evicts a sample of the signal that takes the most room.
func (p *Profile) dropBulkiestSample(scorers []*scorer) bool {
	var bulkiest *scorer
	most := 0
	for _, s := range scorers {
		bytes := 0
		for _, h := range p.holdings(s.Name) {
			bytes += len(h.data)
		}
		if bytes > most {
			bulkiest, most = s, bytes
		}
	}
	if bulkiest != nil {
		bulkiest.leastMissed(p.holdings(bulkiest.Name)).data = nil
	}
	return bulkiest != nil
}
