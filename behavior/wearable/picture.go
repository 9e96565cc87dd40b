package wearable

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tacit/tacit/behavior/vector"
	"github.com/tacit/tacit/internal/audio"
	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/signal"
)

var (
	_ signal.Illustrator = Heart{}
	_ signal.Illustrator = Breath{}
)

// Illustrate draws the probe's readings over the owner's.
func (Heart) Illustrate(_ *evidence.Evidence, probe signal.Sample, own []signal.Sample) ([]signal.Picture, error) {
	traces, err := heart.draw(signal.Panel{Name: "Heart rate", Unit: "bpm"}, probe, own, func(readings []byte) (line []float64) {
		for _, bpm := range readings {
			line = append(line, float64(bpm))
		}
		if len(line) == 1 {
			return append(line, line[0])
		}
		return line
	})
	if err != nil {
		return nil, err
	}
	median := func(lines ...[]float64) float64 { return vector.Summarise(slices.Concat(lines...)).Median }
	panel := traces.Panels[0]
	caption := fmt.Sprintf("The latest readings, in order. Their median is %.0f beats a minute", median(panel.Probe))
	if len(own) > 0 {
		caption += fmt.Sprintf(", and the owner's while %s is %.0f", probe.Kind, median(panel.Own...))
	}
	return []signal.Picture{{Title: "Heart rate (" + probe.Kind + ")", Caption: caption + ". A pulse changes from day to day, so it says little.", Traces: traces}}, nil
}

// Illustrate draws the probe's spectrum over the owner's, in the bands that they all have.
func (Breath) Illustrate(_ *evidence.Evidence, probe signal.Sample, own []signal.Sample) ([]signal.Picture, error) {
	bands := len(bodyOf(probe.Data))
	for _, s := range own {
		bands = min(bands, len(bodyOf(s.Data)))
	}
	traces, err := breath.draw(signal.Panel{Name: "Level by pitch", Unit: "dB"}, probe, own, func(body []byte) []float64 {
		return audio.Levels(body).Decibels()[:bands]
	})
	if err != nil {
		return nil, err
	}
	caption := fmt.Sprintf("The mean spectrum on the mel scale, from %.0f Hz on the left to %.1f kHz on the right. The audio is not kept. Much of a spectrum is the room and the microphone.",
		audio.BandHz(0), audio.BandHz(bands-1)/1000)
	return []signal.Picture{{Title: "Breathing", Caption: caption, Traces: traces}}, nil
}

// draw fills a panel with a line for each sample's body, the owner's nearest first.
func (m *method) draw(panel signal.Panel, probe signal.Sample, own []signal.Sample, line func(body []byte) []float64) (*signal.Traces, error) {
	bodies, err := m.bodies(append(slices.Clone(own), probe))
	if err != nil {
		return nil, err
	}
	order, likeness := make([]int, len(own)), make([]float64, len(own))
	for i := range own {
		order[i], likeness[i] = i, m.simple(bodies[i:i+1])(bodies[len(own)])
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(likeness[b], likeness[a]) })
	panel.Probe = line(bodyOf(probe.Data))
	for _, i := range order {
		panel.Own = append(panel.Own, line(bodies[i]))
	}
	return &signal.Traces{Panels: []signal.Panel{panel}}, nil
}
