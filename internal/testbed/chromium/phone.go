package chromium

import (
	"context"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/tacit/tacit/internal/evidence"
)

// Phone starts a browser with a touch screen 360 px wide, and some motion sensors. The phone starts upright, as in a hand.
func Phone(t testing.TB, sensors ...evidence.Sensor) *Tab {
	t.Helper()
	tab := open(t)
	Call(tab, emulation.SetDeviceMetricsOverride, emulation.SetDeviceMetricsOverrideParams{
		Width: 360, Height: 740, ScreenWidth: 360, ScreenHeight: 740, DeviceScaleFactor: 1, Mobile: true,
	})
	Call(tab, emulation.SetTouchEmulationEnabled, emulation.SetTouchEmulationEnabledParams{Enabled: true, MaxTouchPoints: 5})
	upright := map[evidence.Sensor][3]float32{evidence.Accelerometer: {0, 6, 7.7}}
	tab.readings = map[evidence.Sensor][3]float32{}
	for _, sensor := range sensors {
		Call(tab, emulation.SetSensorOverrideEnabled, emulation.SetSensorOverrideEnabledParams{Enabled: true, Type: emulation.SensorType(sensor)})
		tab.readings[sensor] = upright[sensor]
	}
	return tab
}

// repeatReadings is needed because an emulated sensor forgets its reading when a page stops using it.
func (tab *Tab) repeatReadings() {
	tab.t.Helper()
	for sensor, r := range tab.readings {
		xyz := &emulation.SensorReadingXYZ{X: float64(r[0]), Y: float64(r[1]), Z: float64(r[2])}
		// A page that is being replaced may refuse it, and the next repeat makes up for that.
		_, _ = try(tab, command(emulation.SetSensorOverrideReadings, emulation.SetSensorOverrideReadingsParams{
			Type: emulation.SensorType(sensor), Reading: &emulation.SensorReading{Xyz: xyz},
		}))
	}
}

// LayFlat puts the phone face up and still.
func (tab *Tab) LayFlat() {
	tab.t.Helper()
	tab.readings[evidence.Accelerometer] = [3]float32{0, 0, 9.8}
	tab.repeatReadings()
}

// Play moves the phone, in real time, as in a recording whose streams share their timestamps. It ends early once a condition holds.
func (tab *Tab) Play(motion evidence.Streams, until string) {
	tab.t.Helper()
	start := time.Now()
	for i, ms := range motion[0].T {
		time.Sleep(time.Until(start.Add(time.Duration(ms * float64(time.Millisecond)))))
		for _, s := range motion {
			if _, fitted := tab.readings[s.Sensor]; fitted {
				tab.readings[s.Sensor] = [3]float32{s.X[i], s.Y[i], s.Z[i]}
			}
		}
		tab.repeatReadings()
		if i%10 == 0 && tab.Holds(until) {
			return
		}
	}
	tab.Until(until)
}

// Permit answers for the user when a page asks for something, such as "geolocation" or "accelerometer".
func (tab *Tab) Permit(name string, granted bool) {
	tab.t.Helper()
	params := browser.SetPermissionParams{Permission: &browser.PermissionDescriptor{Name: name}, Setting: browser.PermissionSettingDenied}
	if granted {
		params.Setting = browser.PermissionSettingGranted
	}
	Run(tab, func(ctx context.Context, _ *chromedp.Target) (cdp.Empty, error) {
		return chromedp.CallBrowser(ctx, browser.SetPermission, params)
	})
}

// Locate puts the device at a position, and lets pages read it.
func (tab *Tab) Locate(lat, lon float64) {
	tab.t.Helper()
	tab.Permit("geolocation", true)
	Call(tab, emulation.SetGeolocationOverride, emulation.SetGeolocationOverrideParams{Latitude: &lat, Longitude: &lon, Accuracy: new(20.0)})
}
