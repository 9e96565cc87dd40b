package faulttest

import (
	"bytes"
	"encoding/binary"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/testbed"
)

var codeForm = regexp.MustCompile(`\d{10}`)

type secret struct{ kind, value string }

// secrets finds thousands of values, each of at least eight bytes, in one pass.
type secrets struct {
	mu      sync.Mutex
	byStart map[uint64][]secret
	// starts spares most bytes the look-up in the map.
	starts [1 << 20]bool
}

func bucket(start uint64) uint64 { return start * 0x9e3779b97f4a7c15 >> 44 }

func (s *secrets) add(kind string, values ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.byStart == nil {
		s.byStart = map[uint64][]secret{}
	}
	for _, value := range values {
		start := binary.LittleEndian.Uint64([]byte(value))
		s.byStart[start], s.starts[bucket(start)] = append(s.byStart[start], secret{kind, value}), true
	}
}

func (s *secrets) addEvidence(e *evidence.Evidence) {
	s.add("device id", strings.TrimPrefix(e.Device.ID, "simulated-"))
	for _, point := range e.WiFi {
		s.add("radio address", point.BSSID, strings.ToUpper(point.BSSID), strings.ReplaceAll(point.BSSID, ":", ""))
	}
	for _, degrees := range []float64{e.Location.Lat, e.Location.Lon} {
		bits := math.Float64bits(degrees)
		s.add("position", strconv.FormatFloat(degrees, 'f', 12, 64)[:9],
			string(binary.BigEndian.AppendUint64(nil, bits)), string(binary.LittleEndian.AppendUint64(nil, bits)))
	}
}

func (s *secrets) in(data []byte) (found []secret) {
	s.mu.Lock()
	defer s.mu.Unlock()
	digit := func(i int) bool { return i >= 0 && i < len(data) && '0' <= data[i] && data[i] <= '9' }
	for i := 0; i+8 <= len(data); i++ {
		start := binary.LittleEndian.Uint64(data[i:])
		if !s.starts[bucket(start)] {
			continue
		}
		for _, c := range s.byStart[start] {
			// A code inside a longer number, such as a time, is chance.
			if bytes.HasPrefix(data[i:], []byte(c.value)) && (c.kind != "code" || !digit(i-1) && !digit(i+len(c.value))) {
				found = append(found, c)
			}
		}
	}
	return found
}

// searchForSecrets also looks for something that each place does hold, to show that it was read.
func (b *bank) searchForSecrets() {
	const control = "control"
	b.secrets.add(control, tenant, testbed.PublicURL, "# TYPE tacit_")
	read, size := map[string]bool{}, 0
	search := func(place string, data []byte) {
		size += len(data)
		seen := read[place]
		for _, s := range b.secrets.in(data) {
			if s.kind == control {
				seen = true
			} else {
				b.t.Errorf("the %s %q is in %s", s.kind, s.value, place)
			}
		}
		read[place] = seen
	}
	for _, n := range b.nodes {
		n.kill()
		search("the logs", n.log.Bytes())
		search("the metrics", n.metrics.Bytes())
	}
	b.site.read(search)
	for place, seen := range read {
		if !seen {
			b.t.Errorf("the search missed what is known to be in %s", place)
		}
	}
	b.t.Logf("searched %d MB in %d places", size>>20, len(read))
}

func TestSearchFindsPlantedValues(t *testing.T) {
	var s secrets
	s.add("code", "0123456789")
	s.addEvidence(&evidence.Evidence{
		Device: &evidence.Device{ID: "simulated-00aa11bb22cc33dd"}, WiFi: evidence.AccessPoints{{BSSID: "02:1a:2b:3c:4d:5e"}},
		Location: &evidence.Location{Lat: -33.4512345, Lon: -70.5},
	})
	for text, want := range map[string]string{
		"code=0123456789": "code", "at 1790123456789": "", "\x00021a2b3c4d5e\x00": "radio address", "00aa11bb22cc33dd": "device id",
		`"lat":-33.45123,`: "position", "\xfb\xc0\x51\xa0\x00\x00\x00\x00\x00": "position",
	} {
		var got []string
		for _, found := range s.in([]byte(text)) {
			got = append(got, found.kind)
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("in %q: found %q, want %q", text, got, want)
		}
	}
}
