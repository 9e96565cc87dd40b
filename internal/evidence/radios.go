package evidence

import (
	"cmp"
	"net"
	"regexp"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/input"
)

// withheldAddress is what Android reports for every radio when the app lacks permission.
const withheldAddress = "02:00:00:00:00:00"

// noLevel is what a Bluetooth controller reports when it has no level.
const noLevel = 127

// peripheralID is the UUID that iOS gives in place of a Bluetooth address.
var peripheralID = regexp.MustCompile(`^[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}$`)

func (e *Evidence) validateRadios() error {
	err := cmp.Or(
		each("wifi", e.WiFi, func(_ int, ap *AccessPoint) error { return ap.validate() }),
		each("bluetooth", e.Bluetooth, func(_ int, b *Beacon) error {
			b.Source = cmp.Or(b.Source, e.ownKind())
			return b.validate()
		}),
	)
	if err != nil {
		return err
	}
	e.WiFi = distinct(e.WiFi, func(ap AccessPoint) radio { return radio{address: ap.BSSID} })
	e.Bluetooth = distinct(e.Bluetooth, func(b Beacon) radio { return radio{b.Source, b.Address} })
	return nil
}

func (ap *AccessPoint) validate() error {
	var ok bool
	if ap.BSSID, ok = canonicalMAC(ap.BSSID); !ok {
		return input.Invalid("bssid", "must be a MAC address such as 02:00:00:00:01:0a")
	}
	if ap.AgeMS < 0 {
		return input.Invalid("age_ms", "must not be negative")
	}
	return checkRange("rssi", float64(ap.RSSI), -127, 0, "dBm")
}

func (b *Beacon) validate() error {
	if mac, ok := canonicalMAC(b.Address); ok {
		b.Address = mac
	} else if peripheralID.MatchString(b.Address) {
		b.Address = strings.ToLower(b.Address)
	} else {
		return input.Invalid("address", "must be a MAC address or, from iOS, a UUID")
	}
	if b.RSSI == noLevel {
		b.RSSI = 0
	}
	return cmp.Or(checkKind("source", b.Source), checkRange("rssi", float64(b.RSSI), -127, 20, "dBm"))
}

// canonicalMAC spells a six-byte address in lower case with colons. It restores
// the leading zeros that iOS leaves out of a BSSID.
func canonicalMAC(address string) (string, bool) {
	if isCanonical(address) {
		return address, true
	}
	if len(address) < len(withheldAddress) && strings.Count(address, ":") == 5 {
		octets := strings.Split(address, ":")
		for i, octet := range octets {
			if len(octet) == 1 {
				octets[i] = "0" + octet
			}
		}
		address = strings.Join(octets, ":")
	}
	mac, err := net.ParseMAC(address)
	return mac.String(), err == nil && len(mac) == 6
}

func isCanonical(address string) bool {
	for i, c := range []byte(address) {
		if hex := c >= '0' && c <= '9' || c >= 'a' && c <= 'f'; i%3 == 2 && c != ':' || i%3 != 2 && !hex {
			return false
		}
	}
	return len(address) == len(withheldAddress)
}

type radio struct {
	source  Kind
	address string
}

// distinct keeps the first entry for each radio that has a real address.
func distinct[L ~[]T, T any](scan L, identify func(T) radio) L {
	seen := make(map[radio]bool, len(scan))
	return slices.DeleteFunc(scan, func(entry T) bool {
		r := identify(entry)
		drop := seen[r] || r.address == withheldAddress
		seen[r] = true
		return drop
	})
}

// Pseudonymise returns a copy whose radio addresses and device id are replaced
// by the given hashes. The copy shares everything else with e.
func (e *Evidence) Pseudonymise(radio, device func(string) string) *Evidence {
	hidden := *e
	hidden.WiFi, hidden.Bluetooth = slices.Clone(e.WiFi), slices.Clone(e.Bluetooth)
	for i := range hidden.WiFi {
		hidden.WiFi[i].BSSID = radio(hidden.WiFi[i].BSSID)
	}
	for i := range hidden.Bluetooth {
		hidden.Bluetooth[i].Address = radio(hidden.Bluetooth[i].Address)
	}
	if e.DeviceID() != "" {
		named := *e.Device
		named.ID = device(named.ID)
		hidden.Device = &named
	}
	return &hidden
}
