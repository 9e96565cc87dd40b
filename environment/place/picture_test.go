package place

import (
	"math"
	"slices"
	"testing"

	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/signal"
)

func TestPicturesSetAScanBesideThoseKnown(t *testing.T) {
	at := func(lat, lon float64, wifi ...evidence.AccessPoint) signal.Sample {
		return signal.Sample{Data: scanOf(&evidence.Evidence{WiFi: wifi, Location: &evidence.Location{Lat: lat, Lon: lon, AccuracyM: 20}}).encode()}
	}
	point := func(name string, dBm float32) evidence.AccessPoint {
		return evidence.AccessPoint{BSSID: name, RSSI: dBm}
	}
	own := []signal.Sample{at(1, 0, point("gone", -80)), at(0, 0.1, point("kept", -50)), at(0, 0.1001, point("kept", -60))}
	pictures, err := Signal{}.Illustrate(nil, at(0, 0, point("new", -40), point("kept", -70)), own)
	if err != nil || len(pictures) != 2 {
		t.Fatal(pictures, err)
	}
	if got := pictures[0].Levels.Items; !slices.Equal(got, []signal.Level{
		{Name: "Access point 1", Present: true, Now: -40},
		{Name: "Access point 2", Present: true, Now: -70, Usual: -55, Known: 2},
		{Name: "Access point 3", Usual: -80, Known: 1},
	}) {
		t.Errorf("%+v", got)
	}
	// A degree of a great circle is 111,195 m.
	want := []signal.Place{{Metres: 11_119.5, Bearing: math.Pi / 2, Samples: 2}, {Metres: 111_195, Samples: 1}}
	if got := pictures[1].Plan.Places; !slices.EqualFunc(got, want, func(a, b signal.Place) bool {
		return math.Abs(a.Metres-b.Metres) < 1 && math.Abs(a.Bearing-b.Bearing) < 1e-6 && a.Samples == b.Samples
	}) {
		t.Errorf("%+v", got)
	}
}
