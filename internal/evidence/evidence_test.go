package evidence_test

import (
	stdjson "encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/input"
	_ "github.com/tacit/tacit/internal/testbed/seeded"
)

const whole = `{"device": {"id": "a", "kind": "phone", "brand": "", "manufacturer": "", "model": ""},
 "capture": {"platform": "android", "mode": "natural", "unavailable": {"bluetooth": "denied"}},
 "motion": [{"source": "phone", "sensor": "accelerometer", "t": [0, 20], "x": [0, 0], "y": [0, 0], "z": [9.8, 9.8]}],
 "wifi": [{"bssid": "02:00:00:00:01:0a", "rssi": -61, "age_ms": 900}],
 "bluetooth": [{"source": "phone", "address": "02:00:00:00:02:01", "rssi": -70}],
 "location": {"lat": 51.5, "lon": 0, "accuracy_m": 20, "mock": false},
 "keys": [{"down": 6000, "up": 6096, "x": 120.5, "y": 880, "pressure": 0.4, "size": 0.1}],
 "swipes": [{"t": [], "x": [], "y": [], "pressure": [], "size": []}],
 "heart_rate": {"t": [], "bpm": []}}`

func parse(text string) (*evidence.Evidence, error) {
	var e evidence.Evidence
	if err := input.Unmarshal([]byte(text), &e); err != nil {
		return nil, err
	}
	return &e, e.Validate()
}

func mustParse(t *testing.T, text string) *evidence.Evidence {
	t.Helper()
	e, err := parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func stream(sensor, times, z string) string {
	zeros := strings.Repeat("0,", strings.Count(times, ",")) + "0"
	return fmt.Sprintf(`{"motion":[{"sensor":%q,"t":[%s],"x":[%s],"y":[%[3]s],"z":[%s]}]}`, sensor, times, zeros, z)
}

func TestBadEvidenceNamesItsField(t *testing.T) {
	var seconds []string
	for i := range 50 {
		seconds = append(seconds, fmt.Sprint(0.02*float64(i)))
	}
	for _, c := range []struct{ text, field, says string }{
		{`{"wifi":[`, "wifi", "ends too soon"},
		{`{"wifi":[}`, "wifi[0]", "not valid JSON"},
		{`[]`, "", "an object"},
		{`{"wify":[]}`, "wify", "not a known field"},
		{`{"WiFi":[]}`, "WiFi", "not a known field"},
		{`{"wifi":[],"wifi":[]}`, "wifi", "twice"},
		{`{"wifi":{}}`, "wifi", "an array"},
		{`{"wifi":[{"ssid":"home"}]}`, "wifi[0].ssid", "not a known field"},
		{`{"wifi":[{"bssid":"home"}]}`, "wifi[0].bssid", "MAC address"},
		{`{"wifi":[{"bssid":"02:00:00:00:01:0a","rssi":61}]}`, "wifi[0].rssi", "dBm"},
		{`{"wifi":[{"bssid":"02:00:00:00:01:0a","rssi":"-61"}]}`, "wifi[0].rssi", "number"},
		{`{"wifi":[` + strings.Repeat("{},", 1000) + `{}]}`, "wifi", "at most 1000"},
		{`{"bluetooth":[{"address":"x"}]}`, "bluetooth[0].address", "UUID"},
		{`{"location":{"lat":91,"lon":0}}`, "location.lat", "between -90 and 90"},
		{`{"location":{"lon":3}}`, "location.lat", "required"},
		{`{"location":{"lat":3,"lon":null}}`, "location.lon", "required"},
		{`{"location":{"lat":3,"lon":3,"alt":1}}`, "location.alt", "not a known field"},
		{`{"device":{"kind":"laptop"}}`, "device.kind", "phone, tablet or watch"},
		{`{"capture":{"mode":"asked"}}`, "capture.mode", "natural or prompted"},
		{`{"keys":[{"down":5,"up":4}]}`, "keys[0].up", "backwards"},
		{`{"keys":[{"down":5},{"down":4}]}`, "keys[1].down", "backwards"},
		{`{"swipes":[{"t":[0,1],"x":[1,2],"y":[1,2],"size":[1]}]}`, "swipes[0].size", "same length"},
		{`{"heart_rate":{"t":[0],"bpm":[900]}}`, "heart_rate.bpm[0]", "beats a minute"},
		{`{"breath":{"wav":"!"}}`, "breath.wav", "base64"},
		{`{"breath":{"wav":"AAAA"}}`, "breath.wav", "not a WAV file"},
		{`{"breath":{}}`, "breath.wav", "not a WAV file"},
		{`{"breath":{"Summary":{}}}`, "breath.Summary", "not a known field"},
		{stream("accelerometer", "0,20", "9.8"), "motion[0].z", "same length"},
		{stream("accelerometer", "0,20,10", "9.8,9.8,9.8"), "motion[0].t[2]", "backwards"},
		{stream("accelerometer", "0,20", "9.8,null"), "motion[0].z[1]", "number"},
		{stream("accelerometer", "0,20", "9.8,1e39"), "motion[0].z[1]", "finite"},
		{stream("accelerometer", "0,20", "1,1.02"), "motion[0]", "units of g"},
		{stream("accelerometer", "0,20", "0.01,0.1"), "motion[0]", "without gravity"},
		{stream("accelerometer", "0,20", "1000,990"), "motion[0]", "m/s²"},
		{stream("accelerometer", "0,60001", "9.8,9.8"), "motion[0].t", "at most 60 s"},
		{stream("accelerometer", "1798900000000,1798900000020", "9.8,9.8"), "motion[0].t", "start of the recording"},
		{stream("accelerometer", strings.Join(seconds, ","), strings.Repeat("9.8,", 49)+"9.8"), "motion[0].t", "like seconds"},
		{stream("gyroscope", "0,20,40", "0,90,2"), "motion[0]", "degrees"},
		{stream("compass", "0", "0"), "motion[0].sensor", "accelerometer or gyroscope"},
		{`{"motion":[{"sensor":"gyroscope"},{"source":"phone","sensor":"gyroscope"}]}`, "motion[1]", "repeats"},
	} {
		_, err := parse(c.text)
		fault, ok := errors.AsType[*input.Error](err)
		if !ok || fault.Field != c.field || !strings.Contains(fault.Problem, c.says) {
			t.Errorf("%.70s: got %v, want field %q and %q", c.text, err, c.field, c.says)
		}
	}
}

func TestAddressesAreSpeltOneWay(t *testing.T) {
	e := mustParse(t, `{"wifi":[{"bssid":"2:0:0:0:1:A"},{"bssid":"02-00-00-00-01-0a"},{"bssid":"02:00:00:00:00:00"}],
		"bluetooth":[{"address":"6F9619FF-8B86-D011-B42D-00C04FC964FF"}]}`)
	if want := (evidence.AccessPoints{{BSSID: "02:00:00:00:01:0a"}}); !slices.Equal(e.WiFi, want) {
		t.Errorf("wifi = %v, want %v", e.WiFi, want)
	}
	if want := (evidence.Beacon{Source: evidence.Phone, Address: "6f9619ff-8b86-d011-b42d-00c04fc964ff"}); e.Bluetooth[0] != want {
		t.Errorf("bluetooth = %v, want %v", e.Bluetooth[0], want)
	}
}

func TestAnEmptyScanIsNotAMissingOne(t *testing.T) {
	e := mustParse(t, `{"wifi":[],"bluetooth":null}`)
	for _, e := range []*evidence.Evidence{e, evidence.Overlay(e, &evidence.Evidence{}), evidence.Overlay(&evidence.Evidence{}, e)} {
		if e.WiFi == nil || e.Bluetooth != nil {
			t.Errorf("wifi = %#v, bluetooth = %#v", e.WiFi, e.Bluetooth)
		}
	}
}

func TestPseudonymiseLeavesTheOriginal(t *testing.T) {
	e := mustParse(t, whole)
	hidden := e.Pseudonymise(func(string) string { return "r" }, func(string) string { return "d" })
	if hidden.WiFi[0].BSSID != "r" || hidden.Bluetooth[0].Address != "r" || hidden.DeviceID() != "d" {
		t.Errorf("not hidden: %+v", hidden)
	}
	if !reflect.DeepEqual(e, mustParse(t, whole)) {
		t.Error("the original changed")
	}
}

func TestMergeContinuesOrReplaces(t *testing.T) {
	first := mustParse(t, whole)
	continued, err := evidence.Merge(first, mustParse(t, stream("accelerometer", "40,60", "9,8")))
	if err != nil || !slices.Equal(continued.Motion[0].Z, evidence.Values{9.8, 9.8, 9, 8}) || continued.Location == nil {
		t.Errorf("continued = %+v, %v", continued, err)
	}
	replaced, err := evidence.Merge(first, mustParse(t, stream("accelerometer", "0,10", "9,8")))
	if err != nil || len(replaced.Motion) != 1 || !slices.Equal(replaced.Motion[0].Z, evidence.Values{9, 8}) {
		t.Errorf("replaced = %+v, %v", replaced, err)
	}
	if _, err := evidence.Merge(first, mustParse(t, stream("accelerometer", "61000", "9"))); err == nil {
		t.Error("two parts got round the limit on motion")
	}
	if again, _ := evidence.Merge(first, first); !reflect.DeepEqual(again, mustParse(t, whole)) {
		t.Errorf("merging a part with itself gave %+v", again)
	}
}

func TestSeriesReadAsTheStandardDecoderDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		number := rapid.StringMatching(`-?(0|[1-9][0-9]{0,9})(\.[0-9]{1,9})?([eE]-?[0-9])?`)
		text := []byte("[" + strings.Join(rapid.SliceOf(number).Draw(t, "numbers"), rapid.SampledFrom([]string{",", " ,\n"}).Draw(t, "comma")) + "]")
		var got, stored evidence.Times
		var want []float64
		if err := errors.Join(input.Unmarshal(text, &got), stdjson.Unmarshal(text, &want)); err != nil || !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v (%v)", got, want, err)
		}
		packed, _ := got.MarshalBinary()
		if err := stored.UnmarshalBinary(packed); err != nil || !slices.Equal(stored, got) {
			t.Fatalf("stored %v, want %v (%v)", stored, got, err)
		}
	})
}

func FuzzEvidence(f *testing.F) {
	f.Add(whole)
	f.Add(stream("gyroscope", "0,20.5", "-0.25,1e-3"))
	f.Add(`{"heart_rate":{"t":[[1],"2,3"]}}`)
	f.Fuzz(func(t *testing.T, text string) {
		e, err := parse(text)
		if err != nil {
			if _, ok := errors.AsType[*input.Error](err); !ok {
				t.Fatalf("%T is not an input error", err)
			}
			return
		}
		var standard struct{ Motion []struct{ T []float64 } }
		if err := stdjson.Unmarshal([]byte(text), &standard); err != nil {
			t.Fatalf("accepted what encoding/json refuses: %v", err)
		}
		for i, s := range standard.Motion {
			if !slices.Equal(s.T, e.Motion[i].T) {
				t.Fatalf("t = %v, want %v", e.Motion[i].T, s.T)
			}
		}
	})
}
