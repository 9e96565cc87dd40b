package published

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/typed"
)

// The paper's constants, from its sections 3.2.2 and 4.2.
const (
	registeredCaptures     = 9
	registeredAccessPoints = 3
	registeredBeacons      = 1
	deviceMatches          = 100
	unheardDBm             = -100
)

// features are the device match, the Wi-Fi and Bluetooth levels, the latitude
// and the longitude.
type features [5]float64

// surroundingsOf returns the environmental data, or nil if there is no scan or position.
func surroundingsOf(e *evidence.Evidence) *evidence.Evidence {
	if e.WiFi == nil && e.Bluetooth == nil && e.Location == nil {
		return nil
	}
	return &evidence.Evidence{Device: e.Device, WiFi: e.WiFi, Bluetooth: e.Bluetooth, Location: e.Location}
}

// levels maps a radio's address to its level in dBm.
type levels map[string]float64

func wifiLevels(e *evidence.Evidence) levels {
	heard := levels{}
	for _, ap := range e.WiFi {
		heard[ap.BSSID] = float64(ap.RSSI)
	}
	return heard
}

func bluetoothLevels(e *evidence.Evidence) levels {
	heard := levels{}
	for _, beacon := range e.Bluetooth {
		heard[beacon.Address] = float64(beacon.RSSI)
	}
	return heard
}

// strongest returns up to n addresses, loudest first.
func strongest(captures []*evidence.Evidence, scan func(*evidence.Evidence) levels, n int) []string {
	total := levels{}
	for _, e := range captures {
		for address, level := range scan(e) {
			total[address] += level - unheardDBm
		}
	}
	addresses := slices.SortedFunc(maps.Keys(total), func(a, b string) int {
		return cmp.Or(cmp.Compare(total[b], total[a]), cmp.Compare(a, b))
	})
	return addresses[:min(n, len(addresses))]
}

// mean is the mean level of those registered addresses that were heard.
func (l levels) mean(registered []string) float64 {
	var sum, heard float64
	for _, address := range registered {
		if level, ok := l[address]; ok {
			sum, heard = sum+level, heard+1
		}
	}
	if heard == 0 {
		return unheardDBm
	}
	return sum / heard
}

func deviceFingerprint(e *evidence.Evidence) [3]string {
	if e.Device == nil {
		return [3]string{}
	}
	return [3]string{typed.Name(e.Device.Brand), typed.Name(e.Device.Manufacturer), typed.Name(e.Device.Model)}
}

// environmentModel is a user's registered surroundings and their autoencoder.
type environmentModel struct {
	device                [3]string
	accessPoints, beacons []string
	network               *autoencoder
	// maxLoss is the loss when nothing matches.
	maxLoss float64
	// worst is the lowest score of a capture that was registered.
	worst float64
}

func registerEnvironment(captures []*evidence.Evidence) (_ *environmentModel, err error) {
	captures = captures[:min(registeredCaptures, len(captures))]
	m := &environmentModel{
		device:       deviceFingerprint(captures[0]),
		accessPoints: strongest(captures, wifiLevels, registeredAccessPoints),
		beacons:      strongest(captures, bluetoothLevels, registeredBeacons),
		worst:        1,
	}
	vectors := make([]features, len(captures))
	for i, e := range captures {
		vectors[i] = m.features(e)
	}
	if m.network, err = trainAutoencoder(vectors); err != nil {
		return nil, err
	}
	m.maxLoss = m.network.loss(features{0, unheardDBm, unheardDBm, 0, 0})
	for _, e := range captures {
		m.worst = min(m.worst, m.score(e))
	}
	return m, nil
}

func (m *environmentModel) features(e *evidence.Evidence) features {
	f := features{1: wifiLevels(e).mean(m.accessPoints), 2: bluetoothLevels(e).mean(m.beacons)}
	if deviceFingerprint(e) == m.device {
		f[0] = deviceMatches
	}
	if e.Location != nil {
		f[3], f[4] = e.Location.Lat, e.Location.Lon
	}
	return f
}

// score is the paper's score_e, equation 11.
func (m *environmentModel) score(e *evidence.Evidence) float64 {
	return 1 - m.network.loss(m.features(e))/m.maxLoss
}
