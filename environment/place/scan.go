package place

import (
	"cmp"
	"encoding/binary"
	"errors"
	"hash/fnv"
	"math"
	"slices"

	"github.com/tacit/tacit/environment/travel"
	"github.com/tacit/tacit/internal/evidence"
)

const (
	// maxAccessPoints is how many of the strongest are kept. Weaker ones carry
	// between floors: in a shopping centre, keeping all raised the equal error
	// rate from 2.3% to 3.3%.
	maxAccessPoints = 32
	// maxBeacons is ample for what a person wears or keeps close, which is loud.
	maxBeacons = 10
	// assumedDBm stands in for a level that the platform did not give.
	assumedDBm = -70
	// staleMS is the age at which a cached entry may be from somewhere else.
	// Android allows an app in the foreground a scan every 30 s on average.
	staleMS = 5 * 60 * 1000
)

// A sample is a format byte, the counts of access points and of beacons, a fix
// as three float32, and then the radios. All numbers are little-endian.
const (
	scanFormat  = 1
	headerBytes = 3 + 3*4
	// radioBytes is a 32-bit hash of the address, then the level in -dBm.
	radioBytes = 5
)

// scan is a view of one sample.
type scan struct {
	wifi, bluetooth radios
	fix             travel.Fix
}

// radios is a packed list, strongest first.
type radios []byte

func (r radios) len() int         { return len(r) / radioBytes }
func (r radios) id(i int) uint32  { return binary.LittleEndian.Uint32(r[i*radioBytes:]) }
func (r radios) loss(i int) uint8 { return r[i*radioBytes+4] }

func (r radios) has(id uint32) bool {
	for i := range r.len() {
		if r.id(i) == id {
			return true
		}
	}
	return false
}

// heard is a radio before packing.
type heard struct {
	address string
	loss    uint8
}

func hear(address string, dBm float32) heard {
	if dBm == 0 {
		dBm = assumedDBm
	}
	return heard{address, uint8(min(math.MaxUint8, max(0, math.Round(float64(-dBm)))))}
}

// strongest packs up to most distinct radios. Those tied with the first to be
// left out go too, unless that leaves none, so the list's order does not matter.
func strongest(all []heard, most int) radios {
	slices.SortStableFunc(all, func(a, b heard) int { return cmp.Compare(a.loss, b.loss) })
	packed := make(radios, 0, radioBytes*min(most, len(all)))
	for _, h := range all {
		hash := fnv.New32a()
		hash.Write([]byte(h.address))
		if packed.has(hash.Sum32()) {
			continue
		}
		if packed.len() == most {
			for packed.loss(0) != h.loss && packed.loss(packed.len()-1) == h.loss {
				packed = packed[:len(packed)-radioBytes]
			}
			break
		}
		packed = append(binary.LittleEndian.AppendUint32(packed, hash.Sum32()), h.loss)
	}
	return packed
}

func scanOf(e *evidence.Evidence) scan {
	wifi, bluetooth := make([]heard, 0, len(e.WiFi)), make([]heard, 0, len(e.Bluetooth))
	for _, point := range e.WiFi {
		if point.AgeMS < staleMS {
			wifi = append(wifi, hear(point.BSSID, point.RSSI))
		}
	}
	for _, beacon := range e.Bluetooth {
		bluetooth = append(bluetooth, hear(beacon.Address, beacon.RSSI))
	}
	return scan{strongest(wifi, maxAccessPoints), strongest(bluetooth, maxBeacons), travel.FixOf(e)}
}

func (s scan) encode() []byte {
	data := make([]byte, 0, headerBytes+len(s.wifi)+len(s.bluetooth))
	data = append(data, scanFormat, byte(s.wifi.len()), byte(s.bluetooth.len()))
	for _, f := range [...]float32{s.fix.Lat, s.fix.Lon, s.fix.AccuracyM} {
		data = binary.LittleEndian.AppendUint32(data, math.Float32bits(f))
	}
	return append(append(data, s.wifi...), s.bluetooth...)
}

func decode(data []byte) (scan, error) {
	if len(data) < headerBytes || data[0] != scanFormat || data[1] > maxAccessPoints ||
		len(data) != headerBytes+radioBytes*(int(data[1])+int(data[2])) {
		return scan{}, errors.New("a stored scan is damaged or from a later release")
	}
	float := func(at int) float32 { return math.Float32frombits(binary.LittleEndian.Uint32(data[at:])) }
	split := headerBytes + radioBytes*int(data[1])
	return scan{data[headerBytes:split], data[split:], travel.Fix{Lat: float(3), Lon: float(7), AccuracyM: float(11)}}, nil
}
