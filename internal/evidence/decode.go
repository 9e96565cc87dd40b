package evidence

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tacit/tacit/internal/input"
)

// The lists stop reading at their limit, so that a small body of empty objects
// cannot claim a great deal of memory.
type (
	// Streams holds at most one stream per source and sensor.
	Streams []Stream
	// AccessPoints is a Wi-Fi scan.
	AccessPoints []AccessPoint
	// Beacons is a Bluetooth scan.
	Beacons []Beacon
	// Keys are key presses in the order of their down times.
	Keys []Key
	// Swipes are strokes.
	Swipes []Swipe
)

// UnmarshalJSONFrom reads the list up to its limit.
func (l *Streams) UnmarshalJSONFrom(d *jsontext.Decoder) error { return readList(d, l, maxStreams) }

// UnmarshalJSONFrom reads the list up to its limit.
func (l *AccessPoints) UnmarshalJSONFrom(d *jsontext.Decoder) error { return readList(d, l, maxRadios) }

// UnmarshalJSONFrom reads the list up to its limit.
func (l *Beacons) UnmarshalJSONFrom(d *jsontext.Decoder) error { return readList(d, l, maxRadios) }

// UnmarshalJSONFrom reads the list up to its limit.
func (l *Keys) UnmarshalJSONFrom(d *jsontext.Decoder) error { return readList(d, l, maxTouches) }

// UnmarshalJSONFrom reads the list up to its limit.
func (l *Swipes) UnmarshalJSONFrom(d *jsontext.Decoder) error { return readList(d, l, maxTouches) }

func readList[L ~[]T, T any](dec *jsontext.Decoder, list *L, limit int) error {
	if dec.PeekKind() != '[' {
		return json.UnmarshalDecode(dec, new([]T)) // null, or the usual error for another type
	}
	if _, err := dec.ReadToken(); err != nil {
		return err
	}
	for *list = (L{}); dec.PeekKind() != ']'; {
		if len(*list) == limit {
			return &json.SemanticError{JSONPointer: dec.StackPointer().Parent(), Err: tooMany("", limit)}
		}
		var element T
		*list = append(*list, element)
		if err := json.UnmarshalDecode(dec, &(*list)[len(*list)-1]); err != nil {
			return err
		}
	}
	_, err := dec.ReadToken()
	return err
}

// UnmarshalJSONFrom refuses a fix that lacks a coordinate, which would
// otherwise be read as lying on the equator or the prime meridian.
func (l *Location) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	var fix struct {
		Lat       *float64 `json:"lat"`
		Lon       *float64 `json:"lon"`
		AccuracyM float64  `json:"accuracy_m"`
		Mock      bool     `json:"mock"`
	}
	switch err := json.UnmarshalDecode(dec, &fix); {
	case err != nil:
		return err
	case fix.Lat == nil:
		return input.Missing("lat")
	case fix.Lon == nil:
		return input.Missing("lon")
	}
	*l = Location{Lat: *fix.Lat, Lon: *fix.Lon, AccuracyM: fix.AccuracyM, Mock: fix.Mock}
	return nil
}
