// Package travel asks whether the owner could have got from their last known
// position to this login's in the time between them.
package travel

import (
	"fmt"
	"math"
	"time"

	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/evidence"
)

// Name is the signal's name.
const Name = "travel"

const (
	radians = math.Pi / 180
	// earthRadiusM is the IUGG mean radius.
	earthRadiusM = 6_371_009
	// fastestKMH is an airliner's ground speed with a strong tail wind.
	fastestKMH = 1200
	// slackKM is forgiven outright: a position taken from a cell tower or a
	// network address can be a city away from the phone.
	slackKM = 100
	// floor is the score of a journey far beyond reach.
	floor = -4
	// unknownAccuracyM stands in for a radius that the platform did not give:
	// about that of a position from Wi-Fi.
	unknownAccuracyM = 50
)

// Fix is a position in WGS 84 degrees, good to about a metre, with its radius.
// The zero value is no position.
type Fix struct {
	Lat, Lon, AccuracyM float32
}

// FixOf returns the evidence's position. A mock location is no position.
func FixOf(e *evidence.Evidence) Fix {
	if e == nil || e.Location == nil || e.Location.Mock {
		return Fix{}
	}
	fix := Fix{float32(e.Location.Lat), float32(e.Location.Lon), float32(e.Location.AccuracyM)}
	if !fix.Known() {
		fix.AccuracyM = unknownAccuracyM
	}
	return fix
}

// Known reports whether f is a position.
func (f Fix) Known() bool { return f.AccuracyM > 0 }

// Metres returns the great-circle distance between the centres of two fixes.
func (f Fix) Metres(to Fix) float64 {
	lat1, lat2 := float64(f.Lat)*radians, float64(to.Lat)*radians
	north, east := math.Sin((lat2-lat1)/2), math.Sin((float64(to.Lon)-float64(f.Lon))*radians/2)
	haversine := north*north + math.Cos(lat1)*math.Cos(lat2)*east*east
	return 2 * earthRadiusM * math.Asin(math.Sqrt(min(1, haversine)))
}

// Bearing returns the direction in which the great circle to another fix sets out, in radians clockwise from north.
func (f Fix) Bearing(to Fix) float64 {
	lat1, lat2, east := float64(f.Lat)*radians, float64(to.Lat)*radians, (float64(to.Lon)-float64(f.Lon))*radians
	return math.Atan2(math.Sin(east)*math.Cos(lat2), math.Cos(lat1)*math.Sin(lat2)-math.Sin(lat1)*math.Cos(lat2)*math.Cos(east))
}

// Sighting is a position at a time.
type Sighting struct {
	Fix  Fix
	Time time.Time
}

// Judge scores the journey from last to now. A possible journey scores zero,
// since being near the last position is the place signal's evidence.
func Judge(last, now Sighting) fusion.Finding {
	switch {
	case now.Time.IsZero():
		return fusion.Abstained(Name, "The login has no time.")
	case !now.Fix.Known():
		return fusion.Abstained(Name, "The login has no real position.")
	case !last.Fix.Known() || last.Time.IsZero():
		return fusion.Abstained(Name, "No earlier position is known.")
	}
	km := max(0, last.Fix.Metres(now.Fix)-float64(last.Fix.AccuracyM)-float64(now.Fix.AccuracyM)) / 1000
	elapsed := now.Time.Sub(last.Time).Abs()
	reachKM := slackKM + fastestKMH*elapsed.Hours()
	journey := fmt.Sprintf("The phone is %.0f km from where it was %s earlier", km, spell(elapsed))
	if km <= slackKM {
		return fusion.Scored(Name, 0, journey+", which is too near to be held against it.")
	}
	if km <= reachKM {
		return fusion.Scored(Name, 0, journey+", which is within reach.")
	}
	return fusion.Scored(Name, floor*(1-reachKM/km), journey+", which is faster than an airliner.")
}

func spell(d time.Duration) string {
	switch {
	case d < 2*time.Minute:
		return "moments"
	case d < 2*time.Hour:
		return fmt.Sprintf("%.0f minutes", d.Minutes())
	case d < 48*time.Hour:
		return fmt.Sprintf("%.0f hours", d.Hours())
	default:
		return fmt.Sprintf("%.0f days", d.Hours()/24)
	}
}
