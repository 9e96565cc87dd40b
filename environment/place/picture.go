package place

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tacit/tacit/environment/travel"
	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/signal"
)

var _ signal.Illustrator = Signal{}

const (
	// mostMissing is how many of the owner's commonest radios are shown although they were not heard.
	mostMissing = 6
	// faintestDBm and loudestDBm span what a phone reports.
	faintestDBm, loudestDBm = -100, -30
)

// Illustrate sets the radios that were heard beside those known, and the position among the known places.
func (Signal) Illustrate(_ *evidence.Evidence, probe signal.Sample, own []signal.Sample) (pictures []signal.Picture, _ error) {
	scans, err := decodeAll(append(slices.Clip(own), probe))
	if err != nil {
		return nil, err
	}
	now, known := scans[len(own)], scans[:len(own)]
	var wifi, bluetooth []radios
	for _, s := range known {
		wifi, bluetooth = append(wifi, s.wifi), append(bluetooth, s.bluetooth)
	}
	if len(now.wifi) > 0 {
		pictures = append(pictures, radioPicture("Wi-Fi", "Access point", now.wifi, wifi))
	}
	if len(now.bluetooth) > 0 {
		pictures = append(pictures, radioPicture("Bluetooth", "Device", now.bluetooth, bluetooth))
	}
	if now.fix.Known() {
		pictures = append(pictures, planPicture(now.fix, known))
	}
	return pictures, nil
}

// radioPicture numbers the radios in the order shown, which says nothing of their addresses.
func radioPicture(title, noun string, now radios, known []radios) signal.Picture {
	var items []signal.Level
	index := map[uint32]int{}
	item := func(id uint32) *signal.Level {
		if _, ok := index[id]; !ok {
			index[id], items = len(items), append(items, signal.Level{})
		}
		return &items[index[id]]
	}
	for i := range now.len() {
		*item(now.id(i)) = signal.Level{Present: true, Now: -float64(now.loss(i))}
	}
	heard, familiar := len(items), 0
	for _, r := range known {
		for i := range r.len() {
			l := item(r.id(i))
			if l.Known++; l.Present && l.Known == 1 {
				familiar++
			}
			l.Usual += (-float64(r.loss(i)) - l.Usual) / float64(l.Known)
		}
	}
	slices.SortStableFunc(items[heard:], func(a, b signal.Level) int { return cmp.Compare(b.Known, a.Known) })
	items = items[:min(len(items), heard+mostMissing)]
	for i := range items {
		items[i].Name = fmt.Sprint(noun, " ", i+1)
	}
	return signal.Picture{
		Title:   title,
		Caption: fmt.Sprintf("Known from the owner's other logins: %d of the %d heard. Only hashes are kept, so each has a number and no name.", familiar, heard),
		Levels:  &signal.Levels{Unit: "dBm", Least: faintestDBm, Most: loudestDBm, Items: items},
	}
}

// planPicture counts fixes within nearM of an earlier one as one place.
func planPicture(now travel.Fix, known []scan) signal.Picture {
	plan := &signal.Plan{AccuracyM: float64(now.AccuracyM)}
	var centres []travel.Fix
	for _, s := range known {
		if !s.fix.Known() {
			continue
		}
		i := slices.IndexFunc(centres, func(centre travel.Fix) bool { return centre.Metres(s.fix) < nearM })
		if i < 0 {
			i, centres = len(centres), append(centres, s.fix)
			plan.Places = append(plan.Places, signal.Place{Metres: now.Metres(s.fix), Bearing: now.Bearing(s.fix)})
		}
		plan.Places[i].Samples++
	}
	slices.SortFunc(plan.Places, func(a, b signal.Place) int { return cmp.Compare(a.Metres, b.Metres) })
	caption := "This login is at the centre, and north is up. Each ring is ten times as far as the one inside it."
	if len(centres) == 0 {
		caption = "The profile has no other position."
	}
	return signal.Picture{Title: "Distance from known places", Caption: caption, Plan: plan}
}
